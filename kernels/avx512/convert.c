#include "kernels/avx512/compress.h"

#include "kernels/avx2/low.h"
#include "kernels/generic/convert.h"
#include "kernels/generic/unsplit.h"

static TAM_INLINE vec vec_load_low(const uint8_t *at, size_t size)
{
    if (size == 32)
        return _mm512_castsi256_si512(_mm256_loadu_si256((const void *)at));
    return size == 64 ? vec_load(at) : _mm512_castsi128_si512(load_low_128(at, size));
}

static TAM_INLINE void vec_store_low(uint8_t *at, vec v, size_t size)
{
    if (size == 64)
        vec_store(at, v);
    else if (size == 32)
        _mm256_storeu_si256((void *)at, _mm512_castsi512_si256(v));
    else
        store_low_128(at, _mm512_castsi512_si128(v), size);
}

static TAM_INLINE struct vec_pair vec_zip(vec a, vec b, size_t width, size_t size)
{
    const vec low = width == 1   ? _mm512_unpacklo_epi8(a, b)
                    : width == 2 ? _mm512_unpacklo_epi16(a, b)
                                 : _mm512_unpacklo_epi32(a, b);
    const vec high = width == 1   ? _mm512_unpackhi_epi8(a, b)
                     : width == 2 ? _mm512_unpackhi_epi16(a, b)
                                  : _mm512_unpackhi_epi32(a, b);

    if (size <= 8)
        return (struct vec_pair){low, low};
    return (struct vec_pair){
        _mm512_permutex2var_epi64(low, _mm512_set_epi64(11, 10, 3, 2, 9, 8, 1, 0), high),
        _mm512_permutex2var_epi64(low, _mm512_set_epi64(15, 14, 7, 6, 13, 12, 5, 4), high)};
}

static TAM_INLINE vec floats_from_narrow(vec v, tamis_element from)
{
    if (from == TAMIS_ELEMENT_BFLOAT16)
        return _mm512_slli_epi32(_mm512_cvtepu16_epi32(_mm512_castsi512_si256(v)), 16);
    if (from == TAMIS_ELEMENT_FLOAT16)
        return _mm512_castps_si512(_mm512_cvtph_ps(_mm512_castsi512_si256(v)));
    return _mm512_castps_si512(_mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(_mm512_castsi512_si128(v))));
}

static TAM_INLINE vec floats_from_doubles(struct vec_pair doubles, size_t count)
{
    const __m512 low = _mm512_castps256_ps512(_mm512_cvtpd_ps(_mm512_castsi512_pd(doubles.low)));
    const __m256 high = _mm512_cvtpd_ps(_mm512_castsi512_pd(doubles.high));

    return _mm512_castps_si512(count <= 8 ? low : _mm512_insertf32x8(low, high, 1));
}

static TAM_INLINE struct vec_pair doubles_from_floats(vec floats)
{
    const __m256 low = _mm256_castsi256_ps(_mm512_castsi512_si256(floats));
    const __m256 high = _mm256_castsi256_ps(_mm512_extracti64x4_epi64(floats, 1));

    return (struct vec_pair){_mm512_castpd_si512(_mm512_cvtps_pd(low)),
                             _mm512_castpd_si512(_mm512_cvtps_pd(high))};
}

void tam_convert_avx512(struct tam_convert_slots *slots)
{
    install_decode(slots);
    install_unsplit(slots);
}
