/* kernels/generic/compress.h in AVX-512. On Zen 4, compressing to memory is microcoded and the
 * zeroing form waits on its old destination, so we merge in a register and store all of it. */
#ifndef TAMIS_KERNELS_AVX512_COMPRESS_H
#define TAMIS_KERNELS_AVX512_COMPRESS_H

#include "kernels/avx512/vector.h"
#include "kernels/generic/compress.h"
#include "kernels/positions.h"

static TAM_INLINE vec compress_32(vec v, uint64_t bits)
{
    return _mm512_mask_compress_epi32(v, (__mmask16)bits, v);
}

static TAM_INLINE size_t compress_rows(size_t width)
{
#ifndef __AVX512VBMI2__
    if (width < 4)
        return 16;
#endif
    return VEC_BYTES / width;
}

static TAM_INLINE void compress_narrow(uint8_t *out, const uint8_t *values, uint64_t bits,
                                       size_t width)
{
#ifdef __AVX512VBMI2__
    const vec v = vec_load(values);

    vec_store(out, width == 1 ? _mm512_mask_compress_epi8(v, bits, v)
                              : _mm512_mask_compress_epi16(v, (__mmask32)bits, v));
#else
    if (width == 1) {
        const vec v = _mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)values));

        _mm_storeu_si128((void *)out, _mm512_cvtepi32_epi8(compress_32(v, bits)));
    } else {
        const vec v = _mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)values));

        _mm256_storeu_si256((void *)out, _mm512_cvtepi32_epi16(compress_32(v, bits)));
    }
#endif
}

static TAM_INLINE void compress_step(uint8_t *out, const uint8_t *values, uint64_t bits,
                                     size_t width)
{
    if (width < 4) {
        compress_narrow(out, values, bits, width);
    } else if (width == 4) {
        vec_store(out, compress_32(vec_load(values), bits));
    } else {
        const vec v = vec_load(values);

        vec_store(out, _mm512_mask_compress_epi64(
                           v, width == 8 ? (__mmask8)bits : tam_doubled_bits[bits], v));
    }
}

static TAM_INLINE size_t step_popcount(uint64_t bits)
{
    return tam_popcount(bits);
}

static TAM_INLINE void store_positions(uint32_t *out, uint64_t word, uint32_t base)
{
    vec rows = vec_add(vec_splat(base, 4),
                       _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), 4);

    TAM_UNROLL
    for (size_t i = 0; i < 4; i++, word >>= 16) {
        vec_store(out, compress_32(rows, word));
        out += tam_popcount(word & 0xffff);
        rows = vec_add(rows, vec_splat(16, 4), 4);
    }
}

static TAM_INLINE vec vec_prefix_sums(vec v, size_t width)
{
    const vec zero = _mm512_setzero_si512();

    if (width == 4)
        v = vec_add(v, _mm512_alignr_epi32(v, zero, 15), 4);
    v = vec_add(v, _mm512_alignr_epi64(v, zero, 7), width);
    v = vec_add(v, _mm512_alignr_epi64(v, zero, 6), width);
    return vec_add(v, _mm512_alignr_epi64(v, zero, 4), width);
}

static TAM_INLINE vec vec_last(vec v, size_t width)
{
    return width == 4 ? _mm512_permutexvar_epi32(vec_splat(15, 4), v)
                      : _mm512_permutexvar_epi64(vec_splat(7, 8), v);
}

#endif
