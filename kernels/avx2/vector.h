/* kernels/generic/vector.h in AVX2. */
#ifndef TAMIS_KERNELS_AVX2_VECTOR_H
#define TAMIS_KERNELS_AVX2_VECTOR_H

#include <immintrin.h>

#if !defined(__AVX2__) || !defined(__F16C__)
#error "build this tier with -mavx2 -mf16c"
#endif

/* Some files are built a second time, for CPUs that read several streams faster than one. */
#ifdef TAM_STREAMS_LAYER
#define TAM_AVX2(name) name##_streams
#define TAM_STREAMS    4
#else
#define TAM_AVX2(name) name##_avx2
#endif

#define VEC_BYTES     ((size_t)32)
#define VEC_NATIVE    true
#define VEC_STREAMS   true
#define VEC_SIGNED_64 true
typedef __m256i vec;
typedef vec vmask; /* all ones or all zeros in each lane */

#define OWN_WIDE_LOAD
#include "kernels/generic/vector.h"

static TAM_INLINE vec vec_load(const void *at)
{
    return _mm256_loadu_si256(at);
}

static TAM_INLINE void vec_store(void *at, vec v)
{
    _mm256_storeu_si256(at, v);
}

static TAM_INLINE void vec_stream(uint8_t *at, vec v)
{
    _mm256_stream_si256((void *)at, v);
}

static TAM_INLINE void vec_stream_end(void)
{
    _mm_sfence();
}

static TAM_INLINE vec vec_splat(uint64_t value, size_t width)
{
    switch (width) {
    case 1:
        return _mm256_set1_epi8((char)value);
    case 2:
        return _mm256_set1_epi16((short)value);
    case 4:
        return _mm256_set1_epi32((int)value);
    default:
        return _mm256_set1_epi64x((long long)value);
    }
}

static TAM_INLINE vec vec_in_register(vec v)
{
    __asm__ volatile("" : "+v"(v));
    return v;
}

static TAM_INLINE vec vec_and(vec a, vec b)
{
    return _mm256_and_si256(a, b);
}

static TAM_INLINE vec vec_or(vec a, vec b)
{
    return _mm256_or_si256(a, b);
}

static TAM_INLINE vec vec_xor(vec a, vec b)
{
    return _mm256_xor_si256(a, b);
}

static TAM_INLINE vec vec_and_not(vec a, vec b)
{
    return _mm256_andnot_si256(b, a);
}

static TAM_INLINE vec vec_add(vec a, vec b, size_t width)
{
    switch (width) {
    case 1:
        return _mm256_add_epi8(a, b);
    case 2:
        return _mm256_add_epi16(a, b);
    case 4:
        return _mm256_add_epi32(a, b);
    default:
        return _mm256_add_epi64(a, b);
    }
}

static TAM_INLINE vec vec_sub(vec a, vec b, size_t width)
{
    switch (width) {
    case 1:
        return _mm256_sub_epi8(a, b);
    case 2:
        return _mm256_sub_epi16(a, b);
    case 4:
        return _mm256_sub_epi32(a, b);
    default:
        return _mm256_sub_epi64(a, b);
    }
}

static TAM_INLINE vec vec_min(vec a, vec b, enum tam_order order, size_t width)
{
    const bool is_signed = order == TAM_SIGNED;

    switch (width) {
    case 1:
        return is_signed ? _mm256_min_epi8(a, b) : _mm256_min_epu8(a, b);
    case 2:
        return is_signed ? _mm256_min_epi16(a, b) : _mm256_min_epu16(a, b);
    case 4:
        return is_signed ? _mm256_min_epi32(a, b) : _mm256_min_epu32(a, b);
    default:
        return vec_select(vec_greater(a, b, order, 8), b, a, 8);
    }
}

static TAM_INLINE vec vec_max(vec a, vec b, enum tam_order order, size_t width)
{
    const bool is_signed = order == TAM_SIGNED;

    switch (width) {
    case 1:
        return is_signed ? _mm256_max_epi8(a, b) : _mm256_max_epu8(a, b);
    case 2:
        return is_signed ? _mm256_max_epi16(a, b) : _mm256_max_epu16(a, b);
    case 4:
        return is_signed ? _mm256_max_epi32(a, b) : _mm256_max_epu32(a, b);
    default:
        return vec_select(vec_greater(a, b, order, 8), a, b, 8);
    }
}

static TAM_INLINE vec vec_shift_left(vec v, size_t bits)
{
    return _mm256_sllv_epi64(v, vec_splat(bits, 8));
}

static TAM_INLINE vec vec_shift_right(vec v, size_t bits)
{
    return _mm256_srlv_epi64(v, vec_splat(bits, 8));
}

static TAM_INLINE vec vec_popcount(vec v)
{
    const vec counts =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const vec nibble = vec_splat(0x0f, 1);
    const vec low = _mm256_shuffle_epi8(counts, vec_and(v, nibble));
    const vec high = _mm256_shuffle_epi8(counts, vec_and(_mm256_srli_epi16(v, 4), nibble));

    return _mm256_sad_epu8(vec_add(low, high, 1), _mm256_setzero_si256());
}

/* Unpacks and packs work within halves: this puts their 64-bit lanes back in order. */
static TAM_INLINE vec join_halves(vec v)
{
    return _mm256_permute4x64_epi64(v, 0xd8);
}

static TAM_INLINE vec vec_even(vec a, vec b)
{
    return join_halves(_mm256_unpacklo_epi64(a, b));
}

