/* kernels/generic/compress.h in AVX2: shuffles from a table. */
#ifndef TAMIS_KERNELS_AVX2_COMPRESS_H
#define TAMIS_KERNELS_AVX2_COMPRESS_H

#include "kernels/avx2/vector.h"
#include "kernels/generic/compress.h"
#include "kernels/positions.h"

static TAM_INLINE __m128i load_positions(uint64_t bits)
{
    return _mm_loadl_epi64((const void *)&tam_positions[bits]);
}

static TAM_INLINE size_t compress_rows(size_t width)
{
    return width <= 4 ? 8 : width == 8 ? 4 : 0;
}

static TAM_INLINE void compress_step(uint8_t *out, const uint8_t *values, uint64_t bits,
                                     size_t width)
{
    const __m128i rows = load_positions(width == 8 ? tam_doubled_bits[bits] : bits);

    if (width == 1) {
        _mm_storel_epi64((void *)out,
                         _mm_shuffle_epi8(_mm_loadl_epi64((const void *)values), rows));
    } else if (width == 2) {
        const __m128i low = _mm_add_epi8(rows, rows);
        const __m128i bytes = _mm_unpacklo_epi8(low, _mm_add_epi8(low, _mm_set1_epi8(1)));

        _mm_storeu_si128((void *)out,
                         _mm_shuffle_epi8(_mm_loadu_si128((const void *)values), bytes));
    } else {
        vec_store(out, _mm256_permutevar8x32_epi32(vec_load(values), _mm256_cvtepu8_epi32(rows)));
    }
}

static TAM_INLINE size_t step_popcount(uint64_t bits)
{
    return tam_popcount(bits);
}

static TAM_INLINE void store_positions(uint32_t *out, uint64_t word, uint32_t base)
{
    vec first = vec_splat(base, 4);

    TAM_UNROLL
    for (size_t i = 0; i < 8; i++, word >>= 8) {
        vec_store(out, vec_add(first, _mm256_cvtepu8_epi32(load_positions(word & 0xff)), 4));
        out += tam_popcount(word & 0xff);
        first = vec_add(first, vec_splat(8, 4), 4);
    }
}

static TAM_INLINE vec vec_prefix_sums(vec v, size_t width)
{
    if (width == 4)
        v = vec_add(v, _mm256_slli_epi64(v, 32), 4);
    v = vec_add(v,
                width == 4 ? _mm256_slli_si256(_mm256_shuffle_epi32(v, 0x55), 8)
                           : _mm256_slli_si256(v, 8),
                width);

    const vec ends = width == 4 ? _mm256_shuffle_epi32(v, 0xff) : _mm256_shuffle_epi32(v, 0xee);
    return vec_add(v, _mm256_permute2x128_si256(ends, ends, 0x08), width);
}

static TAM_INLINE vec vec_last(vec v, size_t width)
{
    return width == 4 ? _mm256_permutevar8x32_epi32(v, vec_splat(7, 4))
                      : _mm256_permute4x64_epi64(v, 0xff);
}

#endif
