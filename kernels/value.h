/* Comparing values by their bits, so that the floating-point environment never matters. */
#ifndef TAMIS_KERNELS_VALUE_H
#define TAMIS_KERNELS_VALUE_H

#include "kernels/types.h"

/* For widths up to 8 bytes. */
static TAM_INLINE uint64_t tam_sign_bit(size_t width)
{
    return UINT64_C(1) << (8 * width - 1);
}

/* The bits of positive infinity in a float of 2, 4 or 8 bytes. */
static TAM_INLINE uint64_t tam_infinity_bits(size_t width)
{
    return width == 2 ? 0x7c00 : width == 4 ? 0x7f800000 : UINT64_C(0x7ff0000000000000);
}

static TAM_INLINE bool tam_bits_are_nan(uint64_t bits, size_t width)
{
    return (bits & (tam_sign_bit(width) - 1)) > tam_infinity_bits(width);
}

/* An integer that orders as the float does, with both zeros at 0 and NaNs past the infinities. */
static TAM_INLINE int64_t tam_float_rank(uint64_t bits, size_t width)
{
    const int64_t magnitude = (int64_t)(bits & (tam_sign_bit(width) - 1));

    return bits & tam_sign_bit(width) ? -magnitude : magnitude;
}

/* a < b, for values of any alignment. Among floats -0 is below 0. */
static TAM_INLINE bool tam_value_less(const void *a, const void *b, enum tam_order order,
                                      size_t width)
{
    const size_t top_width = TAM_MIN(width, 8), top = width / top_width - 1;
    const int64_t x = tam_load_int(a, top, top_width), y = tam_load_int(b, top, top_width);

    if (order == TAM_UNSIGNED)
        return (uint64_t)x < (uint64_t)y;
    if (order == TAM_FLOAT)
        return (x < 0 ? x ^ INT64_MAX : x) < (y < 0 ? y ^ INT64_MAX : y);

    bool less = false;
    for (size_t i = 0; i < top; i++) {
        const uint64_t p = tam_load_uint(a, i, 8), q = tam_load_uint(b, i, 8);

        less = (p < q) | ((p == q) & less);
    }
    return (x < y) | ((x == y) & less);
}

/* Whether lo <= value <= hi, as slots/range.h defines it. It ignores `negate`. */
static TAM_INLINE bool tam_in_range(const uint8_t *value, const struct tam_range *range,
                                    enum tam_order order, size_t width)
{
    if (width > 8)
        return !tam_value_less(value, &range->lo, order, width) &&
               !tam_value_less(&range->hi, value, order, width);

    const uint64_t x = tam_load_uint(value, 0, width);
    const uint64_t lo = range->lo.words[0], hi = range->hi.words[0];
    const uint64_t all = tam_low_bits(8 * width);

    if (order == TAM_FLOAT) {
        const bool from_lo = tam_float_rank(lo, width) <= tam_float_rank(x, width);
        const bool up_to_hi = tam_float_rank(x, width) <= tam_float_rank(hi, width);

        return from_lo & up_to_hi;
    }
    return ((x - lo) & all) <= ((hi - lo) & all);
}

/* Moves min or max out to the value, if it lies beyond them. */
static TAM_INLINE void tam_widen(struct tam_value *min, struct tam_value *max, const void *value,
                                 enum tam_order order, size_t width)
{
    if (tam_value_less(value, min, order, width))
        memcpy(min, value, width);
    if (tam_value_less(max, value, order, width))
        memcpy(max, value, width);
}

#endif
