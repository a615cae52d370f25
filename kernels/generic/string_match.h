/* Equality, short lists, prefixes and suffixes. Sizes and limbs are compared 64 rows a step. That
 * decides a short needle; for a long one, the rows that are left are compared one by one. */
#ifndef TAMIS_KERNELS_GENERIC_STRING_MATCH_H
#define TAMIS_KERNELS_GENERIC_STRING_MATCH_H

#include "kernels/generic/string_heads.h"

/* The streams in which the tier can read views; see kernels/chunk.h. These loops are too large to
 * build twice, so each call says whether to use several. */
#ifndef VIEW_STREAMS
#define VIEW_STREAMS 1
#endif

enum anchor { WHOLE, AT_START, AT_END };

struct match {
    enum anchor anchor;
    const struct tam_bytes *needles;
    size_t count;
    bool is_multi_stream;
    size_t limbs; /* the most that any needle has */
    bool decided; /* the heads alone decide a match */
    struct pattern {
        uint32_t size, size_cap; /* min(a row's size, size_cap) must be `size` */
        uint32_t limbs[TAM_KEY_LIMBS], used[TAM_KEY_LIMBS];
    } patterns[TAM_MOST_NEEDLES];
};

/* How many of a needle's first bytes the heads of a matching row are sure to hold. */
static size_t bytes_in_heads(size_t size, enum anchor anchor, enum tam_string_layout layout)
{
    if (layout != TAM_VIEWS || (anchor == WHOLE && size <= TAM_VIEW_ROOM))
        return TAM_MIN(size, (size_t)4 * TAM_KEY_LIMBS);
    return anchor == AT_END ? 0 : TAM_MIN(size, 4);
}

static void plan_match(struct match *m, enum tam_string_layout layout)
{
    m->limbs = 0;
    m->decided = true;
    for (size_t i = 0; i < m->count; i++) {
        const struct tam_bytes needle = m->needles[i];
        const size_t known = bytes_in_heads(needle.size, m->anchor, layout);
        struct pattern *p = &m->patterns[i];

        *p = (struct pattern){.size = (uint32_t)TAM_MIN(needle.size, INT32_MAX)};
        p->size_cap = p->size + (m->anchor == WHOLE);
        for (size_t at = 0; at < known; at += 4) {
            const size_t size = TAM_MIN(known - at, 4);

            p->limbs[at / 4] = (uint32_t)tam_load_short(needle.data + at, size);
            p->used[at / 4] = (uint32_t)tam_low_bits(8 * size);
        }
        m->limbs = TAM_MAX(m->limbs, (known + 3) / 4);
        m->decided &= known == needle.size;
    }
}

static TAM_INLINE vmask match_pattern(const struct heads *heads, const struct pattern *p,
                                      size_t limbs)
{
    vec size = vec_min(heads->size, vec_splat(p->size_cap, 4), TAM_UNSIGNED, 4);
    vmask same = vec_equal(size, vec_splat(p->size, 4), 4);

    TAM_UNROLL
    for (size_t i = 0; i < limbs; i++)
        same = vmask_and(same,
                         vec_equal(vec_and(heads->limbs[i], vec_splat(p->used[i], 4)),
                                   vec_splat(p->limbs[i], 4), 4),
                         4);
    return same;
}

/* One needle of `width` to 2 * `width` bytes is two loads that overlap. So are a long one's ends.
 */
static TAM_INLINE uint64_t match_ends(const struct match *m, const struct tam_strings *s,
                                      size_t row, uint64_t rows, size_t width,
                                      enum tam_string_layout layout)
{
    const struct tam_bytes needle = m->needles[0];
    const size_t last = needle.size - width;
    const size_t most_spare = m->anchor == WHOLE ? 0 : SIZE_MAX - needle.size;
    const size_t at_end = m->anchor == AT_END ? SIZE_MAX : 0;
    const uint64_t head = tam_load_uint(needle.data, 0, width);
    const uint64_t tail = tam_load_uint(needle.data + last, 0, width);
    uint64_t passed = 0;

    for (; rows; rows &= rows - 1) {
        const struct tam_bytes x = tam_string_at(s, row + tam_lowest_bit(rows), layout);
        const size_t spare = x.size - needle.size;

        if (layout == TAM_VIEWS)
            prefetch_after(x.data);
        if (spare > most_spare)
            continue;

        const uint8_t *at = x.data + (spare & at_end);
        uint64_t difference =
            (tam_load_uint(at, 0, width) ^ head) | (tam_load_uint(at + last, 0, width) ^ tail);

        if (width == 8 && last > 16)
            difference = difference || !tam_same_bytes(at + 8, needle.data + 8, last - 8);
        else if (width == 8 && last > 8)
            difference |= tam_difference(at, needle.data, 8, 8);
        passed |= (uint64_t)!difference << tam_lowest_bit(rows);
    }
    return passed;
}

