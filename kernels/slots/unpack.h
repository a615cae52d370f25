/* Kernels that decode bit-packed values and levels. kernels/table.h has the conventions. */
#ifndef TAMIS_KERNELS_SLOTS_UNPACK_H
#define TAMIS_KERNELS_SLOTS_UNPACK_H

#include "kernels/packed.h"
#include "kernels/types.h"

struct tam_unpack_slots {
    /* Writes the TAM_BLOCK_VALUES values of one FastLanes block (see kernels/packed.h), where each
     * takes `bits` bits: from 0 up to the width of the output. Up to TAM_W64. */
    void (*block[TAM_WIDTHS])(void *out, const void *packed, size_t bits);

    /* Reads n uint16 definition or repetition levels, and writes the mask of those that are at most
     * `most`. Returns the greatest level, or 0 if n is 0. */
    uint16_t (*levels_up_to)(uint64_t *mask, const void *levels, size_t n, uint16_t most);
};

typedef void tam_unpack_layer(struct tam_unpack_slots *slots);
tam_unpack_layer tam_unpack_scalar, tam_unpack_portable, tam_unpack_neon, tam_unpack_avx2,
    tam_unpack_avx512;

#endif
