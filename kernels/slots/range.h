/* Predicates that test numbers against a range. kernels/table.h has the conventions. */
#ifndef TAMIS_KERNELS_SLOTS_RANGE_H
#define TAMIS_KERNELS_SLOTS_RANGE_H

#include "kernels/types.h"

struct tam_range_slots {
    /* Keeps the rows whose integer lies in the range. Up to 64 bits, one kernel serves signed and
     * unsigned values, as it computes x - lo <= hi - lo with wrapping. Wider values are signed. */
    void (*integers[TAM_WIDTHS])(uint64_t *mask, const void *values, size_t n,
                                 const struct tam_range *range);

    /* Keeps the rows whose float lies in the range, for TAM_W16 to TAM_W64. A NaN lies in no range
     * and must not be a bound. -0 equals 0. */
    void (*floats[TAM_WIDTHS])(uint64_t *mask, const void *values, size_t n,
                               const struct tam_range *range);
};

typedef void tam_range_layer(struct tam_range_slots *slots);
tam_range_layer tam_range_scalar, tam_range_portable, tam_range_neon, tam_range_avx2,
    tam_range_streams, tam_range_avx512;

#endif
