/* Predicates that compare two numeric columns. kernels/table.h has the conventions. */
#ifndef TAMIS_KERNELS_SLOTS_PAIR_H
#define TAMIS_KERNELS_SLOTS_PAIR_H

#include "kernels/types.h"

struct tam_pairing {
    /* Tests a == b if `equal`, else a > b. `negate` inverts the result. */
    bool equal, negate;
    /* For a and for b: whether its NaNs sort below every number, rather than above. Two NaNs that
     * sort at the same end are equal. */
    bool nan_is_least[2];
};

struct tam_pair_slots {
    /* Keeps each row i for which a[i] and b[i] compare as `how` asks. -0 equals 0. For unsigned
     * integers up to TAM_W64, signed ones up to TAM_W256, and floats from TAM_W16 to TAM_W64. */
    void (*compare[TAM_ORDERS][TAM_WIDTHS])(uint64_t *mask, const void *a, const void *b, size_t n,
                                            struct tam_pairing how);

    /* Scales integers to a common type: writes values[i] * factor to out[i], and clears the rows
     * where the product's magnitude would exceed INT64_MAX. `factor` is positive. `out` needs room
     * for n rounded up to 64, and is undefined at the rows that end up clear. For unsigned
     * integers up to TAM_W64, and signed ones up to TAM_W256. */
    void (*to_int64[TAM_FLOAT][TAM_WIDTHS])(uint64_t *mask, int64_t *out, const void *values,
                                            size_t n, int64_t factor);
};

typedef void tam_pair_layer(struct tam_pair_slots *slots);
tam_pair_layer tam_pair_scalar, tam_pair_portable, tam_pair_neon, tam_pair_avx2, tam_pair_avx512;

#endif
