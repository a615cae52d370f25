/* Parquet's split-block Bloom filter. The high half of a value's hash picks a block of eight 32-bit
 * words, and the low half picks one bit in each of them. */
#ifndef TAMIS_KERNELS_SPLIT_BLOCK_H
#define TAMIS_KERNELS_SPLIT_BLOCK_H

#include "kernels/types.h"

enum { TAM_SPLIT_BLOCK_WORDS = 8, TAM_SPLIT_BLOCK_BYTES = 4 * TAM_SPLIT_BLOCK_WORDS };

static const uint32_t tam_split_block_salts[TAM_SPLIT_BLOCK_WORDS] = {
    0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31};

/* Where the block of a hash starts, in bytes. */
static TAM_INLINE size_t tam_split_block_start(uint64_t hash, uint32_t n_blocks)
{
    return (size_t)((hash >> 32) * n_blocks >> 32) * TAM_SPLIT_BLOCK_BYTES;
}

static TAM_INLINE uint32_t tam_split_block_place(uint64_t hash, size_t word)
{
    return (uint32_t)hash * tam_split_block_salts[word] >> 27;
}

static TAM_INLINE bool tam_split_block_has(const uint8_t *block, uint64_t hash)
{
    uint64_t has_all = 1;

    for (size_t i = 0; i < TAM_SPLIT_BLOCK_WORDS; i++)
        has_all &= tam_load_uint(block, i, 4) >> tam_split_block_place(hash, i);
    return has_all;
}

static TAM_INLINE void tam_split_block_add(uint8_t *block, uint64_t hash)
{
    for (size_t i = 0; i < TAM_SPLIT_BLOCK_WORDS; i++) {
        const uint32_t place = tam_split_block_place(hash, i);

        block[4 * i + place / 8] |= (uint8_t)(1 << place % 8);
    }
}

#endif
