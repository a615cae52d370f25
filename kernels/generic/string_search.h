/* Contains. Three bytes of the needle are sought at 64 places a step, and each hit is verified.
 * Where many rows of a word are selected and lie end to end, they are searched as one text. */
#ifndef TAMIS_KERNELS_GENERIC_STRING_SEARCH_H
#define TAMIS_KERNELS_GENERIC_STRING_SEARCH_H

#include "kernels/generic/string_heads.h"

enum {
    LONGEST_PROBED = 64, /* verifying a longer needle at every place could take too long */
    DENSE_ROWS = 20,     /* of a word, from which its text is searched whole */
    LONGEST_GAP = 512,   /* between the views of one text */
    STEPS_AT_ONCE = 64,
};

struct search {
    struct tam_bytes needle;
    size_t middle, last;
    vec bytes[3];
};

/* The places from `at` where the three bytes are. Reads 64 + search->last bytes. */
static TAM_INLINE uint64_t probe(const struct search *search, const uint8_t *at)
{
    vmask groups[VEC_GROUPS];

    TAM_UNROLL
    for (size_t g = 0; g < VEC_GROUPS; g++, at += VEC_BYTES)
        groups[g] =
            vmask_and(vmask_and(vec_equal(vec_load(at), search->bytes[0], 1),
                                vec_equal(vec_load(at + search->middle), search->bytes[1], 1), 1),
                      vec_equal(vec_load(at + search->last), search->bytes[2], 1), 1);
    return vmask_word(groups);
}

static TAM_INLINE bool is_needle(const struct search *search, const uint8_t *at)
{
    return search->needle.size <= 3 || tam_same_bytes(at, search->needle.data, search->needle.size);
}

/* How many bytes can be read from the start of a row's string. */
static TAM_INLINE size_t readable(const struct tam_strings *s, size_t row, size_t n,
                                  struct tam_bytes x, enum tam_string_layout layout)
{
    if (layout != TAM_VIEWS)
        return (size_t)(s->end - x.data);
    if (x.size <= TAM_VIEW_ROOM)
        return (n - row) * TAM_VIEW_BYTES - 4;
    if (!s->buffer_sizes)
        return x.size;

    const uint8_t *view = s->rows + row * TAM_VIEW_BYTES;
    const int64_t size = tam_load_int(s->buffer_sizes, tam_load_uint(view, 2, 4), 8);

    return (size_t)TAM_MAX(size - tam_load_int(view, 3, 4), 0);
}

static TAM_INLINE bool search_string(const struct search *search, struct tam_bytes x, size_t room)
{
    if (room < TAM_MAX(x.size, search->last) + 64 || search->needle.size > LONGEST_PROBED)
        return memmem(x.data, x.size, search->needle.data, search->needle.size);

    /* A string that is too short has no places, which costs less than a branch. */
    for (size_t places = TAM_MAX(x.size, search->last) - search->last;;
         places -= 64, x.data += 64) {
        uint64_t hits = probe(search, x.data) & tam_low_bits(places);

        if (search->needle.size <= 3 && places <= 64)
            return hits;
        for (; hits; hits &= hits - 1)
            if (is_needle(search, x.data + tam_lowest_bit(hits)))
                return true;
        if (places <= 64)
            return false;
    }
}

static TAM_INLINE uint64_t search_rows(const struct search *search, const struct tam_strings *s,
                                       size_t first, size_t n, uint64_t rows,
                                       enum tam_string_layout layout)
{
    const bool is_dense = tam_popcount(rows) > FEW_ROWS;
    uint64_t found = 0;

    for (; rows; rows &= rows - 1) {
        const size_t row = first + tam_lowest_bit(rows);
        const struct tam_bytes x = tam_string_at(s, row, layout);

        if (is_dense)
            prefetch_after(x.data);
        found |= (uint64_t)search_string(search, x, readable(s, row, n, x, layout))
                 << tam_lowest_bit(rows);
    }
    return found;
}

/* Which of the 64 rows from `first` holds a byte: a binary search without branches. */
static TAM_INLINE size_t row_of(const struct tam_strings *s, size_t first, const uint8_t *at,
                                enum tam_string_layout layout)
{
    size_t row = first;

    TAM_UNROLL
    for (size_t step = 16; step; step /= 4) {
        size_t passed = 0;

        TAM_UNROLL
        for (size_t i = 1; i < 4; i++)
            passed += tam_string_start(s, row + i * step, layout) <= at;
        row += passed * step;
    }
    return row;
}

/* Steps with hits are noted first and visited afterwards, so the scan has no branch to miss.
 * `ends` is NULL if each row ends where the next starts. */
static TAM_INLINE uint64_t search_text(const struct search *search, const struct tam_strings *s,
                                       size_t first, const uint32_t *ends, size_t *n_hits,
                                       enum tam_string_layout layout)
{
    const uint8_t *at = tam_string_start(s, first, layout);
    const uint8_t *end = tam_string_start(s, first + 64, layout);
    uint64_t found = 0;

    while (at < end) {
        const size_t size = TAM_MIN((size_t)(end - at), (size_t)64 * STEPS_AT_ONCE);
        const uint8_t *steps[STEPS_AT_ONCE];
        uint64_t hits[STEPS_AT_ONCE];
        size_t count = 0;

        for (const uint8_t *stop = at + size; at < stop; at += 64) {
            prefetch_after(at);
            steps[count] = at;
            hits[count] = probe(search, at);
            count += hits[count] != 0;
        }
        for (size_t i = 0; i < count; ++*n_hits) {
            const uint8_t *hit = steps[i] + tam_lowest_bit(hits[i]);
            const size_t row = row_of(s, first, hit, layout);
            const bool fits = hit + search->last <
                              (ends ? s->data + ends[row] : tam_string_start(s, row + 1, layout));
            const bool matches = is_needle(search, hit);

            found |= (uint64_t)(fits & matches) << (row - first);
            hits[i] &= hits[i] - 1;
            i += !hits[i];
        }
    }
    return found;
}

