#include "kernels/avx2/lanes.h"

#include "kernels/generic/strings.h"

static TAM_INLINE vec vec_zip_low(vec a, vec b, size_t width)
{
    return width == 4 ? _mm256_unpacklo_epi32(a, b) : _mm256_unpacklo_epi64(a, b);
}

static TAM_INLINE vec vec_zip_high(vec a, vec b, size_t width)
{
    return width == 4 ? _mm256_unpackhi_epi32(a, b) : _mm256_unpackhi_epi64(a, b);
}

static TAM_INLINE bool vmask_any(vmask m)
{
    return _mm256_movemask_epi8(m);
}

static TAM_INLINE vec vec_keep_bytes(vmask keep, vec v)
{
    return vec_and(keep, v);
}

void tam_strings_avx2(struct tam_strings_slots *slots)
{
    install_strings(slots);
}
