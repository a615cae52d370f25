/* Arithmetic on floats, as IEEE 754 defines it. A float32 is held as a double, and is rounded after
 * each step. */
#ifndef TAMIS_FILTER_TERM_REAL_H
#define TAMIS_FILTER_TERM_REAL_H

#include "filter/term/term.h"

/* Rounds a number or a boolean to the nearest TAM_TERM_FLOAT32 or TAM_TERM_FLOAT64. */
const struct tam_term *tam_real_of(struct tam_maker *m, const struct tam_term *x,
                                   enum tam_term_type type);

/* The type that two numbers are computed in, if one is a float or they are divided. */
static inline enum tam_term_type tam_real_type(const struct tam_term *x, const struct tam_term *y)
{
    const bool has_float32 = x->type == TAM_TERM_FLOAT32 || y->type == TAM_TERM_FLOAT32;

    return has_float32 && x->type != TAM_TERM_FLOAT64 && y->type != TAM_TERM_FLOAT64
               ? TAM_TERM_FLOAT32
               : TAM_TERM_FLOAT64;
}

/* These convert their operands to that type. */
const struct tam_term *tam_real_operate(struct tam_maker *m, enum tam_operation operation,
                                        const struct tam_term *x, const struct tam_term *y);
/* It has the sign of x, and is NULL if y is 0. */
const struct tam_term *tam_real_remainder(struct tam_maker *m, const struct tam_term *x,
                                          const struct tam_term *y);

const struct tam_term *tam_real_abs(struct tam_maker *m, const struct tam_term *x);

#endif
