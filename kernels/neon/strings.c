#include "kernels/neon/lanes.h"

#include "kernels/generic/strings.h"

static TAM_INLINE vec vec_zip_low(vec a, vec b, size_t width)
{
    return width == 4 ? BYTES(u32, vzip1q_u32(AS(u32, a), AS(u32, b))) : vec_even(a, b);
}

static TAM_INLINE vec vec_zip_high(vec a, vec b, size_t width)
{
    return width == 4 ? BYTES(u32, vzip2q_u32(AS(u32, a), AS(u32, b))) : vec_odd(a, b);
}

static TAM_INLINE bool vmask_any(vmask m)
{
    return vgetq_lane_u64(AS(u64, vec_or(m, vec_odd(m, m))), 0);
}

static TAM_INLINE vec vec_keep_bytes(vmask keep, vec v)
{
    return vec_and(keep, v);
}

void TAM_NEON(tam_strings)(struct tam_strings_slots *slots)
{
    install_strings(slots);
}
