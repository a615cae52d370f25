/* Tests for membership of a set. Include after the tier's lanes.h. */
#ifndef TAMIS_KERNELS_GENERIC_MEMBER_H
#define TAMIS_KERNELS_GENERIC_MEMBER_H

#include "kernels/slots/member.h"

enum form { LIST, HALF_LIST, ARRANGED_LIST, SMALL_BITSET, BITSET, BLOOM };

/* The rows in a vector of 32-bit lanes. */
#define LANES (VEC_BYTES / 4)

/* Up to this many live rows in a word, looking up only those is faster. */
#define FEW_ROWS 8

/* A set of any form, where no store to the mask can change it. */
struct members {
    struct tam_list list;
    struct tam_bitset bitset;
    struct tam_bloom bloom;
    uint32_t high, stranger;          /* see load_halves() */
    uint32_t places[TAM_LIST_PLACES]; /* of an arranged list */
    vec halves[2];                    /* of a small bitset */
};

/* Whether each lane of `count` vectors is in the list. */
static TAM_INLINE void find_listed(vmask *results, const vec *x, size_t count,
                                   const struct tam_list *list, size_t width)
{
    TAM_UNROLL
    for (size_t i = 0; i < count; i++)
        results[i] = vec_equal(x[i], vec_splat(list->values[0], width), width);
    for (size_t j = 1; j < list->count; j++) {
        const vec member = vec_splat(tam_load_uint(list->values + j, 0, width), width);

        TAM_UNROLL
        for (size_t i = 0; i < count; i++)
            results[i] = vmask_or(results[i], vec_equal(x[i], member, width), width);
    }
}

static TAM_INLINE uint64_t list_word(const uint8_t *at, const struct tam_list *list, size_t width)
{
    vmask groups[VEC_GROUPS], results[8];
    vec x[8];

    UNROLL_IF_NATIVE
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        TAM_UNROLL
        for (size_t i = 0; i < width; i++, at += VEC_BYTES)
            x[i] = vec_load(at);
        find_listed(results, x, width, list, width);
        groups[g] = vmask_narrow(results, width);
    }
    return vmask_word(groups);
}

/* LANES rows in lanes of 32 bits. Where members of 64 bits have one high half, the low half of a
 * row stands for it, so that twice as many fit a vector. */
static TAM_INLINE vec load_halves(const uint8_t *at, const struct members *m, size_t width)
{
    const vec a = vec_in_register(vec_load(at));

    if (width == 4)
        return a;

    const vec b = vec_in_register(vec_load(at + VEC_BYTES));

    return vec_reorder(vec_select(vec_equal(vec_highs(a, b, 8), vec_splat(m->high, 4), 4),
                                  vec_lows(a, b, 8), vec_splat(m->stranger, 4), 4));
}

static TAM_INLINE uint64_t halves_word(const uint8_t *at, const struct members *m, enum form form,
                                       size_t width)
{
    vmask groups[VEC_GROUPS], results[4];
    vec x[4];

    UNROLL_IF_NATIVE
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        TAM_UNROLL
        for (size_t i = 0; i < 4; i++, at += LANES * width) {
            x[i] = load_halves(at, m, width);
            if (form == ARRANGED_LIST) {
                const vec places = (vec)((lanes_32)x[i] * m->list.multiplier >> TAM_LIST_SHIFT);

                results[i] = vec_equal(vec_pick(m->places, places), x[i], 4);
            }
        }
        if (form == HALF_LIST)
            find_listed(results, x, 4, &m->list, 4);
        groups[g] = vmask_narrow(results, 4);
    }
    return vmask_word(groups);
}

/* Whether the members of a list allow that, with `stranger` the low half of no member. */
static bool has_one_high_half(const struct tam_list *list, uint32_t *stranger)
{
    uint64_t differences = 0;
    uint32_t most = 0, least = UINT32_MAX;

    for (size_t i = 0; i < list->count; i++) {
        differences |= list->values[i] ^ list->values[0];
        most = TAM_MAX(most, (uint32_t)list->values[i]);
        least = TAM_MIN(least, (uint32_t)list->values[i]);
    }
    *stranger = most + 1;
    return !(differences >> 32) && *stranger != least;
}

/* tam_distance(), in lanes of 64 bits. */
static TAM_INLINE vec long_distances(const uint8_t *at, uint64_t base, size_t width)
{
    return width == 8 ? vec_in_register(vec_add(vec_load(at), vec_splat(-base, 8), 8))
                      : load_short_sums(at, -base, UINT64_MAX, width);
}

