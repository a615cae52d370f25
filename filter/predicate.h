/* The struct behind the public tamis_predicate: a filter's methods, for a host's own columns. */
#ifndef TAMIS_FILTER_PREDICATE_H
#define TAMIS_FILTER_PREDICATE_H

#include "dispatch/column.h"
#include "filter/plan/method.h"
#include "filter/plan/method_strings.h"

/* The kernel that narrows a list of rows by a range; see kernels/slots/selection.h. */
typedef size_t tam_listed_range(uint32_t *out, const void *rows, size_t count, const void *values,
                                const struct tam_range *range);

struct tamis_predicate {
    bool is_on_strings;
    tamis_number type;

    /* If the test is one range, this is all of it, with any negation. */
    bool is_range;
    struct tam_range range;
    tam_listed_range *listed_range; /* NULL unless it is a range that has such a kernel */

    /* One of these three says which values pass, or with `negate`, which fail. */
    const struct tam_method *method;
    const struct tam_string_method *string_method;
    struct tam_like like;
    bool negate;

    uint64_t small_values[4]; /* for uint32: which of 0 to 255 pass, with any negation */
    struct tam_field field;   /* of the numbers */
    struct tam_arena arena;
    struct tamis_kernels kernels;
};

/* Narrows a mask over n numbers of the predicate's type, at most TAM_HOST_TILE_ROWS. */
void tam_predicate_test_numbers(const tamis_predicate *predicate, uint64_t *mask,
                                const void *values, size_t n);

#endif
