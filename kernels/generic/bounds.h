/* The bounds of a range in registers, and the test of one vector against them. Include after the
 * tier's vector.h. */
#ifndef TAMIS_KERNELS_GENERIC_BOUNDS_H
#define TAMIS_KERNELS_GENERIC_BOUNDS_H

enum shape {
    NARROW,      /* integers of up to 8 bytes */
    WIDE,        /* integers of 16 or 32 bytes */
    SHORT,       /* those, while they fit 8 bytes */
    AROUND_ZERO, /* floats, from a negative bound to a positive one */
};

struct bounds {
    vec a, b;
    struct wide lo, hi;
};

static TAM_INLINE struct bounds make_bounds(const struct tam_range *range, enum shape shape,
                                            size_t width)
{
    const uint64_t lo = range->lo.words[0], hi = range->hi.words[0];

    if (shape == WIDE)
        return (struct bounds){.lo = wide_splat(&range->lo, width),
                               .hi = wide_splat(&range->hi, width)};
    if (shape == AROUND_ZERO)
        return (struct bounds){.a = vec_splat(lo, width), .b = vec_splat(hi, width)};
    /* x - lo > hi - lo with the sign bit flipped on both sides, as AVX2 compares signed only. */
    return (struct bounds){.a = vec_splat(-lo ^ tam_sign_bit(width), width),
                           .b = vec_splat((hi - lo) ^ tam_sign_bit(width), width)};
}

/* For the shapes NARROW and AROUND_ZERO. */
static TAM_INLINE vmask lanes_outside(vec x, const struct bounds *bounds, enum shape shape,
                                      size_t width)
{
    if (shape == NARROW)
        return vec_greater(vec_in_register(vec_add(x, bounds->a, width)), bounds->b, TAM_SIGNED,
                           width);
    return vec_beyond(vec_in_register(x), bounds->a, bounds->b, width);
}

/* Floats are tested by their bits, which no floating-point mode affects. Those of one sign are in
 * the order of their magnitudes, so a range on one side of zero is a range of integers. Sets *bits
 * to the bounds for the shape that it returns. */
static TAM_INLINE enum shape range_of_bits(const struct tam_range *range, size_t width,
                                           struct tam_range *bits)
{
    const uint64_t sign = tam_sign_bit(width);
    uint64_t lo = range->lo.words[0], hi = range->hi.words[0];

    if (tam_float_rank(lo, width) == 0)
        lo = sign;
    if (tam_float_rank(hi, width) == 0)
        hi = 0;
    *bits = (struct tam_range){{{hi & sign ? hi : lo}}, {{hi & sign ? lo : hi}}, range->negate};
    return (lo ^ hi) & sign ? AROUND_ZERO : NARROW;
}

#endif
