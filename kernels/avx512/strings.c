#include "kernels/avx512/lanes.h"

#include "kernels/generic/strings.h"

static TAM_INLINE vec vec_load_blocks(const uint8_t *const at[VEC_BLOCKS])
{
    vec v = _mm512_castsi128_si512(_mm_loadu_si128((const void *)at[0]));

    v = _mm512_inserti32x4(v, _mm_loadu_si128((const void *)at[1]), 1);
    v = _mm512_inserti32x4(v, _mm_loadu_si128((const void *)at[2]), 2);
    return _mm512_inserti32x4(v, _mm_loadu_si128((const void *)at[3]), 3);
}

static TAM_INLINE vec vec_zip_low(vec a, vec b, size_t width)
{
    return width == 4 ? _mm512_unpacklo_epi32(a, b) : _mm512_unpacklo_epi64(a, b);
}

static TAM_INLINE vec vec_zip_high(vec a, vec b, size_t width)
{
    return width == 4 ? _mm512_unpackhi_epi32(a, b) : _mm512_unpackhi_epi64(a, b);
}

static TAM_INLINE bool vmask_any(vmask m)
{
    return m;
}

static TAM_INLINE vec vec_keep_bytes(vmask keep, vec v)
{
    return _mm512_maskz_mov_epi8(keep, v);
}

void tam_strings_avx512(struct tam_strings_slots *slots)
{
    install_strings(slots);
}
