/* Tests of FastLanes blocks. One shift of a stripe yields neighbouring rows, so their results go
 * straight to their place in the mask. Include after the tier's lanes.h.
 *
 * Shifts move whole lanes of 64 bits. What strays from a narrower neighbour is masked off, or lands
 * where it does no harm. */
#ifndef TAMIS_KERNELS_GENERIC_FASTLANES_H
#define TAMIS_KERNELS_GENERIC_FASTLANES_H

#include "kernels/generic/bounds.h"
#include "kernels/generic/byte_set.h"
#include "kernels/slots/fastlanes.h"

enum alignment {
    AT_BOTTOM, /* of a lane, with zeros above */
    AT_TOP,    /* with junk below */
};

/* A block is tested an eighth at a time: 128 rows, or two words of the mask. Within an eighth, the
 * place of each row is a constant once the loops are unrolled. */
enum { EIGHTH = TAM_BLOCK_VALUES / 8 };

/* Loads `count` vectors of values that share a stripe, from the one at `index` of an eighth. */
static TAM_INLINE void load_values(vec *out, size_t count, const uint8_t *packed, size_t bits,
                                   size_t eighth, size_t index, enum alignment alignment,
                                   size_t width)
{
    const size_t word_bits = 8 * width, first_bit = (eighth + tam_block_step(index, width)) * bits;
    const size_t shift = first_bit % word_bits, end = shift + bits;
    const uint8_t *at =
        packed + first_bit / word_bits * TAM_STRIPE_BYTES + index * width % TAM_STRIPE_BYTES;
    const vec kept = vec_splat(tam_low_bits(bits), width);

    if (end <= word_bits) {
        TAM_UNROLL
        for (size_t i = 0; i < count; i++, at += VEC_BYTES)
            out[i] = alignment == AT_TOP ? vec_shift_left(vec_load(at), word_bits - end)
                                         : vec_and(vec_shift_right(vec_load(at), shift), kept);
        return;
    }

    /* The value's low bits end this stripe's word, and its high bits start the next one's. */
    const size_t down = alignment == AT_TOP ? end - word_bits : shift;
    const vec low = vec_splat((UINT64_C(1) << (word_bits - down)) - 1, width);
    const vec high = vec_and_not(alignment == AT_TOP ? vec_splat(UINT64_MAX, 8) : kept, low);

    TAM_UNROLL
    for (size_t i = 0; i < count; i++, at += VEC_BYTES)
        out[i] = vec_or(
            vec_and(vec_shift_right(vec_load(at), down), low),
            vec_and(vec_shift_left(vec_load(at + TAM_STRIPE_BYTES), word_bits - down), high));
}

/* Loads the VEC_BYTES values from `index` of an eighth, in `width` vectors. */
static TAM_INLINE void load_group(vec *out, const uint8_t *packed, size_t bits, size_t eighth,
                                  size_t index, enum alignment alignment, size_t width)
{
    const size_t count = TAM_MIN(width, TAM_STRIPE_BYTES / VEC_BYTES);

    TAM_UNROLL
    for (size_t i = 0; i < width; i += count)
        load_values(out + i, count, packed, bits, eighth, index + i * VEC_BYTES / width, alignment,
                    width);
}

/* Values are compared at the top of their lanes. The bounds move there too, and the upper one gets
 * ones below it, so the junk there changes no result. */
static TAM_INLINE void block_range(uint64_t *mask, const void *packed, size_t bits,
                                   const struct tam_range *range, size_t width)
{
    const size_t spare = 8 * width - bits;
    const struct tam_range at_top = {.lo = {{range->lo.words[0] << spare}},
                                     .hi = {{range->hi.words[0] << spare | tam_low_bits(spare)}}};
    const struct bounds bounds = make_bounds(&at_top, NARROW, width);
    const uint64_t flip = range->negate ? 0 : UINT64_MAX;

    NO_UNROLL
    for (size_t eighth = 0; eighth < 8; eighth++) {
        UNROLL_IF_NATIVE
        for (size_t half = 0; half < EIGHTH; half += 64, mask++) {
            vmask groups[VEC_GROUPS], results[8];
            vec x[8];

            if (!*mask)
                continue;
            UNROLL_IF_NATIVE
            for (size_t g = 0; g < VEC_GROUPS; g++) {
                load_group(x, packed, bits, eighth, half + g * VEC_BYTES, AT_TOP, width);
                TAM_UNROLL
                for (size_t i = 0; i < width; i++)
                    results[i] = lanes_outside(x[i], &bounds, NARROW, width);
                groups[g] = vmask_narrow(results, width);
            }
            *mask &= vmask_word(groups) ^ flip;
        }
    }
}

static TAM_INLINE uint8_t block_codes(uint64_t *mask, const void *packed, size_t bits,
                                      const uint64_t set[4], bool are_nibbles, size_t width)
{
    const struct code_set members = load_code_set(set);
    vec greatest = vec_splat(0, 1);

    NO_UNROLL
    for (size_t eighth = 0; eighth < 8; eighth++) {
        UNROLL_IF_NATIVE
        for (size_t half = 0; half < EIGHTH; half += 64, mask++) {
            vmask groups[VEC_GROUPS];
            vec x[8];

            if (!*mask)
                continue;
            UNROLL_IF_NATIVE
            for (size_t g = 0; g < VEC_GROUPS; g++) {
                load_group(x, packed, bits, eighth, half + g * VEC_BYTES, AT_BOTTOM, width);

                const vec codes = narrow_to_bytes(x, width);

                greatest = vec_max(greatest, codes, TAM_UNSIGNED, 1);
                groups[g] = in_code_set(&members, codes, are_nibbles);
            }
            *mask &= vmask_word(groups);
        }
    }
    return greatest_byte(greatest);
}

static TAM_INLINE uint8_t block_in_set(uint64_t *mask, const void *packed, size_t bits,
                                       const uint64_t set[4], size_t width)
{
    return bits <= 4 ? block_codes(mask, packed, bits, set, true, width)
                     : block_codes(mask, packed, bits, set, false, width);
}

#include "kernels/generic/fastlanes_slots.h"

#endif
