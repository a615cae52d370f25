/* Unpacking and testing integers that are packed end to end. Shuffles bring the bytes of each value
 * to its lane, and a shift for each lane does the rest. 64 values take whole bytes, so one set of
 * shuffles serves every word. Include after the tier's lanes.h. */
#ifndef TAMIS_KERNELS_GENERIC_PACKED_H
#define TAMIS_KERNELS_GENERIC_PACKED_H

#include "kernels/generic/bounds.h"
#include "kernels/generic/byte_set.h"
#include "kernels/slots/packed.h"

/* A step may load this many bytes past its values. */
enum { OVERREAD = 64 };

/* A value of up to this many bits lies within four bytes, wherever in the first it starts. */
enum { BITS_IN_FOUR_BYTES = 25 };

/* The values, in two stretches of whole words: those that are safe to load in place, and a copy of
 * the rest with zeros after it. */
struct stretches {
    const uint8_t *starts[2];
    size_t words[2];
    _Alignas(64) uint8_t rest[2 * (4 * 64 + OVERREAD) + 64];
};

static TAM_INLINE void cut_stretches(struct stretches *out, const uint8_t *packed, size_t bits,
                                     size_t n)
{
    const size_t size = n * bits / 8;
    const size_t in_place = size < OVERREAD ? 0 : (size - OVERREAD) / (8 * bits);
    const size_t rest_bits = (n - 64 * in_place) * bits;

    out->starts[0] = packed;
    out->starts[1] = out->rest;
    out->words[0] = in_place;
    out->words[1] = tam_words(n) - in_place;
    if (n)
        copy_padded(out->rest, packed + 8 * bits * in_place, (rest_bits + 7) / 8,
                    64 * tam_words(8 * bits * out->words[1] + OVERREAD));
    if (rest_bits % 8)
        out->rest[rest_bits / 8] &= (uint8_t)tam_low_bits(rest_bits % 8);
}

/* Values of up to 8 bits, a byte for each. */
#ifndef OWN_UNPACK_BYTES
struct byte_plan {
    vec shuffles[2], factors[2]; /* for the even rows and the odd ones, in lanes of 16 bits */
    vec kept;
};

static TAM_INLINE struct byte_plan plan_bytes(size_t bits)
{
    static const uint16_t rows[2][8] = {{0, 2, 4, 6, 8, 10, 12, 14}, {1, 3, 5, 7, 9, 11, 13, 15}};
    struct byte_plan plan = {.kept = vec_splat(tam_low_bits(bits), 1)};

    TAM_UNROLL
    for (size_t i = 0; i < 2; i++) {
        const lanes_16 starts = (lanes_16)vec_table(rows[i]) * (uint16_t)bits;
        const vec halved = vec_look_up(vec_splat(0x0102040810204080, 8), (vec)(starts & 7));

        plan.shuffles[i] = (vec)(((starts >> 3) * 0x0101 + 0x0100) & 0x0f0f);
        plan.factors[i] = (vec)(((lanes_16)halved & 0xff) * 2);
    }
    return plan;
}

/* AVX2 cannot shift each 16-bit lane by its own count. A product moves the value to the high byte.
 */
static TAM_INLINE vec unpack_bytes(const uint8_t *at, const struct byte_plan *plan, size_t bits)
{
    const uint8_t *blocks[VEC_BLOCKS];

    TAM_UNROLL
    for (size_t i = 0; i < VEC_BLOCKS; i++)
        blocks[i] = at + 2 * bits * i;

    const vec bytes = vec_load_blocks(blocks);
    const lanes_16 even =
        (lanes_16)vec_look_up(bytes, plan->shuffles[0]) * (lanes_16)plan->factors[0];
    const lanes_16 odd =
        (lanes_16)vec_look_up(bytes, plan->shuffles[1]) * (lanes_16)plan->factors[1];

    return vec_and((vec)(even >> 8 | (odd & 0xff00)), plan->kept);
}
#endif

/* Values of up to 32 bits, in lanes of 32. Each shuffle draws on a window of the bytes, which holds
 * this many rows. */
#ifndef OWN_SHUFFLE_WINDOWS
#define WINDOW_ROWS 4

static TAM_INLINE vec shuffle_windows(const uint8_t *at, size_t bits, size_t row, vec shuffle)
{
    const uint8_t *blocks[VEC_BLOCKS];

    TAM_UNROLL
    for (size_t i = 0; i < VEC_BLOCKS; i++)
        blocks[i] = at + row / 8 * bits + (row % 8 + WINDOW_ROWS * i) * bits / 8;
    return vec_look_up(vec_load_blocks(blocks), shuffle);
}
#endif

/* Eight rows take whole bytes, so a vector of four needs two plans. */
#define LANE_PLANS (VEC_ROWS < 8 ? 2 : 1)

struct lane_plan {
    vec shuffle, shifts, kept;
};

static TAM_INLINE void plan_lanes(struct lane_plan plans[LANE_PLANS], size_t bits)
{
    static const uint32_t counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

    TAM_UNROLL
    for (size_t i = 0; i < LANE_PLANS; i++) {
        const lanes_32 rows = (lanes_32)vec_load(counting + i * VEC_ROWS);
        const lanes_32 starts = rows * (uint32_t)bits;
        const lanes_32 windows = rows / WINDOW_ROWS * WINDOW_ROWS * (uint32_t)bits >> 3;

        plans[i] = (struct lane_plan){(vec)(((starts >> 3) - windows) * 0x01010101 + 0x03020100),
                                      (vec)(starts & 7), vec_splat(tam_low_bits(bits), 4)};
    }
}

