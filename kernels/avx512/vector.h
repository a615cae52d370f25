/* kernels/generic/vector.h in AVX-512. The intrinsics are native: SIMDe lacks those that matter. */
#ifndef TAMIS_KERNELS_AVX512_VECTOR_H
#define TAMIS_KERNELS_AVX512_VECTOR_H

#include <immintrin.h>

#include "base/bits.h"

#if !defined(__AVX512BW__) || !defined(__AVX512DQ__) || !defined(__AVX512VL__)
#error "build this tier with -mavx512f -mavx512bw -mavx512dq -mavx512vl"
#endif

/* Some files are built a second time, for the layer that has VBMI, VBMI2 and VPOPCNTDQ. */
#ifdef __AVX512VBMI2__
#define TAM_AVX512(name) name##_vbmi2
#else
#define TAM_AVX512(name) name##_avx512
#endif

#define VEC_BYTES     ((size_t)64)
#define VEC_NATIVE    true
#define VEC_STREAMS   true
#define VEC_SIGNED_64 false
typedef __m512i vec;
typedef __mmask64 vmask; /* a bit for each lane */

/* A masked load touches none of the bytes that it leaves out. Out of line, as few calls need it. */
#define OWN_COPY_PADDED
static TAM_NOINLINE __attribute__((unused)) void copy_padded(uint8_t *to, const uint8_t *from,
                                                             size_t size, size_t padded_size)
{
    for (size_t at = 0; at < padded_size; at += VEC_BYTES) {
        const size_t start = TAM_MIN(at, size);

        _mm512_storeu_si512(to + at,
                            _mm512_maskz_loadu_epi8(tam_low_bits(size - start), from + start));
    }
}

#include "kernels/generic/vector.h"

static TAM_INLINE vec vec_load(const void *at)
{
    return _mm512_loadu_si512(at);
}

static TAM_INLINE void vec_store(void *at, vec v)
{
    _mm512_storeu_si512(at, v);
}

static TAM_INLINE void vec_stream(uint8_t *at, vec v)
{
    _mm512_stream_si512((void *)at, v);
}

static TAM_INLINE void vec_stream_end(void)
{
    _mm_sfence();
}

static TAM_INLINE vec vec_splat(uint64_t value, size_t width)
{
    switch (width) {
    case 1:
        return _mm512_set1_epi8((char)value);
    case 2:
        return _mm512_set1_epi16((short)value);
    case 4:
        return _mm512_set1_epi32((int)value);
    default:
        return _mm512_set1_epi64((long long)value);
    }
}

static TAM_INLINE vec vec_in_register(vec v)
{
#ifndef TAM_AVX512_MODEL /* the tests' model has no such registers */
    __asm__ volatile("" : "+v"(v));
#endif
    return v;
}

static TAM_INLINE vec vec_and(vec a, vec b)
{
    return _mm512_and_si512(a, b);
}

static TAM_INLINE vec vec_or(vec a, vec b)
{
    return _mm512_or_si512(a, b);
}

static TAM_INLINE vec vec_xor(vec a, vec b)
{
    return _mm512_xor_si512(a, b);
}

static TAM_INLINE vec vec_and_not(vec a, vec b)
{
    return _mm512_andnot_si512(b, a);
}

static TAM_INLINE vec vec_add(vec a, vec b, size_t width)
{
    switch (width) {
    case 1:
        return _mm512_add_epi8(a, b);
    case 2:
        return _mm512_add_epi16(a, b);
    case 4:
        return _mm512_add_epi32(a, b);
    default:
        return _mm512_add_epi64(a, b);
    }
}

static TAM_INLINE vec vec_sub(vec a, vec b, size_t width)
{
    switch (width) {
    case 1:
        return _mm512_sub_epi8(a, b);
    case 2:
        return _mm512_sub_epi16(a, b);
    case 4:
        return _mm512_sub_epi32(a, b);
    default:
        return _mm512_sub_epi64(a, b);
    }
}

static TAM_INLINE vec vec_min(vec a, vec b, enum tam_order order, size_t width)
{
    const bool is_signed = order == TAM_SIGNED;

    switch (width) {
    case 1:
        return is_signed ? _mm512_min_epi8(a, b) : _mm512_min_epu8(a, b);
    case 2:
        return is_signed ? _mm512_min_epi16(a, b) : _mm512_min_epu16(a, b);
    case 4:
        return is_signed ? _mm512_min_epi32(a, b) : _mm512_min_epu32(a, b);
    default:
        return is_signed ? _mm512_min_epi64(a, b) : _mm512_min_epu64(a, b);
    }
}

static TAM_INLINE vec vec_max(vec a, vec b, enum tam_order order, size_t width)
{
    const bool is_signed = order == TAM_SIGNED;

    switch (width) {
    case 1:
        return is_signed ? _mm512_max_epi8(a, b) : _mm512_max_epu8(a, b);
    case 2:
        return is_signed ? _mm512_max_epi16(a, b) : _mm512_max_epu16(a, b);
    case 4:
        return is_signed ? _mm512_max_epi32(a, b) : _mm512_max_epu32(a, b);
    default:
        return is_signed ? _mm512_max_epi64(a, b) : _mm512_max_epu64(a, b);
    }
}

static TAM_INLINE vec vec_shift_left(vec v, size_t bits)
{
    return _mm512_sllv_epi64(v, vec_splat(bits, 8));
}

