/* Tests for membership of a set. Include after the tier's lanes.h. */
#ifndef TAMIS_KERNELS_GENERIC_MEMBER_H
#define TAMIS_KERNELS_GENERIC_MEMBER_H

#include "kernels/generic/byte_set.h"
#include "kernels/slots/member.h"

enum form {
    LIST,
    HALF_LIST,     /* of 64-bit values that share their high half; see load_halves() */
    ARRANGED_LIST, /* in up to VEC_FEW_PICKS places */
    LONG_ARRANGED_LIST,
    SMALL_BITSET,
    PICKED_BITSET, /* whose words fit vec_pick() */
    BITSET,
    BLOOM,
};

/* A bitset has one more bit than its size. A tier whose picks are slow sets a lower limit. */
#ifndef REGISTER_BITS
#define REGISTER_BITS (32 * VEC_PICKS - 1)
#endif

/* Up to this many live rows in a word, looking up only those is faster. */
#define FEW_ROWS 8

/* A set of any form, where no store to the mask can change it. */
struct members {
    struct tam_list list;
    struct tam_bitset bitset;
    struct tam_bloom bloom;
    uint32_t high, stranger;   /* see load_halves() */
    uint32_t picks[VEC_PICKS]; /* the places of an arranged list, or the words of a bitset */
    struct byte_set small;
};

/* Whether each lane of `width` vectors is in the list, as one group. */
#ifndef OWN_FIND_LISTED
static TAM_INLINE vmask find_listed(const vec *x, const struct tam_list *list, size_t width)
{
    vmask results[8];

    TAM_UNROLL
    for (size_t i = 0; i < width; i++)
        results[i] = vec_equal(x[i], vec_splat(list->values[0], width), width);
    for (size_t j = 1; j < list->count; j++) {
        const vec member = vec_splat(tam_load_uint(list->values + j, 0, width), width);

        TAM_UNROLL
        for (size_t i = 0; i < width; i++)
            results[i] = vmask_or(results[i], vec_equal(x[i], member, width), width);
    }
    return vmask_narrow(results, width);
}
#endif

static TAM_INLINE uint64_t list_word(const uint8_t *at, const struct tam_list *list, size_t width)
{
    vmask groups[VEC_GROUPS];
    vec x[8];

    UNROLL_IF_NATIVE
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        TAM_UNROLL
        for (size_t i = 0; i < width; i++, at += VEC_BYTES)
            x[i] = vec_load(at);
        groups[g] = find_listed(x, list, width);
    }
    return vmask_word(groups);
}

/* VEC_ROWS rows in lanes of 32 bits. Where members of 64 bits have one high half, the low half of a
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
    /* NOLINTNEXTLINE(bugprone-branch-clone): the two are equal only in AVX-512. */
    const size_t picks = form == ARRANGED_LIST ? VEC_FEW_PICKS : VEC_PICKS;
    vmask groups[VEC_GROUPS], results[4];
    vec x[4];

    UNROLL_IF_NATIVE
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        TAM_UNROLL
        for (size_t i = 0; i < 4; i++, at += VEC_ROWS * width) {
            x[i] = load_halves(at, m, width);
            if (form != HALF_LIST) {
                const lanes_32 places =
                    (lanes_32)x[i] * m->list.multiplier >> tam_place_shift(picks);

                results[i] = vec_equal(vec_pick(m->picks, (vec)places, picks), x[i], 4);
            }
        }
        groups[g] = form == HALF_LIST ? find_listed(x, &m->list, 4) : vmask_narrow(results, 4);
    }
    return vmask_word(groups);
}

/* Whether all members share their high half. *stranger becomes a low half that none has. */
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

/* The bits of VEC_ROWS rows in a bitset. Those outside it get the clear one at its end. */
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
    const vec b = long_distances(at + VEC_ROWS / 2 * width, set->base, width);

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

    const vec a = limb_sums(at, width), b = limb_sums(at + VEC_ROWS / 2 * width, width);
    const lanes_32 low = (lanes_32)vec_lows(a, b, 8);
    const lanes_32 high = (lanes_32)vec_highs(a, b, 8);

    return vec_reorder((vec)((low * TAM_BLOOM_LOW + high * TAM_BLOOM_HIGH) >> shift));
}

/* The bits of VEC_BYTES rows in a small bitset, a byte for each. */
static TAM_INLINE vec small_places(const uint8_t *at, const struct tam_bitset *set, size_t width)
{
    const vec base = vec_splat(set->base, TAM_MIN(width, 2));
    const size_t lane = TAM_MIN(width, 4);
    vec places[4];

    if (width == 1)
        return vec_sub(vec_load(at), base, 1);
    TAM_UNROLL
    for (size_t i = 0; i < lane; i++, at += VEC_BYTES / lane * width)
        places[i] = width == 2 ? vec_min(vec_sub(vec_load(at), base, 2), vec_splat(set->size, 2),
                                         TAM_UNSIGNED, 2)
                               : bitset_places(at, set, width);
    return vec_to_bytes(places, lane);
}

