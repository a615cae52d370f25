/* kernels/generic/lanes.h in NEON. */
#ifndef TAMIS_KERNELS_NEON_LANES_H
#define TAMIS_KERNELS_NEON_LANES_H

#include "kernels/neon/vector.h"

#include "kernels/generic/lanes.h"

/* Doubles the lanes of the low half, by pairing each with its sign or with zero. */
static TAM_INLINE vec widen_once(vec v, enum tam_order order, size_t width)
{
    const vec zero = vec_splat(0, 1);
    const vec top = order == TAM_SIGNED ? vec_greater(zero, v, TAM_SIGNED, width) : zero;

    if (width == 1)
        return vzip1q_u8(v, top);
    if (width == 2)
        return BYTES(u16, vzip1q_u16(AS(u16, v), AS(u16, top)));
    return BYTES(u32, vzip1q_u32(AS(u32, v), AS(u32, top)));
}

static TAM_INLINE vec vec_load_widened(const uint8_t *at, enum tam_order order, size_t from,
                                       size_t to)
{
    vec v = vec_from_words(tam_load_uint(at, 0, VEC_BYTES / to * from), 0);

    if (from == 1)
        v = widen_once(v, order, 1);
    if (from <= 2)
        v = widen_once(v, order, 2);
    return to == 8 ? widen_once(v, order, 4) : v;
}

static TAM_INLINE vec vec_lows(vec a, vec b, size_t width)
{
    if (width == 16)
        return vec_even(a, b);
    return BYTES(u32, vuzp1q_u32(AS(u32, a), AS(u32, b)));
}

static TAM_INLINE vec vec_highs(vec a, vec b, size_t width)
{
    if (width == 16)
        return vec_odd(a, b);
    return BYTES(u32, vuzp2q_u32(AS(u32, a), AS(u32, b)));
}

static TAM_INLINE vec vec_reorder(vec v)
{
    return v;
}

static TAM_INLINE vec vec_to_bytes(const vec *four)
{
    return narrow_four(four);
}

static TAM_INLINE vec vec_table(const void *bytes)
{
    return vec_load(bytes);
}

static TAM_INLINE vec vec_look_up(vec table, vec indices)
{
    return vqtbl1q_u8(table, indices);
}

static TAM_INLINE vec vec_look_up_two(vec a, vec b, vec indices)
{
#ifdef TAM_PORTABLE
    /* SIMDe's table of two is slow. An index past a table gives zero. */
    return vec_or(vqtbl1q_u8(a, indices), vqtbl1q_u8(b, vec_sub(indices, vec_splat(16, 1), 1)));
#else
    return vqtbl2q_u8((uint8x16x2_t){{a, b}}, indices);
#endif
}

#ifndef TAM_PORTABLE
#define VEC_HAS_IN_SMALL_BITSET
static TAM_INLINE vmask in_small_bitset(const vec halves[2], vec places)
{
    return vtstq_u8(
        vec_look_up_two(halves[0], halves[1], vshrq_n_u8(places, 3)),
        vec_look_up(vec_splat(0x8040201008040201, 8), vec_and(places, vec_splat(7, 1))));
}
#endif

static TAM_INLINE vec vec_pick(const uint32_t *eight, vec indices)
{
    const vec bytes = (vec)((lanes_32)indices * 0x04040404 + 0x03020100);

    return vec_look_up_two(vec_load(eight), vec_load(eight + 4), bytes);
}

static TAM_INLINE vec vec_fetch(const void *table, const uint32_t *indices)
{
    return (vec)(lanes_32){(uint32_t)tam_load_uint(table, indices[0], 4),
                           (uint32_t)tam_load_uint(table, indices[1], 4),
                           (uint32_t)tam_load_uint(table, indices[2], 4),
                           (uint32_t)tam_load_uint(table, indices[3], 4)};
}

#endif
