#include "kernels/neon/compress.h"

#include "kernels/generic/convert.h"
#include "kernels/generic/unsplit.h"

static TAM_INLINE vec vec_load_low(const uint8_t *at, size_t size)
{
    return size == 16 ? vec_load(at) : vec_from_words(tam_load_uint(at, 0, size), 0);
}

static TAM_INLINE void vec_store_low(uint8_t *at, vec v, size_t size)
{
    if (size == 16)
        vec_store(at, v);
    else
        tam_store_int(at, 0, size, vgetq_lane_s64(AS(s64, v), 0));
}

static TAM_INLINE struct vec_pair vec_zip(vec a, vec b, size_t width, size_t size)
{
    (void)size;
    if (width == 1)
        return (struct vec_pair){vzip1q_u8(a, b), vzip2q_u8(a, b)};
    if (width == 2)
        return (struct vec_pair){BYTES(u16, vzip1q_u16(AS(u16, a), AS(u16, b))),
                                 BYTES(u16, vzip2q_u16(AS(u16, a), AS(u16, b)))};
    return (struct vec_pair){BYTES(u32, vzip1q_u32(AS(u32, a), AS(u32, b))),
                             BYTES(u32, vzip2q_u32(AS(u32, a), AS(u32, b)))};
}

static TAM_INLINE vec floats_from_halves(vec v)
{
#ifndef TAM_PORTABLE
    return BYTES(f32, vcvt_f32_f16(vreinterpret_f16_u8(vget_low_u8(v))));
#else
    /* SIMDe would convert a lane at a time. This is widen_half() of the scalar tier. */
    const vec half = vec_zip(v, vec_splat(0, 2), 2, 8).low;
    const vec magnitude = vec_and(half, vec_splat(0x7fff, 4));
    const vec rebias = vec_splat((127 - 15) << 23, 4);
    const vmask normal = vec_greater(magnitude, vec_splat(0x3ff, 4), TAM_SIGNED, 4);
    const vmask special = vec_greater(magnitude, vec_splat(0x7bff, 4), TAM_SIGNED, 4);
    const vmask nan = vec_greater(magnitude, vec_splat(0x7c00, 4), TAM_SIGNED, 4);
    const vec small = BYTES(f32, vmulq_n_f32(vcvtq_f32_s32(AS(s32, magnitude)), 0x1p-24f));
    vec large = vec_add(vec_shift_left(magnitude, 13), rebias, 4);

    large = vec_add(large, vec_and(special, rebias), 4);
    large = vec_or(large, vec_and(nan, vec_splat(1 << 22, 4)));
    return vec_or(vec_select(normal, large, small, 4),
                  vec_shift_left(vec_xor(half, magnitude), 16));
#endif
}

static TAM_INLINE vec widen_bytes(vec v)
{
#ifdef SIMDE_X86_SSE4_1_NATIVE
    return (vec)_mm_cvtepi8_epi32((__m128i)v);
#else
    return BYTES(s32, vmovl_s16(vget_low_s16(vmovl_s8(vget_low_s8(AS(s8, v))))));
#endif
}

static TAM_INLINE vec floats_from_narrow(vec v, tamis_element from)
{
    if (from == TAMIS_ELEMENT_FLOAT16)
        return floats_from_halves(v);
    if (from == TAMIS_ELEMENT_BFLOAT16)
        return vec_zip(vec_splat(0, 2), v, 2, 8).low;
    return BYTES(f32, vcvtq_f32_s32(AS(s32, widen_bytes(v))));
}

static TAM_INLINE vec floats_from_doubles(struct vec_pair doubles, size_t count)
{
    (void)count;
#ifndef TAM_PORTABLE
    return BYTES(
        f32, vcombine_f32(vcvt_f32_f64(AS(f64, doubles.low)), vcvt_f32_f64(AS(f64, doubles.high))));
#else
    /* SIMDe 0.7.2 lacks that conversion. Compilers vectorize this. */
    double wide[4];
    float narrow[4];

    vec_store(wide, doubles.low);
    vec_store(wide + 2, doubles.high);
    for (size_t i = 0; i < 4; i++)
        narrow[i] = (float)wide[i];
    return vec_load(narrow);
#endif
}

static TAM_INLINE struct vec_pair doubles_from_floats(vec floats)
{
#ifndef TAM_PORTABLE
    return (struct vec_pair){BYTES(f64, vcvt_f64_f32(vget_low_f32(AS(f32, floats)))),
                             BYTES(f64, vcvt_f64_f32(vget_high_f32(AS(f32, floats))))};
#else
    /* GCC 12 crashes on what SIMDe makes of that. It vectorizes this. */
    float narrow[4];
    double wide[4];

    vec_store(narrow, floats);
    for (size_t i = 0; i < 4; i++)
        wide[i] = narrow[i];
    return (struct vec_pair){vec_load(wide), vec_load(wide + 2)};
#endif
}

void TAM_NEON(tam_convert)(struct tam_convert_slots *slots)
{
    const struct tam_convert_slots scalar = *slots;

    install_decode(slots);
    if (!VEC_NATIVE) /* emulated, scalar is faster */
        slots->decode[TAMIS_ELEMENT_FLOAT64][TAMIS_ELEMENT_INT8] =
            scalar.decode[TAMIS_ELEMENT_FLOAT64][TAMIS_ELEMENT_INT8];
    install_unsplit(slots);
}
