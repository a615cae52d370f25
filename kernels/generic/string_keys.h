/* Ranges, pairs, min and max, and long lists, on the keys of kernels/string_row.h. A test of order
 * starts with keys of one limb, and takes more while too many rows tie. */
#ifndef TAMIS_KERNELS_GENERIC_STRING_KEYS_H
#define TAMIS_KERNELS_GENERIC_STRING_KEYS_H

#include "kernels/generic/string_heads.h"
#include "kernels/string_table.h"

/* 64 strings of no more than this are likely to fit windows of one part. */
enum { TINY_WORD_BYTES = 200 };

/* Of 64 rows. */
struct keys {
    struct heads vectors[64 / VEC_ROWS];
    uint64_t cut;
};

static TAM_INLINE vec reverse_lanes(vec v)
{
    static const uint8_t reversed[] = {3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12};

    return vec_look_up(v, vec_table(reversed));
}

static TAM_INLINE void store_keys(struct heads *keys, const struct heads *heads, size_t limbs)
{
    const vec size_bytes =
        spread_lanes(vec_min(heads->size, vec_splat(4 * limbs, 4), TAM_UNSIGNED, 4));

    keys->size = heads->size;
    TAM_UNROLL
    for (size_t i = 0; i < limbs; i++) {
        const vec places = vec_splat(0x00010203 + 0x04040404 * i, 4);
        const vec limb = vec_keep_bytes(vec_greater(size_bytes, places, TAM_SIGNED, 1),
                                        reverse_lanes(heads->limbs[i]));

        keys->limbs[i] = vec_xor(limb, vec_splat(tam_sign_bit(4), 4));
    }
}

/* The limbs that the views of these rows do not hold. */
static void follow_views(struct keys *keys, const struct tam_strings *s, size_t row, uint64_t rows)
{
    for (; rows; rows &= rows - 1) {
        const size_t i = tam_lowest_bit(rows);
        const uint8_t *bytes = tam_view_target(s, s->rows + (row + i) * TAM_VIEW_BYTES, SIZE_MAX);

        prefetch_after(bytes);
        TAM_UNROLL
        for (size_t limb = 1; limb < TAM_KEY_LIMBS; limb++)
            tam_store_int(&keys->vectors[i / VEC_ROWS].limbs[limb], i % VEC_ROWS, 4,
                          tam_key_limb(tam_load_uint(bytes, limb, 4)));
    }
}

/* With `parts`, false unless windows of that size hold the rows. */
static TAM_INLINE bool load_keys_as(struct keys *keys, const struct tam_strings *strings,
                                    size_t row, uint64_t rows, size_t limbs, size_t parts,
                                    enum tam_string_layout layout)
{
    const struct tam_strings s = *strings;
    vec furthest = vec_splat(0, 4);
    vmask cut[VEC_GROUPS], outside[VEC_GROUPS];

    NO_UNROLL
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        vmask is_cut[4], is_outside[4];

        TAM_UNROLL
        for (size_t v = 0; v < 4; v++) {
            const size_t at = row + (4 * g + v) * VEC_ROWS;
            const struct heads heads = parts ? load_window(&s, &s, at, parts, &furthest, layout)
                                             : load_heads(&s, &s, at, layout);

            store_keys(&keys->vectors[4 * g + v], &heads, limbs);
            is_cut[v] = vec_greater(heads.size, vec_splat(4 * limbs, 4), TAM_SIGNED, 4);
            is_outside[v] = vec_greater(heads.size, vec_splat(TAM_VIEW_ROOM, 4), TAM_SIGNED, 4);
        }
        cut[g] = vmask_narrow(is_cut, 4);
        outside[g] = vmask_narrow(is_outside, 4);
    }
    keys->cut = vmask_word(cut);
    if (layout == TAM_VIEWS && limbs > 1)
        follow_views(keys, strings, row, rows & vmask_word(outside));
    return !parts || window_holds(furthest, parts);
}

static TAM_INLINE bool load_keys_in(struct keys *keys, const struct tam_strings *s, size_t row,
                                    size_t n, uint64_t rows, size_t limbs,
                                    enum tam_string_layout layout)
{
    if (row + 64 > n || !sizes_fit(s, layout) || !has_limbs(s, row, layout))
        return false;
    if (has_windows(layout) && limbs == 1 &&
        tam_string_start(s, row + 64, layout) - tam_string_start(s, row, layout) <=
            TINY_WORD_BYTES &&
        load_keys_as(keys, s, row, rows, 1, 1, layout))
        return true;
    return limbs == 1   ? load_keys_as(keys, s, row, rows, 1, 0, layout)
           : limbs == 2 ? load_keys_as(keys, s, row, rows, 2, 0, layout)
                        : load_keys_as(keys, s, row, rows, 3, 0, layout);
}

/* The keys of the 64 rows from `row`, of which those in `rows` count. False if they are better, or
 * only, tested one by one. */
