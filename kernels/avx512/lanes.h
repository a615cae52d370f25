/* kernels/generic/lanes.h in AVX-512. */
#ifndef TAMIS_KERNELS_AVX512_LANES_H
#define TAMIS_KERNELS_AVX512_LANES_H

#include "kernels/avx512/vector.h"

#include "kernels/avx2/fetch.h"
#include "kernels/generic/lanes.h"

static TAM_INLINE vec vec_load_widened(const uint8_t *at, enum tam_order order, size_t from,
                                       size_t to)
{
    const bool is_signed = order == TAM_SIGNED;

    if (to == 2 * from) {
        const __m256i half = _mm256_loadu_si256((const void *)at);

        if (to == 4)
            return is_signed ? _mm512_cvtepi16_epi32(half) : _mm512_cvtepu16_epi32(half);
        return is_signed ? _mm512_cvtepi32_epi64(half) : _mm512_cvtepu32_epi64(half);
    }

    const __m128i v = to == 4 * from ? _mm_loadu_si128((const void *)at)
                                     : _mm_cvtsi64_si128((long long)tam_load_uint(at, 0, 8));

    if (to == 4)
        return is_signed ? _mm512_cvtepi8_epi32(v) : _mm512_cvtepu8_epi32(v);
    if (from == 1)
        return is_signed ? _mm512_cvtepi8_epi64(v) : _mm512_cvtepu8_epi64(v);
    return is_signed ? _mm512_cvtepi16_epi64(v) : _mm512_cvtepu16_epi64(v);
}

static TAM_INLINE vec vec_lows(vec a, vec b, size_t width)
{
    if (width == 16)
        return vec_even(a, b);
    return _mm512_permutex2var_epi32(
        a, _mm512_set_epi32(30, 28, 26, 24, 22, 20, 18, 16, 14, 12, 10, 8, 6, 4, 2, 0), b);
}

static TAM_INLINE vec vec_highs(vec a, vec b, size_t width)
{
    if (width == 16)
        return vec_odd(a, b);
    return _mm512_permutex2var_epi32(
        a, _mm512_set_epi32(31, 29, 27, 25, 23, 21, 19, 17, 15, 13, 11, 9, 7, 5, 3, 1), b);
}

static TAM_INLINE vec vec_reorder(vec v)
{
    return v;
}

static TAM_INLINE vec vec_to_bytes(const vec *four)
{
    const vec packed = _mm512_packus_epi16(_mm512_packus_epi32(four[0], four[1]),
                                           _mm512_packus_epi32(four[2], four[3]));

    return _mm512_permutexvar_epi32(
        _mm512_set_epi32(15, 11, 7, 3, 14, 10, 6, 2, 13, 9, 5, 1, 12, 8, 4, 0), packed);
}

static TAM_INLINE vec vec_table(const void *bytes)
{
    return _mm512_broadcast_i32x4(_mm_loadu_si128(bytes));
}

static TAM_INLINE vec vec_look_up(vec table, vec indices)
{
    return _mm512_shuffle_epi8(table, indices);
}

static TAM_INLINE vec vec_look_up_two(vec a, vec b, vec indices)
{
    return vec_select(vec_greater(indices, vec_splat(15, 1), TAM_SIGNED, 1),
                      vec_look_up(b, indices), vec_look_up(a, indices), 1);
}

static TAM_INLINE vec vec_pick(const uint32_t *eight, vec indices)
{
    return _mm512_permutexvar_epi32(
        indices, _mm512_castsi256_si512(_mm256_loadu_si256((const void *)eight)));
}

static TAM_INLINE vec vec_fetch(const void *table, const uint32_t *indices)
{
    return _mm512_inserti64x4(_mm512_castsi256_si512(fetch_eight(table, indices)),
                              fetch_eight(table, indices + 8), 1);
}

#endif
