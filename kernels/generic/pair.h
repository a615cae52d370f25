/* Column against column, and the conversion that gives two columns one type. Include after the
 * tier's lanes.h. */
#ifndef TAMIS_KERNELS_GENERIC_PAIR_H
#define TAMIS_KERNELS_GENERIC_PAIR_H

#include "kernels/slots/pair.h"

/* tam_float_rank(), but `nan` for a NaN. */
static TAM_INLINE vec float_ranks(vec x, vec nan, size_t width)
{
    const vec sign = vec_splat(tam_sign_bit(width), width), magnitude = vec_and_not(x, sign);
    const vmask is_nan =
        vec_greater(magnitude, vec_splat(tam_infinity_bits(width), width), TAM_SIGNED, width);
    const vmask is_negative = vec_greater(vec_splat(0, width), x, TAM_SIGNED, width);

    return vec_select(is_nan, nan, vec_select(is_negative, vec_sub(sign, x, width), x, width),
                      width);
}

static TAM_INLINE vmask holds(const uint8_t *a, const uint8_t *b, const vec *nans, bool equal,
                              enum tam_order order, size_t width)
{
    if (width > 8) {
        const struct wide x = wide_load(a, width), y = wide_load(b, width);
        vmask same = vec_equal(x.limbs[0], y.limbs[0], 8);

        TAM_UNROLL
        for (size_t i = 1; i < width / 8; i++)
            same = vmask_and(same, vec_equal(x.limbs[i], y.limbs[i], 8), 8);
        return equal ? same : wide_greater(&x, &y, width);
    }

    vec x = vec_load(a), y = vec_load(b);

    if (order == TAM_FLOAT) {
        x = float_ranks(vec_in_register(x), nans[0], width);
        y = float_ranks(vec_in_register(y), nans[1], width);
    }
    return equal ? vec_equal(x, y, width)
                 : vec_greater(x, y, order == TAM_UNSIGNED ? order : TAM_SIGNED, width);
}

static TAM_INLINE uint64_t pair_word(const uint8_t *a, const uint8_t *b, const vec *nans,
                                     bool equal, enum tam_order order, size_t width)
{
    const size_t lane = TAM_MIN(width, 8), step = VEC_BYTES / lane * width;
    vmask groups[VEC_GROUPS], results[8];

    MAY_UNROLL_IF_NATIVE
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        TAM_UNROLL
        for (size_t i = 0; i < lane; i++, a += step, b += step)
            results[i] = holds(a, b, nans, equal, order, width);
        groups[g] = vmask_narrow(results, lane);
    }
    return vmask_word(groups);
}

static TAM_INLINE void pair_words(uint64_t *mask, const uint8_t *a, const uint8_t *b, size_t n,
                                  struct tam_pairing how, bool equal, enum tam_order order,
                                  size_t width)
{
    const size_t lane = TAM_MIN(width, 8);
    const vec nans[] = {vec_splat(tam_sign_bit(lane) - !how.nan_is_least[0], lane),
                        vec_splat(tam_sign_bit(lane) - !how.nan_is_least[1], lane)};
    const uint64_t flip = how.negate ? UINT64_MAX : 0;
    struct tam_padded padded[2];

    for (size_t row = 0; row < n; row += 64, mask++) {
        if (!*mask)
            continue;

        const uint8_t *x = chunk_values(&padded[0], a + row * width, n - row, width);
        const uint8_t *y = chunk_values(&padded[1], b + row * width, n - row, width);

        *mask &= flip ^ pair_word(x, y, nans, equal, order, width);
    }
}

/* Two loops: with one, the compiler loads a whole word before it branches, and spills it. */
static TAM_INLINE void pair_rows(uint64_t *mask, const uint8_t *a, const uint8_t *b, size_t n,
                                 struct tam_pairing how, enum tam_order order, size_t width)
{
    if (how.equal)
        pair_words(mask, a, b, n, how, true, order, width);
    else
        pair_words(mask, a, b, n, how, false, order, width);
}

/* Converts 64 rows, and returns those that are beyond `most`. */
static TAM_INLINE uint64_t int64_word(int64_t *out, const uint8_t *at, uint64_t factor,
                                      uint64_t most, enum tam_order order, size_t width)
{
    const uint64_t below = order == TAM_SIGNED ? most : 0;
    vmask groups[VEC_GROUPS], results[8];

    MAY_UNROLL_IF_NATIVE
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        TAM_UNROLL
        for (size_t i = 0; i < 8; i++, at += VEC_BYTES / 8 * width, out += VEC_BYTES / 8) {
            const vec x = width > 8    ? load_short_sums(at, 0, tam_sign_bit(8), width)
                          : width == 8 ? vec_load(at)
                                       : vec_load_widened(at, order, width, 8);

            vec_store(out, (vec)((lanes_64)x * factor));
            results[i] = vec_greater(vec_add(x, vec_splat(below ^ tam_sign_bit(8), 8), 8),
                                     vec_splat((most + below) ^ tam_sign_bit(8), 8), TAM_SIGNED, 8);
        }
        groups[g] = vmask_narrow(results, 8);
    }
    return vmask_word(groups);
}

static TAM_INLINE void int64_rows(uint64_t *mask, int64_t *out, const uint8_t *values, size_t n,
                                  int64_t factor, enum tam_order order, size_t width)
{
    const uint64_t most = (uint64_t)(INT64_MAX / factor);
    struct tam_padded padded;

    for (size_t row = 0; row < n; row += 64, mask++) {
        if (!*mask)
            continue;

        const uint8_t *at = chunk_values(&padded, values + row * width, n - row, width);

        if (width > 8)
            prefetch_lines_after(at, 64 * width);
        if (factor != 1)
            *mask &= ~int64_word(out + row, at, (uint64_t)factor, most, order, width);
        else if (width >= 8)
            *mask &= ~int64_word(out + row, at, 1, INT64_MAX, order, width);
        else
            int64_word(out + row, at, 1, INT64_MAX, order, width); /* all fit */
    }
}

#include "kernels/generic/pair_slots.h"

#endif