static TAM_NOINLINE bool load_keys(struct keys *keys, const struct tam_strings *s, size_t row,
                                   size_t n, uint64_t rows, size_t limbs)
{
    if (tam_popcount(rows) <= FEW_ROWS)
        return false;
    switch (s->layout) {
    case TAM_OFFSETS_32:
        return load_keys_in(keys, s, row, n, rows, limbs, TAM_OFFSETS_32);
    case TAM_OFFSETS_64:
        return load_keys_in(keys, s, row, n, rows, limbs, TAM_OFFSETS_64);
    case TAM_VIEWS:
        return load_keys_in(keys, s, row, n, rows, limbs, TAM_VIEWS);
    default:
        return load_keys_in(keys, s, row, n, rows, limbs, TAM_FIXED_SIZE);
    }
}

static struct heads splat_key(struct tam_bytes string, size_t limbs)
{
    const struct tam_string_key key = tam_string_key_of(string, limbs);

    return (struct heads){
        vec_splat(key.size, 4),
        {vec_splat(key.limbs[0], 4), vec_splat(key.limbs[1], 4), vec_splat(key.limbs[2], 4)}};
}

struct ordering {
    uint64_t less, equal;
};

/* `step` is 1 if b has a key for each row, and 0 if it is one key for all. */
static TAM_INLINE struct ordering order_limbs(const struct heads *a, const struct heads *b,
                                              size_t step, size_t limbs)
{
    vmask less_groups[VEC_GROUPS], equal_groups[VEC_GROUPS];

    NO_UNROLL
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        vmask less[4], equal[4];

        TAM_UNROLL
        for (size_t v = 0; v < 4; v++, a++, b += step) {
            /* All strings that were cut count as one size. */
            const vec cut = vec_splat(4 * limbs + 1, 4);
            const vec a_size = vec_min(a->size, cut, TAM_UNSIGNED, 4);
            const vec b_size = vec_min(b->size, cut, TAM_UNSIGNED, 4);

            less[v] = vec_greater(b_size, a_size, TAM_SIGNED, 4);
            equal[v] = vec_equal(b_size, a_size, 4);
            TAM_UNROLL
            for (size_t i = 1; i <= limbs; i++) {
                const vec x = a->limbs[limbs - i], y = b->limbs[limbs - i];
                const vmask same = vec_equal(y, x, 4);

                less[v] =
                    vmask_or(vec_greater(y, x, TAM_SIGNED, 4), vmask_and(same, less[v], 4), 4);
                equal[v] = vmask_and(same, equal[v], 4);
            }
        }
        less_groups[g] = vmask_narrow(less, 4);
        equal_groups[g] = vmask_narrow(equal, 4);
    }
    return (struct ordering){vmask_word(less_groups), vmask_word(equal_groups)};
}

static TAM_INLINE struct ordering order_keys(const struct keys *a, const struct heads *b,
                                             size_t step, size_t limbs)
{
    return limbs == 1   ? order_limbs(a->vectors, b, step, 1)
           : limbs == 2 ? order_limbs(a->vectors, b, step, 2)
                        : order_limbs(a->vectors, b, step, 3);
}

static TAM_NOINLINE struct ordering order_to_bound(const struct keys *keys,
                                                   const struct heads *bound, size_t limbs)
{
    return order_keys(keys, bound, 0, limbs);
}

static bool needs_another_limb(size_t limbs, uint64_t ties)
{
    return limbs < TAM_KEY_LIMBS && tam_popcount(ties) > FEW_ROWS;
}

static void strings_within(uint64_t *mask, const struct tam_strings *s, size_t n,
                           const struct tam_string_range *range)
{
    const struct tam_bytes lo = range->lo, hi = range->hi.data ? range->hi : lo;
    size_t limbs = 1;
    struct heads bounds[] = {splat_key(lo, limbs), splat_key(hi, limbs)};
    struct keys keys;

    for (size_t row = 0; row < n; row += 64) {
        uint64_t passed = 0, ties = mask[row / 64];

        if (load_keys(&keys, s, row, n, ties, limbs)) {
            struct ordering low = {0, 0}, high = {UINT64_MAX, 0};

            if (lo.size)
                low = order_to_bound(&keys, &bounds[0], limbs);
            if (range->hi.data)
                high = order_to_bound(&keys, &bounds[1], limbs);
            ties &= (low.equal | high.equal) & keys.cut;
            passed = mask[row / 64] & ~ties & ~low.less & high.less;
            if (needs_another_limb(limbs, ties)) {
                bounds[0] = splat_key(lo, ++limbs);
                bounds[1] = splat_key(hi, limbs);
            }
        }
        for (; ties; ties &= ties - 1) {
            const struct tam_bytes x = tam_string_at(s, row + tam_lowest_bit(ties), s->layout);
            const bool above = tam_string_order(x, lo) >= 0;
            const bool below = !range->hi.data || tam_string_order(x, hi) < 0;

            passed |= (uint64_t)(above & below) << tam_lowest_bit(ties);
        }
        mask[row / 64] = passed;
    }
}

