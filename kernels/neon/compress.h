/* kernels/generic/compress.h in NEON: shuffles from a table. */
#ifndef TAMIS_KERNELS_NEON_COMPRESS_H
#define TAMIS_KERNELS_NEON_COMPRESS_H

#include "kernels/neon/vector.h"

#include "kernels/generic/compress.h"
#include "kernels/positions.h"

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
    } else {
        const vec halves =
            vec_from_words(tam_positions[width == 2 ? bits : tam_doubled_bits[bits]], 0);
        const vec low = vec_add(halves, halves, 1);

        vec_store(out,
                  vqtbl1q_u8(vec_load(values), vzip1q_u8(low, vec_add(low, vec_splat(1, 1), 1))));
    }
}

/* A table, as counting in a vector register takes a round trip there. */
static TAM_INLINE size_t step_popcount(uint64_t bits)
{
    return tam_bit_counts[bits];
}

static TAM_INLINE void store_positions(uint32_t *out, uint64_t word, uint32_t base)
{
    const vec low = vec_from_words(0xffffff01ffffff00, 0xffffff03ffffff02);
    const vec high = vec_from_words(0xffffff05ffffff04, 0xffffff07ffffff06);
    vec first = vec_splat(base, 4);

    TAM_UNROLL
    for (size_t i = 0; i < 8; i++, word >>= 8) {
        const vec rows = vec_from_words(tam_positions[word & 0xff], 0);

        vec_store(out, vec_add(first, vqtbl1q_u8(rows, low), 4));
        vec_store(out + 4, vec_add(first, vqtbl1q_u8(rows, high), 4));
        out += step_popcount(word & 0xff);
        first = vec_add(first, vec_splat(8, 4), 4);
    }
}

static TAM_INLINE vec vec_prefix_sums(vec v, size_t width)
{
    const vec zero = vec_splat(0, 1);

    if (width == 4)
        v = vec_add(v, vextq_u8(zero, v, 12), 4);
    return vec_add(v, vextq_u8(zero, v, 8), width);
}

static TAM_INLINE vec vec_last(vec v, size_t width)
{
    return width == 4 ? BYTES(u32, vdupq_laneq_u32(AS(u32, v), 3)) : vec_odd(v, v);
}

#endif
