#include "kernels/avx512/lanes.h"
#include "kernels/string_row.h"

#ifdef __AVX512VBMI2__
/* This layer also has VBMI, whose byte permute picks from two whole vectors. So one load of 128
 * bytes holds the heads of 16 short strings. */
#define OWN_PICK_LIMBS
#define WINDOW_BYTES 64
static TAM_INLINE vec pick_limbs(const struct tam_strings *s, size_t row, size_t parts,
                                 vec *distances, enum tam_string_layout layout)
{
    const vec counting = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const vec lowest_bytes = _mm512_set4_epi32(0x0c0c0c0c, 0x08080808, 0x04040404, 0);
    const uint8_t *window = tam_string_start(s, row, layout);

    *distances =
        layout == TAM_FIXED_SIZE
            ? (vec)((lanes_32)counting * (uint32_t)s->width)
            : vec_sub(vec_load(s->rows + 4 * row), vec_splat(tam_load_uint(s->rows, row, 4), 4), 4);

    const vec places = vec_add(vec_look_up(*distances, lowest_bytes), vec_splat(0x03020100, 4), 1);

    return parts == 1 ? _mm512_permutexvar_epi8(places, vec_load(window))
                      : _mm512_permutex2var_epi8(vec_load(window), places,
                                                 vec_load(window + WINDOW_BYTES));
}
#endif

#include "kernels/generic/strings.h"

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

void TAM_AVX512(tam_strings)(struct tam_strings_slots *slots)
{
#ifdef __AVX512VBMI2__
    install_string_match(slots);
#else
    install_strings(slots);
#endif
}
