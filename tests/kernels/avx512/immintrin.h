/* Stands in for the compiler's header, so that kernels/avx512/ runs on any CPU. Most intrinsics are
 * SIMDe's plain C. Those that it lacks follow the pseudo-code of Intel's Intrinsics Guide, a lane
 * of `width` bytes at a time. */
#ifndef TAMIS_TESTS_KERNELS_AVX512_IMMINTRIN_H
#define TAMIS_TESTS_KERNELS_AVX512_IMMINTRIN_H

#include <simde/hedley.h>

#include "base/compiler.h"

/* Inlined, the model takes minutes to compile under the sanitizers. */
#undef HEDLEY_ALWAYS_INLINE
#define HEDLEY_ALWAYS_INLINE inline
#undef TAM_INLINE
#define TAM_INLINE inline

#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#include "base/bits.h"

/* What the -m flags would define. SIMDe must not see these. */
#define __AVX512BW__ 1
#define __AVX512DQ__ 1
#define __AVX512VL__ 1
#ifdef MODEL_VBMI2
#define __AVX512VBMI__      1
#define __AVX512VBMI2__     1
#define __AVX512VPOPCNTDQ__ 1
#endif

typedef uint8_t __mmask8;
typedef uint16_t __mmask16;
typedef uint32_t __mmask32;
typedef uint64_t __mmask64;

static inline uint64_t model_kunpack(uint64_t a, uint64_t b, size_t bits)
{
    return (a & tam_low_bits(bits)) << bits | (b & tam_low_bits(bits));
}

enum model_test { MODEL_EQUAL, MODEL_GREATER /* signed */, MODEL_ABOVE /* unsigned */ };

static inline uint64_t model_compare(__m512i a, __m512i b, enum model_test test, size_t width)
{
    uint64_t k = 0;

    for (size_t j = 0; j < 64 / width; j++) {
        const int64_t x = tam_load_int(&a, j, width), y = tam_load_int(&b, j, width);

        if (test == MODEL_EQUAL     ? x == y
            : test == MODEL_GREATER ? x > y
                                    : (uint64_t)x > (uint64_t)y)
            tam_set_bit(&k, j);
    }
    return k;
}

static inline __m512i model_alignr(__m512i a, __m512i b, size_t count, size_t width)
{
    const __m512i joined[2] = {b, a};

    return _mm512_loadu_si512((const uint8_t *)joined + count * width % 64);
}

static inline __m512i model_compress(__m512i src, uint64_t k, __m512i a, size_t width)
{
    for (size_t j = 0, m = 0; j < 64 / width; j++)
        if (k >> j & 1)
            tam_store_int(&src, m++, width, tam_load_int(&a, j, width));
    return src;
}

/* Zero-extends or truncates. */
static inline __m512i model_resize(__m512i a, size_t from, size_t to)
{
    __m512i dst = _mm512_setzero_si512();

    for (size_t j = 0; j < 64 / TAM_MAX(from, to); j++)
        tam_store_int(&dst, j, to, (int64_t)tam_load_uint(&a, j, from));
    return dst;
}

static inline __m512i model_sign_extend(__m512i a, size_t from, size_t to)
{
    __m512i dst;

    for (size_t j = 0; j < 64 / to; j++)
        tam_store_int(&dst, j, to, tam_load_int(&a, j, from));
    return dst;
}

static inline uint32_t model_widen_half(uint32_t half)
{
    const uint32_t sign = half >> 15 << 31;
    uint32_t exponent = half >> 10 & 31, fraction = half & 1023;

    if (exponent == 31)
        return sign | 0xffu << 23 | (fraction ? fraction | 512 : 0) << 13;
    if (exponent)
        return sign | (exponent + 112) << 23 | fraction << 13;
    if (!fraction)
        return sign;
    for (exponent = 113; fraction < 1024; exponent--)
        fraction <<= 1;
    return sign | exponent << 23 | (fraction & 1023) << 13;
}

static inline __m512 model_cvtph_ps(__m256i a)
{
    __m512 dst;

    for (size_t j = 0; j < 16; j++)
        tam_store_int(&dst, j, 4, model_widen_half((uint32_t)tam_load_uint(&a, j, 2)));
    return dst;
}

static inline __m256 model_cvtpd_ps(__m512d a)
{
    double wide[8];
    float narrow[8];

    memcpy(wide, &a, sizeof wide);
    for (size_t j = 0; j < 8; j++)
        narrow[j] = (float)wide[j];
    return _mm256_loadu_ps(narrow);
}

