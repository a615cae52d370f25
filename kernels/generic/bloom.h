/* The loop of kernels/slots/bloom.h. A tier supplies block_has(), which is tam_split_block_has() on
 * vectors. */
#ifndef TAMIS_KERNELS_GENERIC_BLOOM_H
#define TAMIS_KERNELS_GENERIC_BLOOM_H

#include "kernels/split_block.h"

static TAM_INLINE lanes_64 rotate_left(lanes_64 v, int bits)
{
    return v << bits | v >> (64 - bits);
}

/* tam_split_block_hash() of a vector of values. */
static TAM_INLINE vec hash_lanes(const uint8_t *values, size_t width)
{
    lanes_64 h;

    if (width == 4) {
        h = (lanes_64)vec_load_widened(values, TAM_UNSIGNED, 4, 8) * TAM_XXH_PRIME_1;
        h = rotate_left(h ^ (TAM_XXH_PRIME_5 + 4), 23) * TAM_XXH_PRIME_2 + TAM_XXH_PRIME_3;
    } else {
        h = rotate_left((lanes_64)vec_load(values) * TAM_XXH_PRIME_2, 31) * TAM_XXH_PRIME_1;
        h = rotate_left(h ^ (TAM_XXH_PRIME_5 + 8), 27) * TAM_XXH_PRIME_1 + TAM_XXH_PRIME_4;
    }
    h = (h ^ h >> 33) * TAM_XXH_PRIME_2;
    h = (h ^ h >> 29) * TAM_XXH_PRIME_3;
    return (vec)(h ^ h >> 32);
}

/* Hashes at least the selected ones of a word's values. A tier defines HASH_LANES_FROM: with so
 * many of them, hashing all 64 as vectors is faster than those alone. */
static TAM_INLINE void hash_word(uint64_t hashes[64], const uint8_t *values, uint64_t word,
                                 bool is_whole, size_t width)
{
    if (HASH_LANES_FROM <= 64 && is_whole && tam_popcount(word) >= HASH_LANES_FROM) {
        NO_UNROLL
        for (size_t row = 0; row < 64; row += VEC_BYTES / 8)
            vec_store(hashes + row, hash_lanes(values + row * width, width));
        return;
    }
    for (; word; word &= word - 1) {
        const size_t row = tam_lowest_bit(word);

        hashes[row] = tam_split_block_hash(values + row * width, width);
    }
}

/* Hashing comes first, so that the probes are a short loop, and many of them wait for memory at
 * once. */
static TAM_INLINE void probe(uint64_t *mask, const uint8_t *values, size_t n, const uint8_t *blocks,
                             uint32_t n_blocks, size_t width)
{
    for (size_t i = 0; i < tam_words(n); i++) {
        uint64_t hashes[64], kept = 0;

        if (!mask[i])
            continue;
        hash_word(hashes, values + 64 * i * width, mask[i], n - 64 * i >= 64, width);
        for (uint64_t rest = mask[i]; rest; rest &= rest - 1) {
            const size_t row = tam_lowest_bit(rest);
            const uint8_t *block = blocks + tam_split_block_start(hashes[row], n_blocks);

            kept |= (uint64_t)block_has(block, (uint32_t)hashes[row]) << row;
        }
        mask[i] = kept;
    }
}

#include "kernels/generic/bloom_slots.h"

#endif
