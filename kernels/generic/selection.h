/* Byte masks, and range tests on lists of rows. Include after the tier's compress.h and lanes.h. */
#ifndef TAMIS_KERNELS_GENERIC_SELECTION_H
#define TAMIS_KERNELS_GENERIC_SELECTION_H

#include "kernels/generic/bounds.h"
#include "kernels/slots/selection.h"

static void from_bytes(uint64_t *mask, const uint8_t *bytes, size_t n)
{
    struct tam_padded padded;

    for (size_t row = 0; row < n; row += 64) {
        const uint8_t *at = chunk_values(&padded, bytes + row, n - row, 1);
        vmask zeros[VEC_GROUPS];

        TAM_UNROLL
        for (size_t g = 0; g < VEC_GROUPS; g++)
            zeros[g] = vec_equal(vec_load(at + g * VEC_BYTES), vec_splat(0, 1), 1);
        mask[row / 64] = ~vmask_word(zeros);
    }
}

static TAM_INLINE void word_to_bytes(uint8_t *bytes, uint64_t word)
{
    TAM_UNROLL
    for (size_t g = 0; g < VEC_GROUPS; g++)
        vec_store(bytes + g * VEC_BYTES,
                  vec_select(vmask_load(&word, g, 1), vec_splat(1, 1), vec_splat(0, 1), 1));
}

static void to_bytes(uint8_t *bytes, const uint64_t *mask, size_t n)
{
    uint8_t last[64];

    for (size_t w = 0; w < n / 64; w++)
        word_to_bytes(bytes + 64 * w, mask[w]);
    if (n % 64) {
        word_to_bytes(last, mask[n / 64]);
        memcpy(bytes + n / 64 * 64, last, n % 64);
    }
}

/* A bit for each of VEC_ROWS listed rows whose value is outside the bounds. */
static TAM_INLINE uint32_t listed_outside(const uint8_t *rows, const void *values,
                                          const struct bounds *bounds, enum shape shape,
                                          size_t width)
{
    uint32_t bits = 0;

    TAM_UNROLL
    for (size_t first = 0; first < VEC_ROWS; first += VEC_BYTES / width) {
        const vec x = vec_fetch(values, rows + 4 * first, width);

        bits |= vmask_bits(lanes_outside(x, bounds, shape, width), width) << first;
    }
    return bits;
}

/* For at least VEC_ROWS rows. The last step overlaps the one before, so no row is left over. */
static TAM_INLINE size_t listed_steps(uint32_t *out, const uint8_t *rows, size_t count,
                                      const void *values, const struct tam_range *range,
                                      enum shape shape, size_t width)
{
    const struct bounds bounds = make_bounds(range, shape, width);
    const uint32_t flip = range->negate ? 0 : (uint32_t)tam_low_bits(VEC_ROWS);
    const uint8_t *const last = rows + 4 * (count - VEC_ROWS);
    size_t kept = 0;

    for (; rows < last; rows += VEC_BYTES) {
        const uint32_t bits = listed_outside(rows, values, &bounds, shape, width) ^ flip;

        compress_step((uint8_t *)(out + kept), rows, bits, 4);
        kept += step_popcount(bits);
    }

    const size_t repeated = (size_t)(rows - last) / 4;
    const uint32_t bits =
        (listed_outside(last, values, &bounds, shape, width) ^ flip) >> repeated << repeated;

    compress_step((uint8_t *)(out + kept), last, bits, 4);
    return kept + step_popcount(bits);
}

static TAM_INLINE size_t listed_range(uint32_t *out, const void *rows, size_t count,
                                      const uint8_t *values, const struct tam_range *range,
                                      enum tam_order order, size_t width)
{
    struct tam_range bits;
    size_t kept = 0;

    if (count >= VEC_ROWS && order != TAM_FLOAT)
        return listed_steps(out, rows, count, values, range, NARROW, width);
    if (count >= VEC_ROWS)
        return range_of_bits(range, width, &bits) == NARROW
                   ? listed_steps(out, rows, count, values, &bits, NARROW, width)
                   : listed_steps(out, rows, count, values, &bits, AROUND_ZERO, width);
    for (size_t i = 0; i < count; i++) {
        const size_t row = tam_load_uint(rows, i, 4);

        out[kept] = (uint32_t)row;
        kept += tam_in_range(values + row * width, range, order, width) != range->negate;
    }
    return kept;
}

#include "kernels/generic/selection_slots.h"

#endif
