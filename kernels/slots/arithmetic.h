/* Kernels that compute the operands of tests. kernels/table.h has the conventions. They compute
 * every row, selected or not, and `out` may be one of the inputs. */
#ifndef TAMIS_KERNELS_SLOTS_ARITHMETIC_H
#define TAMIS_KERNELS_SLOTS_ARITHMETIC_H

#include "kernels/types.h"

enum tam_operation { TAM_ADD, TAM_SUBTRACT, TAM_MULTIPLY, TAM_DIVIDE, TAM_OPERATIONS };

enum tam_calendar_part { TAM_YEAR, TAM_MONTH, TAM_DAY_OF_MONTH, TAM_CALENDAR_PARTS };

/* The greatest magnitudes that `to_double` and `calendar` take. Other rows get undefined results.
 */
#define TAM_MOST_TO_DOUBLE     ((INT64_C(1) << 51) - 1)
#define TAM_MOST_CALENDAR_DAYS 10000000

struct tam_weights {
    int32_t a, b;
};

struct tam_arithmetic_slots {
    /* Writes a[i] and b[i] combined, as int64 with wrapping. Up to TAM_MULTIPLY. */
    void (*integers[TAM_OPERATIONS])(int64_t *out, const void *a, const void *b, size_t n);

    /* For int64 that are expected to fit in int32, as most do: one pass both computes and rules out
     * an overflow. They write a[i] * b[i], and weights.a * a[i] + weights.b * b[i] with wrapping.
     * They return whether all the inputs fit. If not, the results are undefined. */
    bool (*small_product)(int64_t *out, const void *a, const void *b, size_t n);
    bool (*small_sum)(int64_t *out, const void *a, const void *b, size_t n,
                      struct tam_weights weights);

    /* As `integers`, for float64. Unlike other kernels, these go by the caller's floating-point
     * mode. Which NaN they give is undefined. */
    void (*floats[TAM_OPERATIONS])(double *out, const void *a, const void *b, size_t n);

    /* Converts int64 to float64. */
    void (*to_double)(double *out, const void *values, size_t n);

    /* Writes a part of the date that each int64 gives as days since 1970, in the proleptic
     * Gregorian calendar with a year 0. Months and their days count from 1. */
    void (*calendar[TAM_CALENDAR_PARTS])(int64_t *out, const void *days, size_t n);

    /* Copies `size` bytes, with ASCII letters in upper or in lower case. Returns whether all the
     * bytes are ASCII. */
    bool (*change_case)(uint8_t *out, const void *bytes, size_t size, bool to_upper);
};

typedef void tam_arithmetic_layer(struct tam_arithmetic_slots *slots);
tam_arithmetic_layer tam_arithmetic_scalar, tam_arithmetic_portable, tam_arithmetic_neon,
    tam_arithmetic_avx2, tam_arithmetic_avx512;

#endif
