/* Predicates on one FastLanes block (see kernels/packed.h), which test its TAM_BLOCK_VALUES values
 * without writing them out. The index is the width of the block's words, up to TAM_W64.
 * kernels/table.h has the conventions. */
#ifndef TAMIS_KERNELS_SLOTS_FASTLANES_H
#define TAMIS_KERNELS_SLOTS_FASTLANES_H

#include "kernels/packed.h"
#include "kernels/types.h"

struct tam_fastlanes_slots {
    /* Keeps the rows whose value lies in the range. `bits` is from 1 to the width of a word, and
     * both bounds must fit in so many bits. The test wraps, as that of slots/range.h does. */
    void (*range[TAM_WIDTHS])(uint64_t *mask, const void *packed, size_t bits,
                              const struct tam_range *range);

    /* As `in_set` of slots/packed.h. */
    uint8_t (*in_set[TAM_WIDTHS])(uint64_t *mask, const void *packed, size_t bits,
                                  const uint64_t set[4]);
};

typedef void tam_fastlanes_layer(struct tam_fastlanes_slots *slots);
tam_fastlanes_layer tam_fastlanes_scalar, tam_fastlanes_portable, tam_fastlanes_neon,
    tam_fastlanes_avx2, tam_fastlanes_avx512, tam_fastlanes_vbmi2;

#endif
