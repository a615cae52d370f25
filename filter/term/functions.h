/* SQL's functions and operators, each made of primitives. docs/functions.md describes them. */
#ifndef TAMIS_FILTER_TERM_FUNCTIONS_H
#define TAMIS_FILTER_TERM_FUNCTIONS_H

#include "filter/syntax/cast.h"
#include "filter/term/term.h"

/* One call. No argument is the NULL term, and their number is one that the function takes. */
struct tam_call {
    struct tam_maker *maker;
    const char *name; /* as it was written */
    int variant;      /* tells apart the functions that share their code */
    const struct tam_term *const *arguments;
    size_t n_arguments;
};

/* Returns NULL if the types of the arguments do not suit the function. */
typedef const struct tam_term *tam_function(const struct tam_call *call);

/* Fails with ENOTSUP unless there is a function of this name, and suggests the nearest. */
bool tam_function_exists(struct tam_maker *m, const char *name);

const struct tam_term *tam_function_call(struct tam_maker *m, const char *name,
                                         const struct tam_term *const *arguments,
                                         size_t n_arguments);

const struct tam_term *tam_function_cast(struct tam_maker *m, const struct tam_term *x,
                                         const struct tam_sql_type *type);

/* For two exact terms whose values can be compared: one that has the sign of x - y. Else NULL. */
const struct tam_term *tam_signed_difference(struct tam_maker *m, const struct tam_term *x,
                                             const struct tam_term *y);

/* The functions of the table, by their files. */

/* arithmetic.c. The variant of the first is an enum tam_operation. */
tam_function tam_call_operator, tam_call_remainder, tam_call_quotient, tam_call_abs;

/* times.c. With a variant, tam_call_date_part() gives that part instead of taking its name. */
enum tam_time_part {
    TAM_PART_YEAR = 1,
    TAM_PART_QUARTER,
    TAM_PART_MONTH,
    TAM_PART_WEEK,
    TAM_PART_DAY,
    TAM_PART_HOUR,
    TAM_PART_MINUTE,
    TAM_PART_SECOND,
    TAM_PART_MILLISECOND,
    TAM_PART_MICROSECOND,
    TAM_PART_ISO_YEAR,
    TAM_PART_DAY_OF_YEAR,
    TAM_PART_ISO_WEEKDAY,
    TAM_PART_EPOCH,
    TAM_PART_WEEKDAY,
};
tam_function tam_call_now, tam_call_date_part, tam_call_date_trunc, tam_call_to_date,
    tam_call_at_time_zone;
const struct tam_term *tam_date_of_moment(struct tam_maker *m, const struct tam_term *x);
const struct tam_term *tam_time_of_moment(struct tam_maker *m, const struct tam_term *x);

/* Adds or subtracts two terms of which one is a time of some kind. Returns NULL if they do not
 * suit. */
const struct tam_term *tam_time_sum(struct tam_maker *m, const struct tam_term *x,
                                    const struct tam_term *y, bool subtracts);
const struct tam_term *tam_interval_times(struct tam_maker *m, const struct tam_term *interval,
                                          const struct tam_term *factor);

#endif
