/* Scattered loads into one vector, for both x86 tiers. Include after the intrinsics. */
#ifndef TAMIS_KERNELS_AVX2_FETCH_H
#define TAMIS_KERNELS_AVX2_FETCH_H

/* A broadcast is only a load, and a blend runs on any port. An insert would need a shuffle. */
static TAM_INLINE __m256i fetch_256(const void *table, const uint8_t *indices, size_t width)
{
    __m256i v[8];

    TAM_UNROLL
    for (size_t i = 0; i < 32 / width; i++) {
        const int64_t value = tam_load_int(table, tam_load_uint(indices, i, 4), width);

        v[i] = width == 4 ? _mm256_set1_epi32((int)value) : _mm256_set1_epi64x(value);
    }
    if (width == 8)
        return _mm256_blend_epi32(_mm256_blend_epi32(v[0], v[1], 0xcc),
                                  _mm256_blend_epi32(v[2], v[3], 0xcc), 0xf0);
    TAM_UNROLL
    for (size_t i = 0; i < 4; i++)
        v[i] = _mm256_blend_epi32(v[i], v[i + 4], 0xf0);
    return _mm256_blend_epi32(_mm256_blend_epi32(v[0], v[2], 0xcc),
                              _mm256_blend_epi32(v[1], v[3], 0xcc), 0xaa);
}

#endif