static inline __m512 model_cvtepi32_ps(__m512i a)
{
    float floats[16];

    for (size_t j = 0; j < 16; j++)
        floats[j] = (float)tam_load_int(&a, j, 4);
    return _mm512_loadu_ps(floats);
}

static inline __m512d model_cvtps_pd(__m256 a)
{
    float narrow[8];
    double wide[8];

    memcpy(narrow, &a, sizeof narrow);
    for (size_t j = 0; j < 8; j++)
        wide[j] = narrow[j];
    return _mm512_loadu_pd(wide);
}

/* Rotates each lane right by the count in the same lane of `counts`. */
static inline __m512i model_rorv_32(__m512i a, __m512i counts)
{
    for (size_t j = 0; j < 16; j++) {
        const uint64_t x = tam_load_uint(&a, j, 4);

        tam_store_int(&a, j, 4, (int64_t)((x << 32 | x) >> tam_load_uint(&counts, j, 4) % 32));
    }
    return a;
}

static inline __m512i model_srai(__m512i a, size_t count, size_t width)
{
    for (size_t j = 0; j < 64 / width; j++)
        tam_store_int(&a, j, width, tam_load_int(&a, j, width) >> count);
    return a;
}

/* Each byte of `shifts` names a bit in the same 64-bit lane of a, and takes eight from there. */
static inline __m512i model_multishift(__m512i shifts, __m512i a)
{
    for (size_t j = 0; j < 64; j++) {
        const uint64_t x = tam_load_uint(&a, j / 8, 8), shift = tam_load_uint(&shifts, j, 1) % 64;

        tam_store_int(&shifts, j, 1, (int64_t)(x >> shift | x << -shift % 64));
    }
    return shifts;
}

static inline __m512i model_masked_load(uint64_t k, const uint8_t *at)
{
    __m512i dst;

    for (size_t j = 0; j < 64; j++)
        tam_store_int(&dst, j, 1, k >> j & 1 ? at[j] : 0);
    return dst;
}

/* The instruction faults on an address that is not aligned. */
static inline void model_stream(void *at, __m512i a)
{
    if ((uintptr_t)at % 64)
        __builtin_trap();
    _mm512_storeu_si512(at, a);
}

/* Later versions of SIMDe have some of these. */
#undef _kor_mask8
#define _kor_mask8(a, b) ((__mmask8)((a) | (b)))
#undef _kor_mask16
#define _kor_mask16(a, b) ((__mmask16)((a) | (b)))
#undef _kor_mask32
#define _kor_mask32(a, b) ((__mmask32)((a) | (b)))
#undef _kor_mask64
#define _kor_mask64(a, b) ((__mmask64)((a) | (b)))
#undef _mm512_kunpackb
#define _mm512_kunpackb(a, b) ((__mmask16)model_kunpack(a, b, 8))
#undef _mm512_kunpackw
#define _mm512_kunpackw(a, b) ((__mmask32)model_kunpack(a, b, 16))
#undef _mm512_kunpackd
#define _mm512_kunpackd(a, b) ((__mmask64)model_kunpack(a, b, 32))

#undef _mm512_cmpeq_epi16_mask
#define _mm512_cmpeq_epi16_mask(a, b) ((__mmask32)model_compare(a, b, MODEL_EQUAL, 2))
#undef _mm512_cmpgt_epi16_mask
#define _mm512_cmpgt_epi16_mask(a, b) ((__mmask32)model_compare(a, b, MODEL_GREATER, 2))
#undef _mm512_cmpgt_epu16_mask
#define _mm512_cmpgt_epu16_mask(a, b) ((__mmask32)model_compare(a, b, MODEL_ABOVE, 2))
#undef _mm512_cmpgt_epu32_mask
#define _mm512_cmpgt_epu32_mask(a, b) ((__mmask16)model_compare(a, b, MODEL_ABOVE, 4))
#undef _mm512_cmpgt_epu64_mask
#define _mm512_cmpgt_epu64_mask(a, b) ((__mmask8)model_compare(a, b, MODEL_ABOVE, 8))

