#include "kernels/avx2/compress.h"

#include "kernels/avx2/low.h"
#include "kernels/generic/convert.h"
#include "kernels/generic/unsplit.h"

static TAM_INLINE vec vec_load_low(const uint8_t *at, size_t size)
{
    return size == 32 ? vec_load(at) : _mm256_castsi128_si256(load_low_128(at, size));
}

static TAM_INLINE void vec_store_low(uint8_t *at, vec v, size_t size)
{
    if (size == 32)
        vec_store(at, v);
    else
        store_low_128(at, _mm256_castsi256_si128(v), size);
}

static TAM_INLINE struct vec_pair vec_zip(vec a, vec b, size_t width, size_t size)
{
    const vec low = width == 1   ? _mm256_unpacklo_epi8(a, b)
                    : width == 2 ? _mm256_unpacklo_epi16(a, b)
                                 : _mm256_unpacklo_epi32(a, b);
    const vec high = width == 1   ? _mm256_unpackhi_epi8(a, b)
                     : width == 2 ? _mm256_unpackhi_epi16(a, b)
                                  : _mm256_unpackhi_epi32(a, b);

    if (size <= 8)
        return (struct vec_pair){low, low};
    return (struct vec_pair){_mm256_inserti128_si256(low, _mm256_castsi256_si128(high), 1),
                             _mm256_permute2x128_si256(low, high, 0x31)};
}

static TAM_INLINE vec floats_from_narrow(vec v, tamis_element from)
{
    const __m128i low = _mm256_castsi256_si128(v);

    if (from == TAMIS_ELEMENT_BFLOAT16)
        return _mm256_slli_epi32(_mm256_cvtepu16_epi32(low), 16);
    return _mm256_castps_si256(from == TAMIS_ELEMENT_FLOAT16
                                   ? _mm256_cvtph_ps(low)
                                   : _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(low)));
}

static TAM_INLINE vec floats_from_doubles(struct vec_pair doubles, size_t count)
{
    const __m128 low = _mm256_cvtpd_ps(_mm256_castsi256_pd(doubles.low));
    const __m128 high = _mm256_cvtpd_ps(_mm256_castsi256_pd(doubles.high));

    return _mm256_castps_si256(count <= 4 ? _mm256_castps128_ps256(low)
                                          : _mm256_set_m128(high, low));
}

static TAM_INLINE struct vec_pair doubles_from_floats(vec floats)
{
    const __m256 x = _mm256_castsi256_ps(floats);

    return (struct vec_pair){_mm256_castpd_si256(_mm256_cvtps_pd(_mm256_castps256_ps128(x))),
                             _mm256_castpd_si256(_mm256_cvtps_pd(_mm256_extractf128_ps(x, 1)))};
}

void tam_convert_avx2(struct tam_convert_slots *slots)
{
    install_decode(slots);
    install_unsplit(slots);
}