/* The bits of LANES rows in a bitset. Those outside it get the clear one at its end. */
static TAM_INLINE vec bitset_places(const uint8_t *at, const struct tam_bitset *set, size_t width)
{
    const vec size = vec_splat(set->size, 4);

    if (width <= 4) {
        const vec x = width == 4 ? vec_load(at) : vec_load_widened(at, TAM_UNSIGNED, width, 4);
        const vec distances = vec_sub(x, vec_splat(set->base, width), width);

        return vec_min(vec_and(distances, vec_splat(tam_low_bits(8 * width), 4)), size,
                       TAM_UNSIGNED, 4);
    }

    const vec a = long_distances(at, set->base, width);
    const vec b = long_distances(at + LANES / 2 * width, set->base, width);

    return vec_reorder(vec_select(vec_equal(vec_highs(a, b, 8), vec_splat(0, 4), 4),
                                  vec_min(vec_lows(a, b, 8), size, TAM_UNSIGNED, 4), size, 4));
}

static TAM_INLINE vec limb_sums(const uint8_t *at, size_t width)
{
    if (width == 8)
        return vec_load(at);

    struct wide x = wide_load(at, width);

    TAM_UNROLL
    for (size_t i = 1; i < width / 8; i++)
        x.limbs[0] = vec_add(x.limbs[0], x.limbs[i], 8);
    return x.limbs[0];
}

static TAM_INLINE vec bloom_places(const uint8_t *at, unsigned shift, size_t width)
{
    if (width == 4)
        return (vec)((lanes_32)vec_load(at) * TAM_BLOOM_LOW >> shift);

    const vec a = limb_sums(at, width), b = limb_sums(at + LANES / 2 * width, width);
    const lanes_32 low = (lanes_32)vec_lows(a, b, 8);
    const lanes_32 high = (lanes_32)vec_highs(a, b, 8);

    return vec_reorder((vec)((low * TAM_BLOOM_LOW + high * TAM_BLOOM_HIGH) >> shift));
}

/* For a byte each: whether the 256 bits have that place. A tier with wider look-ups has its own. */
#ifndef VEC_HAS_IN_SMALL_BITSET
static TAM_INLINE vmask in_small_bitset(const vec halves[2], vec places)
{
    const vec index = vec_and(vec_shift_right(places, 3), vec_splat(15, 1));
    const vmask upper = vec_greater(vec_splat(0, 1), places, TAM_SIGNED, 1);
    const vec bytes =
        vec_select(upper, vec_look_up(halves[1], index), vec_look_up(halves[0], index), 1);
    const vec bit = vec_look_up(vec_splat(0x8040201008040201, 8), vec_and(places, vec_splat(7, 1)));

    return vec_equal(vec_and(bytes, bit), bit, 1);
}
#endif

static TAM_INLINE uint64_t small_word(const uint8_t *at, const struct members *m, size_t width)
{
    vmask groups[VEC_GROUPS];
    vec places, four[4];

    UNROLL_IF_NATIVE
    for (size_t g = 0; g < VEC_GROUPS; g++, at += width * VEC_BYTES) {
        if (width == 1) {
            places = vec_sub(vec_load(at), vec_splat(m->bitset.base, 1), 1);
        } else {
            TAM_UNROLL
            for (size_t i = 0; i < 4; i++)
                four[i] = bitset_places(at + i * LANES * width, &m->bitset, width);
            places = vec_to_bytes(four);
        }
        groups[g] = in_small_bitset(m->halves, places);
    }
    return vmask_word(groups);
}