/* The VEC_ROWS values from `row` of the word at `at`. */
static TAM_INLINE vec unpack_lanes(const uint8_t *at, const struct lane_plan *plans, size_t bits,
                                   size_t row, bool needs_fifth_byte)
{
    const struct lane_plan *plan = &plans[row / VEC_ROWS % LANE_PLANS];
    const lanes_32 shifts = (lanes_32)plan->shifts;
    lanes_32 x = (lanes_32)shuffle_windows(at, bits, row, plan->shuffle) >> shifts;

    if (needs_fifth_byte)
        x |= (lanes_32)shuffle_windows(at + 1, bits, row, plan->shuffle) << (8 - shifts);
    return vec_and((vec)x, plan->kept);
}

static TAM_INLINE void unpack_words(uint32_t *out, const uint8_t *packed, size_t bits, size_t n,
                                    bool needs_fifth_byte)
{
    struct lane_plan plans[LANE_PLANS];
    struct stretches stretches;

    plan_lanes(plans, bits);
    cut_stretches(&stretches, packed, bits, n);
    NO_UNROLL
    for (size_t s = 0; s < 2; s++) {
        const uint8_t *at = stretches.starts[s];

        for (size_t left = stretches.words[s]; left; left--, at += 8 * bits, out += 64) {
            TAM_UNROLL
            for (size_t row = 0; row < 64; row += VEC_ROWS)
                vec_store(out + row, unpack_lanes(at, plans, bits, row, needs_fifth_byte));
        }
    }
}

static void unpack(uint32_t *out, const void *packed, size_t bits, size_t n)
{
    if (bits <= BITS_IN_FOUR_BYTES)
        unpack_words(out, packed, bits, n, false);
    else
        unpack_words(out, packed, bits, n, true);
}

static TAM_INLINE uint64_t outside_word(const uint8_t *at, const struct lane_plan *plans,
                                        size_t bits, const struct bounds *bounds,
                                        bool needs_fifth_byte)
{
    vmask groups[VEC_GROUPS], results[4];

    TAM_UNROLL
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        TAM_UNROLL
        for (size_t i = 0; i < 4; i++) {
            const vec x = unpack_lanes(at, plans, bits, (4 * g + i) * VEC_ROWS, needs_fifth_byte);

            results[i] = lanes_outside(x, bounds, NARROW, 4);
        }
        groups[g] = vmask_narrow(results, 4);
    }
    return vmask_word(groups);
}

static TAM_INLINE void range_words(uint64_t *mask, const uint8_t *packed, size_t bits, size_t n,
                                   const struct tam_range *range, bool needs_fifth_byte)
{
    const struct bounds bounds = make_bounds(range, NARROW, 4);
    const uint64_t flip = range->negate ? 0 : UINT64_MAX;
    struct lane_plan plans[LANE_PLANS];
    struct stretches stretches;

    plan_lanes(plans, bits);
    cut_stretches(&stretches, packed, bits, n);
    NO_UNROLL
    for (size_t s = 0; s < 2; s++) {
        const uint8_t *at = stretches.starts[s];

        for (size_t left = stretches.words[s]; left; left--, at += 8 * bits, mask++)
            if (*mask)
                *mask &= outside_word(at, plans, bits, &bounds, needs_fifth_byte) ^ flip;
    }
}

static void in_range(uint64_t *mask, const void *packed, size_t bits, size_t n,
                     const struct tam_range *range)
{
    if (bits <= BITS_IN_FOUR_BYTES)
        range_words(mask, packed, bits, n, range, false);
    else
        range_words(mask, packed, bits, n, range, true);
}

static TAM_INLINE uint64_t code_word(const uint8_t *at, const struct byte_plan *plan, size_t bits,
                                     const struct code_set *members, vec *greatest,
                                     bool are_nibbles)
{
    vmask groups[VEC_GROUPS];

    TAM_UNROLL
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        const vec codes = unpack_bytes(at + g * VEC_BYTES / 8 * bits, plan, bits);

        *greatest = vec_max(*greatest, codes, TAM_UNSIGNED, 1);
        groups[g] = in_code_set(members, codes, are_nibbles);
    }
    return vmask_word(groups);
}

static TAM_INLINE uint8_t code_words(uint64_t *mask, const uint8_t *packed, size_t bits, size_t n,
                                     const uint64_t set[4], bool are_nibbles)
{
    const struct byte_plan plan = plan_bytes(bits);
    const struct code_set members = load_code_set(set);
    struct stretches stretches;
    vec greatest = vec_splat(0, 1);

    cut_stretches(&stretches, packed, bits, n);
    NO_UNROLL
    for (size_t s = 0; s < 2; s++) {
        const uint8_t *at = stretches.starts[s];

        for (size_t left = stretches.words[s]; left; left--, at += 8 * bits, mask++)
            if (*mask)
                *mask &= code_word(at, &plan, bits, &members, &greatest, are_nibbles);
    }
    return greatest_byte(greatest);
}

static uint8_t in_set(uint64_t *mask, const void *packed, size_t bits, size_t n,
                      const uint64_t set[4])
{
    return bits <= 4 ? code_words(mask, packed, bits, n, set, true)
                     : code_words(mask, packed, bits, n, set, false);
}

static void install_packed(struct tam_packed_slots *slots)
{
    slots->unpack = unpack;
    slots->range = in_range;
    slots->in_set = in_set;
}

#endif
