/* Range tests. Include after the tier's lanes.h. */
#ifndef TAMIS_KERNELS_GENERIC_RANGE_H
#define TAMIS_KERNELS_GENERIC_RANGE_H

#include "kernels/generic/bounds.h"
#include "kernels/member.h"
#include "kernels/slots/range.h"

static TAM_INLINE vmask outside(const uint8_t *at, const struct bounds *bounds, enum shape shape,
                                size_t width)
{
    if (shape == WIDE) {
        const struct wide x = wide_load(at, width);

        return vmask_or(wide_greater(&bounds->lo, &x, width), wide_greater(&x, &bounds->hi, width),
                        8);
    }

    return lanes_outside(vec_load(at), bounds, shape, width);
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

/* The bound among the integers of 64 bits that is nearest to a wide one. */
static TAM_INLINE uint64_t clamped(const struct tam_value *bound, size_t width)
{
    return tam_fits_64(bound, width) ? bound->words[0]
                                     : INT64_MAX + (bound->words[width / 8 - 1] >> 63);
}

/* Few decimals need more than 64 bits, but only a look at each shows it: no reader checks their
 * precision. False if a value of the word does. */
static TAM_INLINE bool outside_short_word(uint64_t *out, const uint8_t *at,
                                          const struct bounds *bounds, size_t width)
{
    vmask groups[VEC_GROUPS], results[8];
    vec excess = vec_splat(0, 8);

    TAM_UNROLL
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        TAM_UNROLL
        for (size_t i = 0; i < 8; i++, at += VEC_BYTES / 8 * width) {
            const struct shortened x = load_shortened(at, width);

            excess = vec_in_register(vec_or(excess, x.excess));
            results[i] =
                vec_greater(vec_reorder(vec_add(x.low, bounds->a, 8)), bounds->b, TAM_SIGNED, 8);
        }
        groups[g] = vmask_narrow(results, 8);
    }
    *out = vmask_word(groups);
    return vec_is_zero(excess);
}

/* False if it met a value that is not SHORT. The words before that one keep their results. */
static TAM_INLINE bool range_rows(uint64_t *mask, const uint8_t *values, size_t n,
                                  const struct tam_range *range, enum shape shape, size_t width)
{
    const struct bounds bounds = make_bounds(range, shape, shape == SHORT ? 8 : width);
    const uint64_t flip = range->negate ? 0 : UINT64_MAX;
    struct tam_padded padded;

    for (size_t rows; n; n -= rows, values += rows * width, mask += rows / 64) {
        rows = tam_chunk_rows(n, TAM_STREAMS == 1 ? n : tam_stream_rows(width));
        if (rows < 64 && !*mask)
            break;

        const uint8_t *chunk = chunk_values(&padded, values, rows, width);
        const size_t words = tam_words(rows), part = tam_stream_words(words);

        for (size_t turn = 0; turn < part; turn++) {
            for (size_t w = turn; w < words; w += part) {
                const uint8_t *at = chunk + w * 64 * width;
                uint64_t word;

                if (!mask[w])
                    continue;
                if (width == 32)
                    prefetch_lines_after(at, 64 * width);
                if (shape != SHORT)
                    word = outside_word(at, &bounds, shape, width);
                else if (!outside_short_word(&word, at, &bounds, width))
                    return false;
                mask[w] &= word ^ flip;
            }
        }
    }
    return true;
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
    const struct tam_range narrow = {
        {{clamped(&range->lo, 16)}}, {{clamped(&range->hi, 16)}}, range->negate};
    const bool may_lie_beyond =
        narrow.lo.words[0] == INT64_MAX || narrow.hi.words[0] == tam_sign_bit(8);

    /* To test a word twice does no harm. */
    if (may_lie_beyond || !range_rows(mask, values, n, &narrow, SHORT, 16))
        range_rows(mask, values, n, range, WIDE, 16);
}

static TAM_NOINLINE void range_256(uint64_t *mask, const void *values, size_t n,
                                   const struct tam_range *range)
{
    range_rows(mask, values, n, range, WIDE, 32);
}

static TAM_INLINE void range_floats(uint64_t *mask, const void *values, size_t n,
                                    const struct tam_range *range, size_t width)
{
    struct tam_range bits;

    if (range_of_bits(range, width, &bits) == AROUND_ZERO)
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

static void install_range(struct tam_range_slots *slots)
{
    slots->integers[TAM_W8] = range_8;
    slots->integers[TAM_W16] = range_16;
    slots->integers[TAM_W32] = range_32;
    slots->integers[TAM_W64] = range_64;
    slots->integers[TAM_W128] = range_128;
    if (VEC_NATIVE) /* emulated, scalar is faster */
        slots->integers[TAM_W256] = range_256;
    slots->floats[TAM_W16] = range_f16;
    slots->floats[TAM_W32] = range_f32;
    slots->floats[TAM_W64] = range_f64;
}

#endif
