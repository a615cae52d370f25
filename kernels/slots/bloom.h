/* Predicates that probe a Bloom filter with Parquet's layout and hashing. kernels/table.h has the
 * conventions. */
#ifndef TAMIS_KERNELS_SLOTS_BLOOM_H
#define TAMIS_KERNELS_SLOTS_BLOOM_H

#include "kernels/types.h"

struct tam_bloom_slots {
    /* Keeps the rows that the filter may hold. A value is hashed as its bytes are, by XXH64 with
     * seed 0. The filter is n_blocks blocks of 32 bytes, at least one, with any alignment:
     * kernels/split_block.h has their layout. For TAM_W32 and TAM_W64. */
    void (*probe[TAM_WIDTHS])(uint64_t *mask, const void *values, size_t n, const void *blocks,
                              uint32_t n_blocks);
};

typedef void tam_bloom_layer(struct tam_bloom_slots *slots);
tam_bloom_layer tam_bloom_scalar, tam_bloom_portable, tam_bloom_neon, tam_bloom_avx2,
    tam_bloom_avx512;

#endif