static TAM_INLINE uint64_t match_rows_as(const struct match *m, const struct tam_strings *s,
                                         size_t row, uint64_t rows, enum tam_string_layout layout)
{
    const size_t size = m->needles->size;
    uint64_t passed = 0;

    if (m->count == 1 && size)
        return size >= 8   ? match_ends(m, s, row, rows, 8, layout)
               : size >= 4 ? match_ends(m, s, row, rows, 4, layout)
               : size >= 2 ? match_ends(m, s, row, rows, 2, layout)
                           : match_ends(m, s, row, rows, 1, layout);
    if (m->anchor != WHOLE)
        return rows;
    for (; rows; rows &= rows - 1) {
        const struct tam_bytes x = tam_string_at(s, row + tam_lowest_bit(rows), layout);

        for (size_t i = 0; i < m->count; i++)
            passed |= (uint64_t)tam_same_string(x, m->needles[i]) << tam_lowest_bit(rows);
    }
    return passed;
}

/* Which of some rows, among the 64 from `row`, match. */
static TAM_NOINLINE uint64_t match_rows(const struct match *m, const struct tam_strings *s,
                                        size_t row, uint64_t rows)
{
    return s->layout == TAM_OFFSETS_32 ? match_rows_as(m, s, row, rows, TAM_OFFSETS_32)
           : s->layout == TAM_VIEWS    ? match_rows_as(m, s, row, rows, TAM_VIEWS)
                                       : match_rows_as(m, s, row, rows, s->layout);
}

/* One pass of vectors over whole words, from row `start` to `end`. */
struct pass {
    const struct tam_strings *strings;
    struct tam_strings source; /* of the limbs: for a suffix, it starts where that would */
    size_t start, end, limbs;
    size_t parts;  /* of a window, or 0 */
    size_t fewest; /* rows in a word, for it to be worth the vectors */
    bool last;     /* so the other words are decided by rows */
};

/* Which of the 64 rows from `word` match in their heads. `first` is a copy of the first pattern. */
static TAM_INLINE uint64_t match_word(const struct match *m, const struct pattern *first,
                                      const struct tam_strings *s, const struct tam_strings *source,
                                      size_t word, size_t count, size_t limbs, size_t parts,
                                      vec *furthest, enum tam_string_layout layout)
{
    vmask groups[VEC_GROUPS];

    NO_UNROLL
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        struct heads heads[4];
        vmask results[4];

        TAM_UNROLL
        for (size_t v = 0; v < 4; v++) {
            const size_t row = word + (4 * g + v) * VEC_ROWS;

            if (parts)
                heads[v] = load_window(s, source, row, parts, furthest, layout);
            else if (limbs || layout == TAM_VIEWS)
                heads[v] = load_heads(s, source, row, layout);
            else
                heads[v] = (struct heads){.size = load_sizes(s, row, layout)};
            results[v] = match_pattern(&heads[v], first, limbs);
        }
        NO_UNROLL
        for (size_t i = 1; i < count; i++) {
            TAM_UNROLL
            for (size_t v = 0; v < 4; v++)
                results[v] =
                    vmask_or(results[v], match_pattern(&heads[v], &m->patterns[i], limbs), 4);
        }
        groups[g] = vmask_narrow(results, 4);
    }
    return vmask_word(groups);
}

/* With `parts`, it loads windows of that size. Returns the row where those stopped holding. */
static TAM_INLINE size_t match_heads(uint64_t *mask, const struct match *m, const struct pass *pass,
                                     size_t count, size_t limbs, size_t parts,
                                     enum tam_string_layout layout)
{
    /* Copies, which no store to the mask can change. */
    const struct tam_strings s = *pass->strings, source = pass->source;
    const struct pattern first = m->patterns[0];
    const size_t start = pass->start, end = pass->end, fewest = pass->fewest;
    /* Offsets and their data are two streams already. */
    const bool is_cut = VIEW_STREAMS > 1 && layout == TAM_VIEWS && m->is_multi_stream;
    const size_t part =
        is_cut ? 64 * tam_words((end - start + VIEW_STREAMS - 1) / VIEW_STREAMS) : 64;

    for (size_t turn = start; turn < start + part; turn += 64) {
        for (size_t word = turn; word < end; word += part) {
            const uint64_t rows = mask[word / 64];
            vec furthest = vec_splat(0, 4);

            if (__builtin_expect(tam_popcount(rows) < fewest, false)) {
                if (rows && pass->last)
                    mask[word / 64] = match_rows(m, pass->strings, word, rows);
                continue;
            }

            const uint64_t found =
                match_word(m, &first, &s, &source, word, count, limbs, parts, &furthest, layout);

            if (parts && !window_holds(furthest, parts))
                return word;
            mask[word / 64] = rows & found;
        }
    }
    return end;
}

static TAM_INLINE size_t match_limbs(uint64_t *mask, const struct match *m, const struct pass *pass,
                                     size_t count, enum tam_string_layout layout)
{
    if (has_windows(layout) && pass->parts)
        return pass->parts == 1 ? match_heads(mask, m, pass, count, 1, 1, layout)
                                : match_heads(mask, m, pass, count, 1, 2, layout);
    switch (pass->limbs) {
    case 0:
        return match_heads(mask, m, pass, count, 0, 0, layout);
    case 1:
        return match_heads(mask, m, pass, count, 1, 0, layout);
    case 2:
        return match_heads(mask, m, pass, count, 2, 0, layout);
    default:
        return match_heads(mask, m, pass, count, 3, 0, layout);
    }
}

