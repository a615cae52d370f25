/* The test of one block of a Bloom filter, which is 256 bits in AVX-512 too. */
#ifndef TAMIS_KERNELS_AVX2_SPLIT_BLOCK_H
#define TAMIS_KERNELS_AVX2_SPLIT_BLOCK_H

#include <immintrin.h>

#include "kernels/split_block.h"

static TAM_INLINE bool block_has(const uint8_t *block, uint32_t hash)
{
    const __m256i salts = _mm256_loadu_si256((const void *)tam_split_block_salts);
    const __m256i places =
        _mm256_srli_epi32(_mm256_mullo_epi32(_mm256_set1_epi32((int)hash), salts), 27);

    return _mm256_testc_si256(_mm256_loadu_si256((const void *)block),
                              _mm256_sllv_epi32(_mm256_set1_epi32(1), places));
}

#endif
