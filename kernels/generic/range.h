/* Range tests. Include after the tier's lanes.h. */
#ifndef TAMIS_KERNELS_GENERIC_RANGE_H
#define TAMIS_KERNELS_GENERIC_RANGE_H

#include "kernels/member.h"

enum shape {
    NARROW,      /* integers of up to 8 bytes */
    WIDE,        /* integers of 16 or 32 bytes */
    AROUND_ZERO, /* floats, from a negative bound to a positive one */
};

/* What a test keeps in registers. */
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

static TAM_INLINE vmask outside(const uint8_t *at, const struct bounds *bounds, enum shape shape,
                                size_t width)
{
    if (shape == WIDE) {
        const struct wide x = wide_load(at, width);

        return vmask_or(wide_greater(&bounds->lo, &x, width), wide_greater(&x, &bounds->hi, width),
                        8);
    }

    const vec x = vec_load(at);
    if (shape == NARROW)
        return vec_greater(vec_add(x, bounds->a, width), bounds->b, TAM_SIGNED, width);
    return vec_beyond(x, bounds->a, bounds->b, width);
}

static TAM_INLINE uint64_t outside_word(const uint8_t *at, const struct bounds *bounds,
                                        enum shape shape, size_t width)
{
    const size_t lane = TAM_MIN(width, 8);
    vmask groups[VEC_GROUPS], results[8];

    TAM_UNROLL
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        TAM_UNROLL
        for (size_t i = 0; i < lane; i++, at += VEC_BYTES / lane * width)
            results[i] = outside(at, bounds, shape, width);
        groups[g] = vmask_narrow(results, lane);
    }
    return vmask_word(groups);
}

static TAM_INLINE void range_rows(uint64_t *mask, const uint8_t *values, size_t n,
                                  const struct tam_range *range, enum shape shape, size_t width)
{
    const struct bounds bounds = make_bounds(range, shape, width);
    const uint64_t flip = range->negate ? 0 : UINT64_MAX;
    struct tam_padded padded;

    for (size_t rows; n; n -= rows, values += rows * width) {
        rows = tam_chunk_rows(n, n);
        if (rows < 64 && !*mask)
            break;

        const uint8_t *at = tam_chunk_values(&padded, values, rows, width);
        const size_t words = tam_words(rows), half = shape == WIDE ? 0 : words / 2;
        uint64_t *const second = mask + words - half;

        /* Both halves in step, as the CPU fetches two streams from memory faster than one. */
        for (size_t w = 0; w < words - half; w++, at += 64 * width) {
            if (mask[w])
                mask[w] &= outside_word(at, &bounds, shape, width) ^ flip;
            if (w < half && second[w])
                second[w] &=
                    outside_word(at + (words - half) * 64 * width, &bounds, shape, width) ^ flip;
        }
        mask += words;
    }
}

/* The bound among the integers of 64 bits that is nearest to a wide one. */
static TAM_INLINE uint64_t clamped(const struct tam_value *bound, size_t width)
{
    return tam_fits_64(bound, width) ? bound->words[0]
                                     : INT64_MAX + (bound->words[width / 8 - 1] >> 63);
}

/* Few decimals need more than 64 bits, but only a look at each shows it: no reader checks their
 * precision. Tests the words before the first with such a value, and returns their rows. */
static TAM_INLINE size_t range_of_short(uint64_t *mask, const uint8_t *values, size_t n,
                                        const struct tam_range *range, size_t width)
{
    const struct tam_range narrow = {
        {{clamped(&range->lo, width)}}, {{clamped(&range->hi, width)}}, false};
    const struct bounds bounds = make_bounds(&narrow, NARROW, 8);
    const uint64_t flip = range->negate ? 0 : UINT64_MAX;
    size_t row = 0;

    /* The range may lie wholly beyond them. */
    if (narrow.lo.words[0] == INT64_MAX || narrow.hi.words[0] == tam_sign_bit(8))
        return 0;
    for (; row + 64 <= n; row += 64, mask++) {
        const uint8_t *at = values + row * width;
        vmask groups[VEC_GROUPS], exact[VEC_GROUPS], results[8];
        vec excess = vec_splat(0, 8);

        if (!*mask)
            continue;
        TAM_UNROLL
        for (size_t g = 0; g < VEC_GROUPS; g++) {
            TAM_UNROLL
            for (size_t i = 0; i < 8; i++, at += VEC_BYTES / 8 * width) {
                const struct shortened x = load_shortened(at, width);

                excess = vec_in_register(vec_or(excess, x.excess));
                results[i] =
                    vec_greater(vec_reorder(vec_add(x.low, bounds.a, 8)), bounds.b, TAM_SIGNED, 8);
            }
            groups[g] = vmask_narrow(results, 8);
        }
        TAM_UNROLL
        for (size_t g = 0; g < VEC_GROUPS; g++)
            exact[g] = vec_equal(excess, vec_splat(0, 1), 1);
        if (~vmask_word(exact))
            break;
        *mask &= vmask_word(groups) ^ flip;
    }
    return row;
}

