/* kernels/generic/lanes.h in AVX-512. */
#ifndef TAMIS_KERNELS_AVX512_LANES_H
#define TAMIS_KERNELS_AVX512_LANES_H

#include "kernels/avx512/vector.h"

#include "kernels/avx2/fetch.h"
#include "kernels/generic/lanes.h"

#define VEC_FEW_PICKS 32
#define VEC_PICKS     32

static TAM_INLINE vec vec_load_blocks(const uint8_t *const at[VEC_BLOCKS])
{
    vec v = _mm512_castsi128_si512(_mm_loadu_si128((const void *)at[0]));

    v = _mm512_inserti32x4(v, _mm_loadu_si128((const void *)at[1]), 1);
    v = _mm512_inserti32x4(v, _mm_loadu_si128((const void *)at[2]), 2);
    return _mm512_inserti32x4(v, _mm_loadu_si128((const void *)at[3]), 3);
}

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

/* Packs work within blocks: this puts their 64-bit lanes back in order. */
static TAM_INLINE vec join_quarters(vec v)
{
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), v);
}

static TAM_INLINE vec vec_to_bytes(const vec *v, size_t width)
{
    if (width == 2)
        return join_quarters(_mm512_packus_epi16(v[0], v[1]));

    const vec packed =
        _mm512_packus_epi16(_mm512_packus_epi32(v[0], v[1]), _mm512_packus_epi32(v[2], v[3]));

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

static TAM_INLINE vec vec_pick(const uint32_t *table, vec indices, size_t count)
{
    (void)count;
    return _mm512_permutex2var_epi32(vec_load(table), indices, vec_load(table + 16));
}

static TAM_INLINE vec vec_fetch(const void *table, const void *indices, size_t width)
{
    const uint8_t *second_half = (const uint8_t *)indices + 4 * (32 / width);

    return _mm512_inserti64x4(_mm512_castsi256_si512(fetch_256(table, indices, width)),
                              fetch_256(table, second_half, width), 1);
}

static TAM_INLINE vec vec_multiply_lows(vec a, vec b)
{
    return _mm512_mul_epi32(a, b);
}

static TAM_INLINE vmask vec_has_bit(vec words, vec places)
{
    return _mm512_test_epi32_mask(_mm512_rorv_epi32(words, places), vec_splat(1, 4));
}

#ifdef __AVX512VBMI2__
#define OWN_BYTE_SET
struct byte_set {
    vec bits; /* twice over */
};

static TAM_INLINE struct byte_set load_byte_set(const uint64_t bits[4])
{
    return (struct byte_set){_mm512_broadcast_i64x4(_mm256_loadu_si256((const void *)bits))};
}

/* vpermb reads six bits of an index. Both tables repeat, so the bits above ours may be junk. */
static TAM_INLINE vmask in_byte_set(const struct byte_set *set, vec bytes)
{
    return _mm512_test_epi8_mask(_mm512_permutexvar_epi8(_mm512_srli_epi16(bytes, 3), set->bits),
                                 _mm512_permutexvar_epi8(bytes, vec_splat(0x8040201008040201, 8)));
}
#endif

#endif
