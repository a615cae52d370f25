/* kernels/generic/compress.h in NEON: shuffles from a table. */
#ifndef TAMIS_KERNELS_NEON_COMPRESS_H
#define TAMIS_KERNELS_NEON_COMPRESS_H

#include "kernels/neon/vector.h"

#include "kernels/generic/compress.h"
#include "kernels/positions.h"

/* For each four bits, the bytes of the 32-bit lanes that they select. */
#define LANE(i) (0x03020100 + 0x04040404 * (i))
static _Alignas(16) const uint32_t selected_lanes[16][4] = {
    {LANE(0)},
    {LANE(0)},
    {LANE(1)},
    {LANE(0), LANE(1)},
    {LANE(2)},
    {LANE(0), LANE(2)},
    {LANE(1), LANE(2)},
    {LANE(0), LANE(1), LANE(2)},
    {LANE(3)},
    {LANE(0), LANE(3)},
    {LANE(1), LANE(3)},
    {LANE(0), LANE(1), LANE(3)},
    {LANE(2), LANE(3)},
    {LANE(0), LANE(2), LANE(3)},
    {LANE(1), LANE(2), LANE(3)},
    {LANE(0), LANE(1), LANE(2), LANE(3)},
};
#undef LANE

static TAM_INLINE size_t compress_rows(size_t width)
{
    return width <= 2 ? 8 : width == 4 ? 4 : 0;
}

static TAM_INLINE void compress_step(uint8_t *out, const uint8_t *values, uint64_t bits,
                                     size_t width)
{
    if (width == 1) {
        const vec v = vec_from_words(tam_load_uint(values, 0, 8), 0);

        vst1_u8(out, vget_low_u8(vqtbl1q_u8(v, vec_from_words(tam_positions[bits], 0))));
    } else if (width == 2) {
        const vec rows = vec_from_words(tam_positions[bits], 0);
        const vec low = vec_add(rows, rows, 1);

        vec_store(out,
                  vqtbl1q_u8(vec_load(values), vzip1q_u8(low, vec_add(low, vec_splat(1, 1), 1))));
    } else {
        vec_store(out, vqtbl1q_u8(vec_load(values), vec_load(selected_lanes[bits])));
    }
}

/* A table, as counting in a vector register takes a round trip there. */
static TAM_INLINE size_t step_popcount(uint64_t bits)
{
    return tam_bit_counts[bits];
}

/* Writes base + first + each of the eight bytes of `positions`. */
static TAM_INLINE void store_eight(uint32_t *out, uint64_t positions, uint32_t base, uint8_t first)
{
#ifdef TAM_PORTABLE
    /* SIMDe's widening adds are slow. */
    const vec low = vec_from_words(0xffffff01ffffff00, 0xffffff03ffffff02);
    const vec high = vec_from_words(0xffffff05ffffff04, 0xffffff07ffffff06);
    const vec rows = vec_from_words(positions, 0);
    const vec start = vec_add(vec_splat(base, 4), vec_splat(first, 4), 4);

    vec_store(out, vec_add(start, vqtbl1q_u8(rows, low), 4));
    vec_store(out + 4, vec_add(start, vqtbl1q_u8(rows, high), 4));
#else
    const uint16x8_t rows = vaddl_u8(vcreate_u8(positions), vdup_n_u8(first));

    vec_store(out, BYTES(u32, vaddw_u16(vdupq_n_u32(base), vget_low_u16(rows))));
    vec_store(out + 4, BYTES(u32, vaddw_high_u16(vdupq_n_u32(base), rows)));
#endif
}

static TAM_INLINE void store_positions(uint32_t *out, uint64_t word, uint32_t base)
{
    TAM_UNROLL
    for (uint8_t first = 0; first < 64; first += 8, word >>= 8) {
        store_eight(out, tam_positions[word & 0xff], base, first);
        out += step_popcount(word & 0xff);
    }
}

static TAM_INLINE vec vec_prefix_sums(vec v, size_t width)
{
    const vec zero = vec_splat(0, 1);

#ifdef TAM_PORTABLE
    /* The vextq_u8() of SIMDe 0.7.2 does not compile with GCC 12. */
    if (width == 4)
        v = vec_add(v, vqtbl1q_u8(v, vec_from_words(0x03020100ffffffff, 0x0b0a090807060504)), 4);
    return vec_add(v, vec_even(zero, v), width);
#else
    if (width == 4)
        v = vec_add(v, vextq_u8(zero, v, 12), 4);
    return vec_add(v, vextq_u8(zero, v, 8), width);
#endif
}

static TAM_INLINE vec vec_last(vec v, size_t width)
{
    return width == 4 ? BYTES(u32, vdupq_laneq_u32(AS(u32, v), 3)) : vec_odd(v, v);
}

#endif