static TAM_INLINE vec vec_shift_right(vec v, size_t bits)
{
    return _mm512_srlv_epi64(v, vec_splat(bits, 8));
}

static TAM_INLINE vec vec_popcount(vec v)
{
#ifdef __AVX512VPOPCNTDQ__
    return _mm512_popcnt_epi64(v);
#else
    const vec counts = _mm512_set4_epi32(0x04030302, 0x03020201, 0x03020201, 0x02010100);
    const vec nibble = vec_splat(0x0f, 1);
    const vec low = _mm512_shuffle_epi8(counts, vec_and(v, nibble));
    const vec high = _mm512_shuffle_epi8(counts, vec_and(_mm512_srli_epi16(v, 4), nibble));

    return _mm512_sad_epu8(vec_add(low, high, 1), _mm512_setzero_si512());
#endif
}

static TAM_INLINE vec vec_even(vec a, vec b)
{
    return _mm512_permutex2var_epi64(a, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), b);
}

static TAM_INLINE vec vec_odd(vec a, vec b)
{
    return _mm512_permutex2var_epi64(a, _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15), b);
}

static TAM_INLINE vmask vec_equal(vec a, vec b, size_t width)
{
    switch (width) {
    case 1:
        return _mm512_cmpeq_epi8_mask(a, b);
    case 2:
        return _mm512_cmpeq_epi16_mask(a, b);
    case 4:
        return _mm512_cmpeq_epi32_mask(a, b);
    default:
        return _mm512_cmpeq_epi64_mask(a, b);
    }
}

static TAM_INLINE vmask vec_greater(vec a, vec b, enum tam_order order, size_t width)
{
    const bool is_signed = order == TAM_SIGNED;

    switch (width) {
    case 1:
        return is_signed ? _mm512_cmpgt_epi8_mask(a, b) : _mm512_cmpgt_epu8_mask(a, b);
    case 2:
        return is_signed ? _mm512_cmpgt_epi16_mask(a, b) : _mm512_cmpgt_epu16_mask(a, b);
    case 4:
        return is_signed ? _mm512_cmpgt_epi32_mask(a, b) : _mm512_cmpgt_epu32_mask(a, b);
    default:
        return is_signed ? _mm512_cmpgt_epi64_mask(a, b) : _mm512_cmpgt_epu64_mask(a, b);
    }
}

static TAM_INLINE vec vec_select(vmask m, vec if_true, vec if_false, size_t width)
{
    switch (width) {
    case 1:
        return _mm512_mask_mov_epi8(if_false, m, if_true);
    case 2:
        return _mm512_mask_mov_epi16(if_false, (__mmask32)m, if_true);
    case 4:
        return _mm512_mask_mov_epi32(if_false, (__mmask16)m, if_true);
    default:
        return _mm512_mask_mov_epi64(if_false, (__mmask8)m, if_true);
    }
}

/* Compares write mask registers through fewer ports than other instructions have. So this picks the
 * bound by the sign, and compares once. */
static TAM_INLINE vmask vec_beyond(vec x, vec negative, vec positive, size_t width)
{
    enum { A_PICKS_B_OR_C = 0xca };
    const vec sign = width == 2   ? _mm512_srai_epi16(x, 15)
                     : width == 4 ? _mm512_srai_epi32(x, 31)
                                  : _mm512_srai_epi64(x, 63);

    return vec_greater(x, _mm512_ternarylogic_epi32(sign, negative, positive, A_PICKS_B_OR_C),
                       TAM_SIGNED, width);
}

/* At the mask's own size, so that it stays in a mask register and can fuse with a compare. */
static TAM_INLINE vmask vmask_and(vmask a, vmask b, size_t width)
{
    switch (width) {
    case 1:
        return a & b;
    case 2:
        return (__mmask32)((__mmask32)a & (__mmask32)b);
    case 4:
        return (__mmask16)((__mmask16)a & (__mmask16)b);
    default:
        return (__mmask8)((__mmask8)a & (__mmask8)b);
    }
}

static TAM_INLINE vmask vmask_or(vmask a, vmask b, size_t width)
{
    switch (width) {
    case 1:
        return _kor_mask64(a, b);
    case 2:
        return _kor_mask32((__mmask32)a, (__mmask32)b);
    case 4:
        return _kor_mask16((__mmask16)a, (__mmask16)b);
    default:
        return _kor_mask8((__mmask8)a, (__mmask8)b);
    }
}

static TAM_INLINE vmask vmask_load(const uint64_t *word, size_t i, size_t width)
{
    return tam_load_uint(word, i, 8 / width);
}

static TAM_INLINE vmask vmask_narrow(const vmask *results, size_t width)
{
    __mmask16 quarters[4];

    if (width == 1)
        return results[0];
    if (width == 2)
        return _mm512_kunpackd(results[1], results[0]);
    TAM_UNROLL
    for (size_t i = 0; i < 4; i++)
        quarters[i] =
            width == 4 ? (__mmask16)results[i]
                       : _mm512_kunpackb((__mmask16)results[2 * i + 1], (__mmask16)results[2 * i]);
    return _mm512_kunpackd(_mm512_kunpackw(quarters[3], quarters[2]),
                           _mm512_kunpackw(quarters[1], quarters[0]));
}

static TAM_INLINE uint64_t vmask_word(const vmask *groups)
{
    return groups[0];
}

static TAM_INLINE uint32_t vmask_bits(vmask m, size_t width)
{
    (void)width;
    return (uint32_t)m;
}

#endif