/* Views as the offsets of one text, in which gaps may follow the rows. */
struct lined_up {
    struct tam_strings text;
    uint32_t starts[65], ends[64];
};

/* Writers tend to lay long strings in order in one buffer. If the selected ones of 64 rows are so,
 * and close together, this lines them up, with the other rows empty, and returns them. */
static uint64_t line_up_views(struct lined_up *out, const struct tam_strings *s, size_t first,
                              uint64_t rows)
{
    const uint8_t *views = s->rows + first * TAM_VIEW_BYTES;
    vmask groups[VEC_GROUPS];

    NO_UNROLL
    for (size_t g = 0; g < VEC_GROUPS; g++) {
        vmask is_long[4];

        TAM_UNROLL
        for (size_t v = 0; v < 4; v++) {
            const struct heads heads = load_heads(s, s, first + (4 * g + v) * VEC_ROWS, TAM_VIEWS);

            is_long[v] = vec_greater(heads.size, vec_splat(TAM_VIEW_ROOM, 4), TAM_SIGNED, 4);
        }
        groups[g] = vmask_narrow(is_long, 4);
    }
    rows &= vmask_word(groups);
    if (tam_popcount(rows) < DENSE_ROWS)
        return 0;

    const uint8_t *leader = views + tam_lowest_bit(rows) * TAM_VIEW_BYTES;
    const uint32_t buffer = (uint32_t)tam_load_uint(leader, 2, 4);
    uint32_t end = (uint32_t)tam_load_uint(leader, 3, 4), strays = 0;

    for (size_t i = 0; i < 64; i++, views += TAM_VIEW_BYTES) {
        const uint32_t counts = -(uint32_t)(rows >> i & 1);
        const uint32_t start = (uint32_t)tam_load_uint(views, 3, 4);
        const uint32_t size = (uint32_t)tam_load_uint(views, 0, 4);
        const uint32_t other_buffer = (uint32_t)tam_load_uint(views, 2, 4) ^ buffer;
        const uint32_t gap = (start - end) & counts;

        strays |= (other_buffer & counts) | gap / LONGEST_GAP | (end > INT32_MAX);
        out->starts[i] = end + gap;
        out->ends[i] = end = (end & ~counts) | ((start + size) & counts);
    }
    out->starts[64] = end;
    out->text = (struct tam_strings){TAM_OFFSETS_32, (const uint8_t *)out->starts, 4,
                                     .data = s->buffers[buffer]};
    out->text.end = out->text.data + tam_load_int(s->buffer_sizes, buffer, 8);
    return strays ? 0 : rows;
}

static TAM_INLINE bool can_search_text(const struct search *search, const struct tam_strings *s,
                                       size_t first, enum tam_string_layout layout)
{
    return s->end - tam_string_start(s, first + 64, layout) >= (ptrdiff_t)(64 + search->last);
}

static TAM_INLINE void search_words(uint64_t *mask, const struct tam_strings *strings, size_t n,
                                    struct tam_bytes needle, enum tam_string_layout layout)
{
    const struct tam_strings s = *strings;
    const size_t middle = needle.size / 2, last = needle.size - 1;
    const struct search search = {needle,
                                  middle,
                                  last,
                                  {vec_splat(needle.data[0], 1), vec_splat(needle.data[middle], 1),
                                   vec_splat(needle.data[last], 1)}};
    /* A row's search stops at its first match, so it wins where hits outnumber the rows. */
    size_t n_hits = 0, n_rows = 256;

    for (size_t row = 0; row < n; row += 64) {
        const uint64_t rows = mask[row / 64];
        const bool as_text = tam_popcount(rows) >= DENSE_ROWS && row + 64 <= n &&
                             needle.size <= LONGEST_PROBED && 2 * n_hits < n_rows;
        uint64_t searched = 0, found = 0;

        if (as_text && layout != TAM_VIEWS && can_search_text(&search, &s, row, layout)) {
            searched = rows;
            found = search_text(&search, &s, row, NULL, &n_hits, layout);
        } else if (as_text && layout == TAM_VIEWS && s.buffer_sizes) {
            struct lined_up views;
            const uint64_t lined_up = line_up_views(&views, strings, row, rows);

            if (lined_up && can_search_text(&search, &views.text, 0, TAM_OFFSETS_32)) {
                searched = lined_up;
                found = search_text(&search, &views.text, 0, views.ends, &n_hits, TAM_OFFSETS_32);
            } else {
                n_hits += 32; /* soon stops the attempts, if they keep failing */
            }
        }
        n_rows += tam_popcount(searched);
        mask[row / 64] =
            (found & searched) | search_rows(&search, &s, row, n, rows & ~searched, layout);
    }
}

static void strings_contain(uint64_t *mask, const struct tam_strings *s, size_t n,
                            struct tam_bytes needle)
{
    if (!needle.size)
        return;
    switch (s->layout) {
    case TAM_OFFSETS_32:
        search_words(mask, s, n, needle, TAM_OFFSETS_32);
        break;
    case TAM_OFFSETS_64:
        search_words(mask, s, n, needle, TAM_OFFSETS_64);
        break;
    case TAM_VIEWS:
        search_words(mask, s, n, needle, TAM_VIEWS);
        break;
    case TAM_FIXED_SIZE:
        search_words(mask, s, n, needle, TAM_FIXED_SIZE);
        break;
    }
}

#endif