static TAM_INLINE uint64_t fetched_word(const uint8_t *at, const struct members *m, enum form form,
                                        size_t width)
{
    const uint64_t *bits = form == BLOOM ? m->bloom.bits : m->bitset.bits;
    _Alignas(64) uint32_t indices[64];
    vec places[64 / LANES];
    vmask groups[VEC_GROUPS], results[4];

    UNROLL_IF_NATIVE
    for (size_t i = 0; i < 64 / LANES; i++, at += LANES * width) {
        places[i] = form == BLOOM ? bloom_places(at, m->bloom.shift, width)
                                  : bitset_places(at, &m->bitset, width);
        vec_store(indices + i * LANES, (vec)((lanes_32)places[i] >> 5));
    }
    /* Loading each index is cheaper than the extraction that the compiler would choose. */
    __asm__("" : "+m"(indices));

    UNROLL_IF_NATIVE
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        TAM_UNROLL
        for (size_t i = 0; i < 4; i++) {
            const lanes_32 words = (lanes_32)vec_fetch(bits, indices + (4 * g + i) * LANES);
            const lanes_32 at_sign = words << (~(lanes_32)places[4 * g + i] & 31);

            results[i] = vec_greater(vec_splat(0, 4), (vec)at_sign, TAM_SIGNED, 4);
        }
        groups[g] = vmask_narrow(results, 4);
    }
    return vmask_word(groups);
}

static TAM_INLINE uint64_t member_word(const uint8_t *at, uint64_t live, const struct members *m,
                                       enum form form, size_t width)
{
    uint64_t found = 0;

    if (form == LIST)
        return list_word(at, &m->list, width);
    if (form == HALF_LIST || form == ARRANGED_LIST)
        return halves_word(at, m, form, width);
    if (form == SMALL_BITSET)
        return small_word(at, m, width);
    if (tam_popcount(live) > FEW_ROWS)
        return fetched_word(at, m, form, width);
    for (; live; live &= live - 1) {
        const size_t i = tam_lowest_bit(live);
        const uint8_t *value = at + i * width;
        const bool has = form == BLOOM
                             ? tam_bit(m->bloom.bits, tam_bloom_place(value, m->bloom.shift, width))
                             : tam_bitset_has(&m->bitset, value, width);

        found |= (uint64_t)has << i;
    }
    return found;
}

static TAM_INLINE void test_words(uint64_t *mask, const uint8_t *values, size_t n,
                                  const struct members *m, enum form form, size_t width)
{
    const uint64_t flip = m->list.negate || m->bitset.negate ? UINT64_MAX : 0;
    const size_t words = tam_words(n), part = tam_stream_words(words);
    struct tam_padded padded;

    for (size_t turn = 0; turn < part; turn++) {
        for (size_t w = turn; w < words; w += part) {
            if (!mask[w])
                continue;

            const uint8_t *at =
                tam_chunk_values(&padded, values + 64 * w * width, n - 64 * w, width);

            mask[w] &= member_word(at, mask[w], m, form, width) ^ flip;
        }
    }
}

static TAM_INLINE void list_rows(uint64_t *mask, const uint8_t *values, size_t n,
                                 const struct tam_list *list, size_t width)
{
    struct members m = {.list = *list, .high = (uint32_t)(list->values[0] >> 32)};
    const bool by_halves = width == 8 && list->count > 2 && has_one_high_half(list, &m.stranger);

    /* Emulated, picking a member is slower than comparing with all. */
    if (VEC_NATIVE && list->multiplier && (width == 4 || by_halves)) {
        for (size_t i = 0; i < TAM_LIST_PLACES; i++)
            m.places[i] = (uint32_t)list->values[i];
        test_words(mask, values, n, &m, ARRANGED_LIST, width);
    } else if (by_halves) {
        test_words(mask, values, n, &m, HALF_LIST, width);
    } else {
        test_words(mask, values, n, &m, LIST, width);
    }
}

static TAM_INLINE void bitset_rows(uint64_t *mask, const uint8_t *values, size_t n,
                                   const struct tam_bitset *set, size_t width)
{
    struct members m = {.bitset = *set};
    uint64_t bits[4] = {0};

    if (width > 1 && set->size > TAM_SMALL_BITSET) {
        test_words(mask, values, n, &m, BITSET, width);
        return;
    }
    memcpy(bits, set->bits, 8 * tam_words(set->size));
    m.halves[0] = vec_table(bits);
    m.halves[1] = vec_table(bits + 2);
    test_words(mask, values, n, &m, SMALL_BITSET, width);
}

static TAM_INLINE void member_rows(uint64_t *mask, const uint8_t *values, size_t n, const void *set,
                                   enum form form, size_t width)
{
    if (form == LIST)
        list_rows(mask, values, n, set, width);
    else if (form == BITSET)
        bitset_rows(mask, values, n, set, width);
    else
        test_words(mask, values, n, &(struct members){.bloom = *(const struct tam_bloom *)set},
                   BLOOM, width);
}

#include "kernels/generic/member_slots.h"

#endif
