/* Kernels that combine, count and list bits. kernels/table.h has the conventions. */
#ifndef TAMIS_KERNELS_SLOTS_BITMAP_H
#define TAMIS_KERNELS_SLOTS_BITMAP_H

#include "kernels/types.h"

struct tam_bitmap_slots {
    /* Combines n bits, from bit `offset` of `bits`, into the mask. With TAM_COPY the mask may be
     * uninitialized. */
    void (*logic[TAM_LOGICS])(uint64_t *mask, const void *bits, size_t offset, size_t n);

    /* Returns how many of the n bits from bit `offset` are set. */
    size_t (*count)(const void *bits, size_t offset, size_t n);

    /* Writes base + i for each selected row i, and returns their number. `out` needs slack. */
    size_t (*indices)(uint32_t *out, const uint64_t *mask, size_t n, uint32_t base);
};

typedef void tam_bitmap_layer(struct tam_bitmap_slots *slots);
tam_bitmap_layer tam_bitmap_scalar, tam_bitmap_portable, tam_bitmap_neon, tam_bitmap_avx2,
    tam_bitmap_avx512, tam_bitmap_vbmi2;

#endif
