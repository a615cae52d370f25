/* Parquet's split-block Bloom filter. The high half of a value's hash picks a block of eight 32-bit
 * words, and the low half picks one bit in each of them. */
#ifndef TAMIS_KERNELS_SPLIT_BLOCK_H
#define TAMIS_KERNELS_SPLIT_BLOCK_H

#include "kernels/types.h"

enum { TAM_SPLIT_BLOCK_WORDS = 8, TAM_SPLIT_BLOCK_BYTES = 4 * TAM_SPLIT_BLOCK_WORDS };

static const uint32_t tam_split_block_salts[TAM_SPLIT_BLOCK_WORDS] = {
    0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31};

#define TAM_XXH_PRIME_1 UINT64_C(0x9e3779b185ebca87)
#define TAM_XXH_PRIME_2 UINT64_C(0xc2b2ae3d27d4eb4f)
#define TAM_XXH_PRIME_3 UINT64_C(0x165667b19e3779f9)
#define TAM_XXH_PRIME_4 UINT64_C(0x85ebca77c2b2ae63)
#define TAM_XXH_PRIME_5 UINT64_C(0x27d4eb2f165667c5)

static TAM_INLINE uint64_t tam_rotate_left(uint64_t x, int bits)
{
    return x << bits | x >> (64 - bits);
}

/* XXH64 with seed 0, of 4 or 8 bytes. xxHash's own header brings in the compiler's intrinsics,
 * which clash with those that SIMDe emulates. */
static TAM_INLINE uint64_t tam_split_block_hash(const void *value, size_t width)
{
    uint64_t h = tam_load_uint(value, 0, width);

    if (width == 4) {
        h *= TAM_XXH_PRIME_1;
        h = tam_rotate_left(h ^ (TAM_XXH_PRIME_5 + 4), 23) * TAM_XXH_PRIME_2 + TAM_XXH_PRIME_3;
    } else {
        h = tam_rotate_left(h * TAM_XXH_PRIME_2, 31) * TAM_XXH_PRIME_1;
        h = tam_rotate_left(h ^ (TAM_XXH_PRIME_5 + 8), 27) * TAM_XXH_PRIME_1 + TAM_XXH_PRIME_4;
    }
    h = (h ^ h >> 33) * TAM_XXH_PRIME_2;
    h = (h ^ h >> 29) * TAM_XXH_PRIME_3;
    return h ^ h >> 32;
}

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