static TAM_INLINE vec vec_odd(vec a, vec b)
{
    return join_halves(_mm256_unpackhi_epi64(a, b));
}

/* Loads put each 128 bits in the half where it belongs, which saves the permutes across halves. */
static TAM_INLINE struct wide wide_load(const uint8_t *at, size_t width)
{
    struct wide x = {0};

    TAM_UNROLL
    for (size_t limb = 0; limb < width / 8; limb += 2, at += 16) {
        const vec even = _mm256_loadu2_m128i((const void *)(at + 2 * width), (const void *)at);
        const vec odd =
            _mm256_loadu2_m128i((const void *)(at + 3 * width), (const void *)(at + width));

        x.limbs[limb] = _mm256_unpacklo_epi64(even, odd);
        x.limbs[limb + 1] = _mm256_unpackhi_epi64(even, odd);
    }
    return x;
}

static TAM_INLINE vmask vec_equal(vec a, vec b, size_t width)
{
    switch (width) {
    case 1:
        return _mm256_cmpeq_epi8(a, b);
    case 2:
        return _mm256_cmpeq_epi16(a, b);
    case 4:
        return _mm256_cmpeq_epi32(a, b);
    default:
        return _mm256_cmpeq_epi64(a, b);
    }
}

static TAM_INLINE vmask vec_greater(vec a, vec b, enum tam_order order, size_t width)
{
    if (order == TAM_UNSIGNED) {
        a = vec_xor(a, vec_splat(tam_sign_bit(width), width));
        b = vec_xor(b, vec_splat(tam_sign_bit(width), width));
    }
    switch (width) {
    case 1:
        return _mm256_cmpgt_epi8(a, b);
    case 2:
        return _mm256_cmpgt_epi16(a, b);
    case 4:
        return _mm256_cmpgt_epi32(a, b);
    default:
        return _mm256_cmpgt_epi64(a, b);
    }
}

/* From 32 bits on, only the sign of a lane counts. */
static TAM_INLINE vec vec_select(vmask m, vec if_true, vec if_false, size_t width)
{
    if (width < 4)
        return _mm256_blendv_epi8(if_false, if_true, m);
    if (width == 4)
        return _mm256_castps_si256(_mm256_blendv_ps(
            _mm256_castsi256_ps(if_false), _mm256_castsi256_ps(if_true), _mm256_castsi256_ps(m)));
    return _mm256_castpd_si256(_mm256_blendv_pd(
        _mm256_castsi256_pd(if_false), _mm256_castsi256_pd(if_true), _mm256_castsi256_pd(m)));
}

static TAM_INLINE vmask vec_beyond(vec x, vec negative, vec positive, size_t width)
{
    if (width < 4)
        return beyond_both(x, negative, positive, width);
    x = vec_in_register(x);
    return vec_greater(x, vec_select(x, negative, positive, width), TAM_SIGNED, width);
}

static TAM_INLINE vmask vmask_and(vmask a, vmask b, size_t width)
{
    (void)width;
    return vec_and(a, b);
}

static TAM_INLINE vmask vmask_or(vmask a, vmask b, size_t width)
{
    (void)width;
    return vec_or(a, b);
}

static TAM_INLINE vmask vmask_load(const uint64_t *word, size_t i, size_t width)
{
    const size_t first = i * (VEC_BYTES / width);

    if (width >= 4) {
        /* Moves each row's bit to the sign of its lane. */
        const vec shifts = width == 4 ? _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24)
                                      : _mm256_setr_epi32(0, 31, 0, 30, 0, 29, 0, 28);

        return _mm256_sllv_epi32(vec_splat(tam_load_uint(word, first / 32, 4), 4),
                                 vec_sub(shifts, vec_splat(first % 32, 4), 4));
    }

    vec bits = vec_splat(*word >> first, width == 1 ? 4 : 2);
    vec own = _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192,
                                16384, INT16_MIN);
    if (width == 1) {
        bits =
            _mm256_shuffle_epi8(bits, _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202,
                                                         0x0303030303030303));
        own = vec_splat(0x8040201008040201, 8);
    }
    return vec_equal(vec_and(bits, own), own, width);
}

static TAM_INLINE vmask pack_four(const vmask *results)
{
    return _mm256_packs_epi16(_mm256_packs_epi32(results[0], results[1]),
                              _mm256_packs_epi32(results[2], results[3]));
}

static TAM_INLINE vmask vmask_narrow(const vmask *results, size_t width)
{
    if (width == 1)
        return results[0];
    if (width == 2)
        return join_halves(_mm256_packs_epi16(results[0], results[1]));
    if (width == 4)
        return _mm256_permutevar8x32_epi32(pack_four(results),
                                           _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));

    /* Each half of the packed vector has two rows of every result. */
    const vec pairs = join_halves(_mm256_packs_epi16(pack_four(results), pack_four(results + 4)));
    return _mm256_shuffle_epi8(pairs, _mm256_broadcastsi128_si256(_mm_setr_epi8(
                                          0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15)));
}

static TAM_INLINE uint64_t vmask_word(const vmask *groups)
{
    return (uint32_t)_mm256_movemask_epi8(groups[0]) |
           (uint64_t)(uint32_t)_mm256_movemask_epi8(groups[1]) << 32;
}

static TAM_INLINE uint32_t vmask_bits(vmask m, size_t width)
{
    return (uint32_t)(width == 4 ? _mm256_movemask_ps(_mm256_castsi256_ps(m))
                                 : _mm256_movemask_pd(_mm256_castsi256_pd(m)));
}

#endif