static TAM_INLINE size_t match_layout(uint64_t *mask, const struct match *m,
                                      const struct pass *pass, size_t count)
{
    switch (pass->strings->layout) {
    case TAM_OFFSETS_32:
        return match_limbs(mask, m, pass, count, TAM_OFFSETS_32);
    case TAM_OFFSETS_64:
        return match_limbs(mask, m, pass, count, TAM_OFFSETS_64);
    case TAM_VIEWS:
        return match_limbs(mask, m, pass, count, TAM_VIEWS);
    default:
        return match_limbs(mask, m, pass, count, TAM_FIXED_SIZE);
    }
}

static TAM_NOINLINE size_t match_one(uint64_t *mask, const struct match *m, const struct pass *pass)
{
    return match_layout(mask, m, pass, 1);
}

static TAM_NOINLINE size_t match_list(uint64_t *mask, const struct match *m,
                                      const struct pass *pass)
{
    return match_layout(mask, m, pass, m->count);
}

/* Where a window fails, it goes on with a wider one, or without. */
static void run_pass(uint64_t *mask, const struct match *m, struct pass pass)
{
    /* An emulated tier does without the loops for one needle, which are large. */
    for (; pass.start < pass.end; pass.parts = pass.parts == 1 ? 2 : 0)
        pass.start = (VEC_NATIVE && m->count == 1 ? match_one : match_list)(mask, m, &pass);
}

/* Makes the source start `size` bytes before each row ends, from the first word that has them. */
static void load_from_ends(struct pass *pass, size_t size)
{
    const struct tam_strings *s = pass->strings;

    while (pass->start < pass->end &&
           (size_t)(tam_string_start(s, pass->start + 1, s->layout) - s->begin) < size)
        pass->start += 64;
    if (pass->start == pass->end)
        return;
    if (s->layout == TAM_FIXED_SIZE) {
        pass->source.rows += (ptrdiff_t)(s->width - size);
    } else {
        pass->source.rows += s->width;
        pass->source.data -= size;
    }
}

/* Rows that lie far apart are each a cache miss, so they are asked for some words ahead. */
static void match_words(uint64_t *mask, const struct match *m, const struct tam_strings *s,
                        size_t start, size_t end)
{
    enum { ROWS_AHEAD = 8 * 64 };

    for (size_t row = start; row < end; row += 64) {
        const size_t soon = row + ROWS_AHEAD;
        const uint64_t coming = soon < end ? mask[soon / 64] : 0;

        for (uint64_t left = tam_popcount(coming) > FEW_ROWS ? 0 : coming; left; left &= left - 1)
            __builtin_prefetch(tam_string_at(s, soon + tam_lowest_bit(left), s->layout).data);
        if (mask[row / 64])
            mask[row / 64] = match_rows(m, s, row, mask[row / 64]);
    }
}

static TAM_NOINLINE void match(uint64_t *mask, const struct tam_strings *s, size_t n,
                               const struct tam_bytes *needles, size_t count, enum anchor anchor,
                               bool is_multi_stream)
{
    const size_t end = sizes_fit(s, s->layout) ? n / 64 * 64 : 0;
    struct match m;

    m.anchor = anchor;
    m.needles = needles;
    m.count = count;
    m.is_multi_stream = is_multi_stream;
    plan_match(&m, s->layout);

    struct pass heads = {s, *s, 0, end, m.limbs, .fewest = FEW_ROWS, .last = m.decided};

    if (s->layout != TAM_VIEWS) {
        struct pass sizes = {s, *s, .end = end, .fewest = 2};

        if (anchor == AT_END)
            load_from_ends(&heads, needles->size);
        while (heads.start < heads.end && !has_limbs(&heads.source, heads.end - 64, s->layout))
            heads.end -= 64;

        /* Limbs that cannot decide are worth loading only where the sizes leave many rows. */
        if (anchor == WHOLE && !m.decided)
            heads.fewest = 28;
        else
            sizes.start = heads.end;
        run_pass(mask, &m, sizes);
        if (m.limbs == 1) {
            const size_t size = (size_t)(s->end - s->begin);

            heads.parts = size <= 4 * n ? 1 : size <= 8 * n ? 2 : 0;
        }
    }
    run_pass(mask, &m, heads);
    match_words(mask, &m, s, 0, m.decided ? heads.start : heads.end);
    match_words(mask, &m, s, heads.end, n);
}

static void strings_equal(uint64_t *mask, const struct tam_strings *s, size_t n,
                          const struct tam_bytes *needles, size_t count)
{
    match(mask, s, n, needles, count, WHOLE, false);
}

static void strings_start(uint64_t *mask, const struct tam_strings *s, size_t n,
                          struct tam_bytes needle)
{
    match(mask, s, n, &needle, 1, AT_START, false);
}

static void strings_end(uint64_t *mask, const struct tam_strings *s, size_t n,
                        struct tam_bytes needle)
{
    match(mask, s, n, &needle, 1, AT_END, false);
}

#endif
