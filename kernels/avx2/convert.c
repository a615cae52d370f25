#include "kernels/avx2/vector.h"

#include "kernels/generic/convert.h"

static TAM_INLINE vec load_float16(const uint8_t *at)
{
    return _mm256_castps_si256(_mm256_cvtph_ps(_mm_loadu_si128((const void *)at)));
}

static TAM_INLINE vec load_float64(const uint8_t *at)
{
    const __m128 low = _mm256_cvtpd_ps(_mm256_castsi256_pd(vec_load(at)));
    const __m128 high = _mm256_cvtpd_ps(_mm256_castsi256_pd(vec_load(at + VEC_BYTES)));

    return _mm256_castps_si256(_mm256_set_m128(high, low));
}

void tam_convert_avx2(struct tamis_kernels *kernels)
{
    install_convert(kernels);
}
