/* kernels/generic/lanes.h in NEON. */
#ifndef TAMIS_KERNELS_NEON_LANES_H
#define TAMIS_KERNELS_NEON_LANES_H

#include "kernels/neon/vector.h"

#include "kernels/generic/lanes.h"

#define VEC_FEW_PICKS 8
#define VEC_PICKS     (VEC_NATIVE ? 16 : 8)

static TAM_INLINE vec vec_load_blocks(const uint8_t *const at[VEC_BLOCKS])
{
    return vec_load(at[0]);
}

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

static TAM_INLINE vec vec_to_bytes(const vec *v, size_t width)
{
    return vmask_narrow(v, width); /* which keeps the low byte of each lane */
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

static TAM_INLINE vec vec_pick(const uint32_t *table, vec indices, size_t count)
{
    const vec bytes = (vec)((lanes_32)indices * 0x04040404 + 0x03020100);

#ifndef TAM_PORTABLE
    if (count == VEC_PICKS)
        return vqtbl4q_u8((uint8x16x4_t){{vec_load(table), vec_load(table + 4), vec_load(table + 8),
                                          vec_load(table + 12)}},
                          bytes);
#endif
    (void)count;
    return vec_look_up_two(vec_load(table), vec_load(table + 4), bytes);
}

static TAM_INLINE vec vec_fetch(const void *table, const void *indices, size_t width)
{
    uint64_t v[4];

    TAM_UNROLL
    for (size_t i = 0; i < VEC_BYTES / width; i++)
        v[i] = tam_load_uint(table, tam_load_uint(indices, i, 4), width);
    return width == 8
               ? vec_from_words(v[0], v[1])
               : (vec)(lanes_32){(uint32_t)v[0], (uint32_t)v[1], (uint32_t)v[2], (uint32_t)v[3]};
}

static TAM_INLINE vec vec_multiply_lows(vec a, vec b)
{
    return BYTES(s64, vmull_s32(vmovn_s64(AS(s64, a)), vmovn_s64(AS(s64, b))));
}

static TAM_INLINE vmask vec_has_bit(vec words, vec places)
{
    const lanes_32 at_sign = (lanes_32)words << (~(lanes_32)places & 31);

    return vec_greater(vec_splat(0, 4), (vec)at_sign, TAM_SIGNED, 4);
}

#ifndef TAM_PORTABLE
#define OWN_BYTE_SET
struct byte_set {
    uint8x16x2_t bits;
};

static TAM_INLINE struct byte_set load_byte_set(const uint64_t bits[4])
{
    return (struct byte_set){{{vec_load(bits), vec_load(bits + 2)}}};
}

static TAM_INLINE vmask in_byte_set(const struct byte_set *set, vec bytes)
{
    return vtstq_u8(vqtbl2q_u8(set->bits, vshrq_n_u8(bytes, 3)),
                    vec_look_up(vec_splat(0x8040201008040201, 8), vec_and(bytes, vec_splat(7, 1))));
}
#endif

#endif
