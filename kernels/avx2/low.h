/* Up to 16 bytes, for both x86 tiers. Include after the intrinsics. */
#ifndef TAMIS_KERNELS_AVX2_LOW_H
#define TAMIS_KERNELS_AVX2_LOW_H

static TAM_INLINE __m128i load_low_128(const uint8_t *at, size_t size)
{
    if (size == 16)
        return _mm_loadu_si128((const void *)at);
    if (size == 8)
        return _mm_cvtsi64_si128(tam_load_int(at, 0, 8));
    return _mm_cvtsi32_si128((int)tam_load_uint(at, 0, size));
}

static TAM_INLINE void store_low_128(uint8_t *at, __m128i v, size_t size)
{
    if (size == 16)
        _mm_storeu_si128((void *)at, v);
    else
        tam_store_int(at, 0, size, size == 8 ? _mm_cvtsi128_si64(v) : _mm_cvtsi128_si32(v));
}

#endif
