/* kernels/generic/lanes.h in AVX2. */
#ifndef TAMIS_KERNELS_AVX2_LANES_H
#define TAMIS_KERNELS_AVX2_LANES_H

#include "kernels/avx2/vector.h"

#include "kernels/avx2/fetch.h"
#include "kernels/generic/lanes.h"

#define VEC_FEW_PICKS 8
#define VEC_PICKS     16

static TAM_INLINE vec vec_load_blocks(const uint8_t *const at[VEC_BLOCKS])
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128((const void *)at[0])),
                                   _mm_loadu_si128((const void *)at[1]), 1);
}

static TAM_INLINE vec vec_load_widened(const uint8_t *at, enum tam_order order, size_t from,
                                       size_t to)
{
    const size_t size = VEC_BYTES / to * from;
    const __m128i v = size == 16 ? _mm_loadu_si128((const void *)at)
                                 : _mm_cvtsi64_si128((long long)tam_load_uint(at, 0, size));
    const bool is_signed = order == TAM_SIGNED;

    if (to == 4 && from == 1)
        return is_signed ? _mm256_cvtepi8_epi32(v) : _mm256_cvtepu8_epi32(v);
    if (to == 4)
        return is_signed ? _mm256_cvtepi16_epi32(v) : _mm256_cvtepu16_epi32(v);
    if (from == 1)
        return is_signed ? _mm256_cvtepi8_epi64(v) : _mm256_cvtepu8_epi64(v);
    if (from == 2)
        return is_signed ? _mm256_cvtepi16_epi64(v) : _mm256_cvtepu16_epi64(v);
    return is_signed ? _mm256_cvtepi32_epi64(v) : _mm256_cvtepu32_epi64(v);
}

static TAM_INLINE vec vec_lows(vec a, vec b, size_t width)
{
    if (width == 16)
        return _mm256_unpacklo_epi64(a, b);
    return _mm256_castps_si256(
        _mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), 0x88));
}

static TAM_INLINE vec vec_highs(vec a, vec b, size_t width)
{
    if (width == 16)
        return _mm256_unpackhi_epi64(a, b);
    return _mm256_castps_si256(
        _mm256_shuffle_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), 0xdd));
}

static TAM_INLINE vec vec_reorder(vec v)
{
    return join_halves(v);
}

static TAM_INLINE vec vec_to_bytes(const vec *v, size_t width)
{
    if (width == 2)
        return join_halves(_mm256_packus_epi16(v[0], v[1]));

    const vec packed =
        _mm256_packus_epi16(_mm256_packus_epi32(v[0], v[1]), _mm256_packus_epi32(v[2], v[3]));

    return _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

static TAM_INLINE vec vec_table(const void *bytes)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes));
}

static TAM_INLINE vec vec_look_up(vec table, vec indices)
{
    return _mm256_shuffle_epi8(table, indices);
}

static TAM_INLINE vec vec_look_up_two(vec a, vec b, vec indices)
{
    /* A shuffle ignores bit 4 of an index, and a blend takes it from bit 7. */
    return _mm256_blendv_epi8(vec_look_up(a, indices), vec_look_up(b, indices),
                              _mm256_slli_epi16(indices, 3));
}

static TAM_INLINE vec vec_pick(const uint32_t *table, vec indices, size_t count)
{
    const vec first = _mm256_permutevar8x32_epi32(vec_load(table), indices);

    if (count == VEC_FEW_PICKS)
        return first;
    /* A permute ignores bit 3 of an index, and a blend takes it from the sign. */
    return vec_select(_mm256_slli_epi32(indices, 28),
                      _mm256_permutevar8x32_epi32(vec_load(table + 8), indices), first, 4);
}

static TAM_INLINE vec vec_fetch(const void *table, const void *indices, size_t width)
{
    return fetch_256(table, indices, width);
}

/* Moves the bit to the sign, which is all of a lane that narrowing keeps. */
static TAM_INLINE vec vec_multiply_lows(vec a, vec b)
{
    return _mm256_mul_epi32(a, b);
}

static TAM_INLINE vmask vec_has_bit(vec words, vec places)
{
    return _mm256_sllv_epi32(words, vec_and_not(vec_splat(31, 4), places));
}

#endif