static TAM_INLINE uint64_t small_word(const uint8_t *at, const struct members *m, size_t width)
{
    vmask groups[VEC_GROUPS];

    UNROLL_IF_NATIVE
    for (size_t g = 0; g < VEC_GROUPS; g++, at += width * VEC_BYTES)
        groups[g] = in_byte_set(&m->small, small_places(at, &m->bitset, width));
    return vmask_word(groups);
}

static TAM_INLINE uint64_t picked_word(const uint8_t *at, const struct members *m, size_t width)
{
    vmask groups[VEC_GROUPS], results[4];

    UNROLL_IF_NATIVE
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        TAM_UNROLL
        for (size_t i = 0; i < 4; i++, at += VEC_ROWS * width) {
            const vec places = bitset_places(at, &m->bitset, width);

            results[i] =
                vec_has_bit(vec_pick(m->picks, (vec)((lanes_32)places >> 5), VEC_PICKS), places);
        }
        groups[g] = vmask_narrow(results, 4);
    }
    return vmask_word(groups);
}

static TAM_INLINE uint64_t fetched_word(const uint8_t *at, const struct members *m, enum form form,
                                        size_t width)
{
    const uint64_t *bits = form == BLOOM ? m->bloom.bits : m->bitset.bits;
    _Alignas(64) uint32_t indices[64];
    vec places[64 / VEC_ROWS];
    vmask groups[VEC_GROUPS], results[4];

    UNROLL_IF_NATIVE
    for (size_t i = 0; i < 64 / VEC_ROWS; i++, at += VEC_ROWS * width) {
        places[i] = form == BLOOM ? bloom_places(at, m->bloom.shift, width)
                                  : bitset_places(at, &m->bitset, width);
        vec_store(indices + i * VEC_ROWS, (vec)((lanes_32)places[i] >> 5));
    }
    /* Loading each index is cheaper than the extraction that the compiler would choose. */
    __asm__("" : "+m"(indices));

    UNROLL_IF_NATIVE
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        TAM_UNROLL
        for (size_t i = 0; i < 4; i++)
            results[i] = vec_has_bit(vec_fetch(bits, indices + (4 * g + i) * VEC_ROWS, 4),
                                     places[4 * g + i]);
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
    if (form == HALF_LIST || form == ARRANGED_LIST || form == LONG_ARRANGED_LIST)
        return halves_word(at, m, form, width);
    if (form == SMALL_BITSET)
        return small_word(at, m, width);
    if (form == PICKED_BITSET)
        return picked_word(at, m, width);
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
    struct tam_padded padded;

    for (size_t rows; n; n -= rows, values += rows * width) {
        rows = tam_chunk_rows(n, n);
        if (rows < 64 && !*mask)
            break;

        const uint8_t *at = chunk_values(&padded, values, rows, width);

        for (size_t left = tam_words(rows); left; left--, at += 64 * width, mask++)
            if (*mask)
                *mask &= member_word(at, *mask, m, form, width) ^ flip;
    }
}

/* Spreads an arranged list over `picks` places. Its own places are the top bits of those. */
static TAM_INLINE void spread_places(struct members *m, size_t picks)
{
    const unsigned extra_bits = tam_place_shift(m->list.count) - tam_place_shift(picks);

    for (size_t i = 0; i < picks; i++)
        m->picks[i] = (uint32_t)m->list.values[i >> extra_bits];
}

static TAM_INLINE void list_rows(uint64_t *mask, const uint8_t *values, size_t n,
                                 const struct tam_list *list, size_t width)
{
    struct members m = {.list = *list, .high = (uint32_t)(list->values[0] >> 32)};
    const bool by_halves = width == 8 && list->count > 2 && has_one_high_half(list, &m.stranger);
    /* Emulated, picking a member is slower than comparing with all. */
    const bool is_arranged = VEC_NATIVE && list->multiplier && (width == 4 || by_halves);

    if (is_arranged && list->count <= VEC_FEW_PICKS) {
        spread_places(&m, VEC_FEW_PICKS);
        test_words(mask, values, n, &m, ARRANGED_LIST, width);
    } else if (is_arranged && list->count <= VEC_PICKS) {
        spread_places(&m, VEC_PICKS);
        test_words(mask, values, n, &m, LONG_ARRANGED_LIST, width);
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

    if (width == 1 || set->size <= TAM_SMALL_BITSET) {
        uint64_t bits[4] = {0};

        memcpy(bits, set->bits, 8 * tam_words(set->size));
        m.small = load_byte_set(bits);
        test_words(mask, values, n, &m, SMALL_BITSET, width);
    } else if (set->size <= REGISTER_BITS) {
        memcpy(m.picks, set->bits, 8 * tam_words(set->size));
        test_words(mask, values, n, &m, PICKED_BITSET, width);
    } else {
        test_words(mask, values, n, &m, BITSET, width);
    }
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