#undef _mm512_alignr_epi32
#define _mm512_alignr_epi32(a, b, count) model_alignr(a, b, count, 4)
#undef _mm512_alignr_epi64
#define _mm512_alignr_epi64(a, b, count) model_alignr(a, b, count, 8)
#undef _mm512_mask_compress_epi8
#define _mm512_mask_compress_epi8(src, k, a) model_compress(src, k, a, 1)
#undef _mm512_mask_compress_epi16
#define _mm512_mask_compress_epi16(src, k, a) model_compress(src, k, a, 2)

#undef _mm512_cvtepu8_epi32
#define _mm512_cvtepu8_epi32(a) model_resize(_mm512_castsi128_si512(a), 1, 4)
#undef _mm512_cvtepu16_epi32
#define _mm512_cvtepu16_epi32(a) model_resize(_mm512_castsi256_si512(a), 2, 4)
#undef _mm512_cvtepu8_epi64
#define _mm512_cvtepu8_epi64(a) model_resize(_mm512_castsi128_si512(a), 1, 8)
#undef _mm512_cvtepu16_epi64
#define _mm512_cvtepu16_epi64(a) model_resize(_mm512_castsi128_si512(a), 2, 8)
#undef _mm512_cvtepu32_epi64
#define _mm512_cvtepu32_epi64(a) model_resize(_mm512_castsi256_si512(a), 4, 8)
#undef _mm512_cvtepi8_epi32
#define _mm512_cvtepi8_epi32(a) model_sign_extend(_mm512_castsi128_si512(a), 1, 4)
#undef _mm512_cvtepi16_epi32
#define _mm512_cvtepi16_epi32(a) model_sign_extend(_mm512_castsi256_si512(a), 2, 4)
#undef _mm512_cvtepi8_epi64
#define _mm512_cvtepi8_epi64(a) model_sign_extend(_mm512_castsi128_si512(a), 1, 8)
#undef _mm512_cvtepi16_epi64
#define _mm512_cvtepi16_epi64(a) model_sign_extend(_mm512_castsi128_si512(a), 2, 8)
#undef _mm512_cvtepi32_epi64
#define _mm512_cvtepi32_epi64(a) model_sign_extend(_mm512_castsi256_si512(a), 4, 8)
#undef _mm512_cvtepi32_epi8
#define _mm512_cvtepi32_epi8(a) _mm512_castsi512_si128(model_resize(a, 4, 1))
#undef _mm512_cvtepi32_epi16
#define _mm512_cvtepi32_epi16(a) _mm512_castsi512_si256(model_resize(a, 4, 2))
#undef _mm512_cvtph_ps
#define _mm512_cvtph_ps(a) model_cvtph_ps(a)
#undef _mm512_cvtpd_ps
#define _mm512_cvtpd_ps(a) model_cvtpd_ps(a)
#undef _mm512_cvtps_pd
#define _mm512_cvtps_pd(a) model_cvtps_pd(a)
#undef _mm512_cvtepi32_ps
#define _mm512_cvtepi32_ps(a) model_cvtepi32_ps(a)
#undef _mm512_mask_cmpneq_epi16_mask
#define _mm512_mask_cmpneq_epi16_mask(k, a, b)                                                     \
    ((__mmask32)((k) & ~model_compare(a, b, MODEL_EQUAL, 2)))
#undef _mm512_mask_cmpneq_epi32_mask
#define _mm512_mask_cmpneq_epi32_mask(k, a, b)                                                     \
    ((__mmask16)((k) & ~model_compare(a, b, MODEL_EQUAL, 4)))
#undef _mm512_mask_cmpneq_epi64_mask
#define _mm512_mask_cmpneq_epi64_mask(k, a, b)                                                     \
    ((__mmask8)((k) & ~model_compare(a, b, MODEL_EQUAL, 8)))
#undef _mm512_rorv_epi32
#define _mm512_rorv_epi32(a, counts) model_rorv_32(a, counts)
#undef _mm512_srai_epi32
#define _mm512_srai_epi32(a, count) model_srai(a, count, 4)
#undef _mm512_srai_epi64
#define _mm512_srai_epi64(a, count) model_srai(a, count, 8)
#undef _mm512_multishift_epi64_epi8
#define _mm512_multishift_epi64_epi8(shifts, a) model_multishift(shifts, a)
#undef _mm512_maskz_loadu_epi8
#define _mm512_maskz_loadu_epi8(k, at) model_masked_load(k, at)
#undef _mm512_stream_si512
#define _mm512_stream_si512(at, a) model_stream(at, a)

#endif