static TAM_NOINLINE void range_8(uint64_t *mask, const void *values, size_t n,
                                 const struct tam_range *range)
{
    range_rows(mask, values, n, range, NARROW, 1);
}

static TAM_NOINLINE void range_16(uint64_t *mask, const void *values, size_t n,
                                  const struct tam_range *range)
{
    range_rows(mask, values, n, range, NARROW, 2);
}

static TAM_NOINLINE void range_32(uint64_t *mask, const void *values, size_t n,
                                  const struct tam_range *range)
{
    range_rows(mask, values, n, range, NARROW, 4);
}

static TAM_NOINLINE void range_64(uint64_t *mask, const void *values, size_t n,
                                  const struct tam_range *range)
{
    range_rows(mask, values, n, range, NARROW, 8);
}

static TAM_NOINLINE void range_128(uint64_t *mask, const void *values, size_t n,
                                   const struct tam_range *range)
{
    const size_t done = range_of_short(mask, values, n, range, 16);

    range_rows(mask + done / 64, (const uint8_t *)values + 16 * done, n - done, range, WIDE, 16);
}

static TAM_NOINLINE void range_256(uint64_t *mask, const void *values, size_t n,
                                   const struct tam_range *range)
{
    range_rows(mask, values, n, range, WIDE, 32);
}

/* Floats are tested by their bits, which no floating-point mode affects. Those of one sign are in
 * the order of their magnitudes, so a range on one side of zero is a range of integers. */
static TAM_INLINE void range_floats(uint64_t *mask, const void *values, size_t n,
                                    const struct tam_range *range, size_t width)
{
    const uint64_t sign = tam_sign_bit(width);
    uint64_t lo = range->lo.words[0], hi = range->hi.words[0];

    if (tam_float_rank(lo, width) == 0)
        lo = sign;
    if (tam_float_rank(hi, width) == 0)
        hi = 0;

    const struct tam_range bits = {{{hi & sign ? hi : lo}}, {{hi & sign ? lo : hi}}, range->negate};
    if ((lo ^ hi) & sign)
        range_rows(mask, values, n, &bits, AROUND_ZERO, width);
    else
        (width == 2 ? range_16 : width == 4 ? range_32 : range_64)(mask, values, n, &bits);
}

static void range_f16(uint64_t *mask, const void *values, size_t n, const struct tam_range *range)
{
    range_floats(mask, values, n, range, 2);
}

static void range_f32(uint64_t *mask, const void *values, size_t n, const struct tam_range *range)
{
    range_floats(mask, values, n, range, 4);
}

static void range_f64(uint64_t *mask, const void *values, size_t n, const struct tam_range *range)
{
    range_floats(mask, values, n, range, 8);
}

static void install_range(struct tamis_kernels *kernels)
{
    kernels->range[TAM_W8] = range_8;
    kernels->range[TAM_W16] = range_16;
    kernels->range[TAM_W32] = range_32;
    kernels->range[TAM_W64] = range_64;
    kernels->range[TAM_W128] = range_128;
    if (VEC_NATIVE) /* emulated, scalar is faster */
        kernels->range[TAM_W256] = range_256;
    kernels->range_float[TAM_W16] = range_f16;
    kernels->range_float[TAM_W32] = range_f32;
    kernels->range_float[TAM_W64] = range_f64;
}

#endif
