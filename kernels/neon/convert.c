#include "kernels/neon/vector.h"

#include "kernels/generic/convert.h"

static TAM_INLINE vec load_float16(const uint8_t *at)
{
#ifndef TAM_PORTABLE
    return BYTES(f32, vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(at))));
#else
    /* SIMDe would convert a lane at a time. This is widen_half() of the scalar tier. */
    const vec half =
        BYTES(u16, vzip1q_u16(AS(u16, vec_from_words(tam_load_uint(at, 0, 8), 0)), vdupq_n_u16(0)));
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

static TAM_INLINE vec load_float64(const uint8_t *at)
{
    return BYTES(f32, vcombine_f32(vcvt_f32_f64(AS(f64, vec_load(at))),
                                   vcvt_f32_f64(AS(f64, vec_load(at + VEC_BYTES)))));
}

void TAM_NEON(tam_convert)(struct tamis_kernels *kernels)
{
    install_convert(kernels);
}