static void strings_pair(uint64_t *mask, const struct tam_strings *a, const struct tam_strings *b,
                         size_t n, unsigned relations)
{
    size_t limbs = 1;
    struct keys left, right;

    for (size_t row = 0; row < n; row += 64) {
        uint64_t passed = 0, ties = mask[row / 64];

        if (load_keys(&left, a, row, n, ties, limbs) && load_keys(&right, b, row, n, ties, limbs)) {
            const struct ordering o = order_keys(&left, right.vectors, 1, limbs);

            ties &= o.equal & left.cut;
            passed = (relations & 1 ? o.less : 0) | (relations & 2 ? o.equal : 0) |
                     (relations & 4 ? ~(o.less | o.equal) : 0);
            passed &= mask[row / 64] & ~ties;
            limbs += needs_another_limb(limbs, ties);
        }
        for (; ties; ties &= ties - 1) {
            const size_t i = tam_lowest_bit(ties);
            const int order = tam_string_order(tam_string_at(a, row + i, a->layout),
                                               tam_string_at(b, row + i, b->layout));

            passed |= (uint64_t)(relations >> (order + 1) & 1) << i;
        }
        mask[row / 64] = passed;
    }
}

/* Only the rows whose keys reach the extremes so far are looked at, and those soon become rare. */
static void strings_minmax(struct tam_bytes *min, struct tam_bytes *max,
                           const struct tam_strings *s, const uint64_t *mask, size_t n)
{
    struct tam_bytes lo = *min, hi = *max;
    size_t limbs = 1;
    struct heads bounds[] = {splat_key(lo, limbs), splat_key(hi, limbs)};
    struct keys keys;

    for (size_t row = 0; row < n; row += 64) {
        uint64_t below = mask[row / 64], above = below;
        bool changed = false;

        if (load_keys(&keys, s, row, n, below, limbs)) {
            const struct ordering low = order_to_bound(&keys, &bounds[0], limbs);
            const struct ordering high = order_to_bound(&keys, &bounds[1], limbs);

            changed = needs_another_limb(limbs, below & (low.equal | high.equal) & keys.cut);
            limbs += changed;
            below &= low.less | (low.equal & keys.cut);
            above &= ~high.less & (~high.equal | keys.cut);
        }
        for (; below; below &= below - 1) {
            const struct tam_bytes x = tam_string_at(s, row + tam_lowest_bit(below), s->layout);

            if (tam_string_order(x, lo) < 0) {
                lo = x;
                changed = true;
            }
        }
        for (; above; above &= above - 1) {
            const struct tam_bytes x = tam_string_at(s, row + tam_lowest_bit(above), s->layout);

            if (tam_string_order(x, hi) > 0) {
                hi = x;
                changed = true;
            }
        }
        if (changed) {
            bounds[0] = splat_key(lo, limbs);
            bounds[1] = splat_key(hi, limbs);
        }
    }
    *min = lo;
    *max = hi;
}

/* The rows whose bits are set in the table's Bloom filter. */
static uint64_t sift(const struct keys *keys, const struct tam_string_table *table)
{
    lanes_32 places[64 / VEC_ROWS];
    uint32_t words[64];
    vmask groups[VEC_GROUPS];

    for (size_t v = 0; v < 64 / VEC_ROWS; v++) {
        lanes_32 mixed = (lanes_32)keys->vectors[v].size;

        for (size_t i = 0; i < table->limbs; i++)
            mixed = (lanes_32)vec_xor(reverse_lanes((vec)mixed), keys->vectors[v].limbs[i]) *
                    TAM_KEY_FACTOR;
        places[v] = mixed >> (uint32_t)table->bloom_shift;
        vec_store(words + v * VEC_ROWS, (vec)(places[v] / 32));
    }
    /* Or the compiler would take each index out of its vector, which is slower than loading it. */
    __asm__("" : "+m"(words));
    NO_UNROLL
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        vmask results[4];

        TAM_UNROLL
        for (size_t v = 0; v < 4; v++)
            results[v] = vec_has_bit(vec_fetch(table->bloom, words + (4 * g + v) * VEC_ROWS, 4),
                                     (vec)places[4 * g + v]);
        groups[g] = vmask_narrow(results, 4);
    }
    return vmask_word(groups);
}

static void strings_in(uint64_t *mask, const struct tam_strings *s, size_t n,
                       const struct tam_string_table *table)
{
    struct keys keys;

    for (size_t row = 0; row < n; row += 64) {
        uint64_t rows = mask[row / 64];

        if (load_keys(&keys, s, row, n, rows, table->limbs))
            rows &= sift(&keys, table);
        mask[row / 64] = rows ? tam_string_table_find(table, s, row, rows) : 0;
    }
}

#endif
