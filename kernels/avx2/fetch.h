/* Eight loads into one vector, for both x86 tiers. Include after the intrinsics. */
#ifndef TAMIS_KERNELS_AVX2_FETCH_H
#define TAMIS_KERNELS_AVX2_FETCH_H

/* A broadcast is only a load, and a blend runs on any port. An insert would need a shuffle. */
static TAM_INLINE __m256i fetch_eight(const void *table, const uint32_t *indices)
{
    __m256i v[8];

    TAM_UNROLL
    for (size_t i = 0; i < 8; i++)
        v[i] = _mm256_set1_epi32((int)tam_load_uint(table, indices[i], 4));
    TAM_UNROLL
    for (size_t i = 0; i < 4; i++)
        v[i] = _mm256_blend_epi32(v[i], v[i + 4], 0xf0);
    return _mm256_blend_epi32(_mm256_blend_epi32(v[0], v[2], 0xcc),
                              _mm256_blend_epi32(v[1], v[3], 0xcc), 0xaa);
}

#endif
