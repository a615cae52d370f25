#include "kernels/avx512/vector.h"

#include "kernels/generic/convert.h"

static TAM_INLINE vec load_float16(const uint8_t *at)
{
    return _mm512_castps_si512(_mm512_cvtph_ps(_mm256_loadu_si256((const void *)at)));
}

static TAM_INLINE vec load_float64(const uint8_t *at)
{
    const __m256 low = _mm512_cvtpd_ps(_mm512_loadu_pd(at));
    const __m256 high = _mm512_cvtpd_ps(_mm512_loadu_pd(at + VEC_BYTES));

    return _mm512_castps_si512(_mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1));
}

void tam_convert_avx512(struct tamis_kernels *kernels)
{
    install_convert(kernels);
}
