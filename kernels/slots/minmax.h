/* Kernels that gather the statistics of numbers. kernels/table.h has the conventions. */
#ifndef TAMIS_KERNELS_SLOTS_MINMAX_H
#define TAMIS_KERNELS_SLOTS_MINMAX_H

#include "kernels/types.h"

struct tam_extremes {
    struct tam_value min, max; /* ignoring nulls and NaNs; undefined if there is nothing else */
    size_t null_count, nan_count;
};

struct tam_minmax_slots {
    /* Finds the least and the greatest value, and counts nulls and NaNs. `validity` starts at bit
     * `offset`, or is NULL if no row is null. -0 is less than 0. For unsigned integers up to
     * TAM_W64, signed ones up to TAM_W256, and floats from TAM_W16 to TAM_W64. */
    void (*numbers[TAM_ORDERS][TAM_WIDTHS])(struct tam_extremes *out, const void *values,
                                            const void *validity, size_t offset, size_t n);
};

typedef void tam_minmax_layer(struct tam_minmax_slots *slots);
tam_minmax_layer tam_minmax_scalar, tam_minmax_portable, tam_minmax_neon, tam_minmax_avx2,
    tam_minmax_streams, tam_minmax_avx512;

#endif
