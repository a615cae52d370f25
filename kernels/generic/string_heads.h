/* The sizes and first bytes of strings, a row to each lane of 32 bits. In that form all layouts
 * look alike, and most tests of most rows need nothing else. */
#ifndef TAMIS_KERNELS_GENERIC_STRING_HEADS_H
#define TAMIS_KERNELS_GENERIC_STRING_HEADS_H

#include "kernels/string_row.h"

/* The strings.c of each tier defines these four functions. */

/* Within each block: the first or the second halves of a and b, interleaved. Widths 4 and 8. */
static TAM_INLINE vec vec_zip_low(vec a, vec b, size_t width);
static TAM_INLINE vec vec_zip_high(vec a, vec b, size_t width);

/* Zeros in place of the other bytes. */
static TAM_INLINE vec vec_keep_bytes(vmask keep, vec v);

static TAM_INLINE bool vmask_any(vmask m);

/* A word with no more rows than this is cheaper to test a row at a time. */
enum { FEW_ROWS = 8 };

/* Bytes past a string's size are junk, and so is all but the first limb of a long view. */
struct heads {
    vec size, limbs[TAM_KEY_LIMBS];
};

/* Whether each size is sure to fit a signed lane. */
static TAM_INLINE bool sizes_fit(const struct tam_strings *s, enum tam_string_layout layout)
{
    return layout == TAM_VIEWS || s->end - s->begin <= INT32_MAX;
}

/* The size of a window's parts; see pick_limbs(). */
#ifndef OWN_PICK_LIMBS
#define WINDOW_BYTES 16
#endif

/* Whether the 64 rows from `row` can be loaded: the data has room for the widest window at the last
 * one's start. */
static TAM_INLINE bool has_limbs(const struct tam_strings *s, size_t row,
                                 enum tam_string_layout layout)
{
    return layout == TAM_VIEWS ||
           s->end - tam_string_start(s, row + 63, layout) >= 2 * WINDOW_BYTES;
}

/* The lowest byte of each lane, in all four. */
static TAM_INLINE vec spread_lanes(vec v)
{
    static const uint8_t lowest[] = {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12};

    return vec_look_up(v, vec_table(lowest));
}

static TAM_INLINE vec load_sizes(const struct tam_strings *s, size_t row,
                                 enum tam_string_layout layout)
{
    if (layout == TAM_FIXED_SIZE)
        return vec_splat(s->width, 4);
    if (layout == TAM_OFFSETS_32)
        return vec_sub(vec_load(s->rows + 4 * row + 4), vec_load(s->rows + 4 * row), 4);

    const uint8_t *low = s->rows + 8 * row, *high = low + VEC_BYTES;

    return vec_low_halves(vec_sub(vec_load(low + 8), vec_load(low), 8),
                          vec_sub(vec_load(high + 8), vec_load(high), 8));
}

/* Loads a block for each row and transposes. Plain loads beat the gathers of every CPU. */
static TAM_INLINE void load_columns(vec columns[4], const struct tam_strings *s, size_t row,
                                    enum tam_string_layout layout)
{
    vec rows[4];

    TAM_UNROLL
    for (size_t i = 0; i < 4; i++) {
        const uint8_t *at[VEC_BLOCKS];

        TAM_UNROLL
        for (size_t block = 0; block < VEC_BLOCKS; block++)
            at[block] = layout == TAM_VIEWS ? s->rows + (row + 4 * block + i) * TAM_VIEW_BYTES
                                            : tam_string_start(s, row + 4 * block + i, layout);
        rows[i] = vec_load_blocks(at);
    }

    const vec low[] = {vec_zip_low(rows[0], rows[1], 4), vec_zip_low(rows[2], rows[3], 4)};
    const vec high[] = {vec_zip_high(rows[0], rows[1], 4), vec_zip_high(rows[2], rows[3], 4)};

    columns[0] = vec_zip_low(low[0], low[1], 8);
    columns[1] = vec_zip_high(low[0], low[1], 8);
    columns[2] = vec_zip_low(high[0], high[1], 8);
    columns[3] = vec_zip_high(high[0], high[1], 8);
}

/* With four blocks to a vector, whole loads and permutes take fewer steps than load_columns(). */
static TAM_INLINE struct heads load_views(const uint8_t *views)
{
    const struct wide a = wide_load(views, 16), b = wide_load(views + 2 * VEC_BYTES, 16);

    return (struct heads){vec_low_halves(a.limbs[0], b.limbs[0]),
                          {vec_high_halves(a.limbs[0], b.limbs[0]),
                           vec_low_halves(a.limbs[1], b.limbs[1]),
                           vec_high_halves(a.limbs[1], b.limbs[1])}};
}

/* Of VEC_ROWS rows, with the limbs from `source`: that is `s`, except for a suffix. What the caller
 * does not use is never computed. */
static TAM_INLINE struct heads load_heads(const struct tam_strings *s,
                                          const struct tam_strings *source, size_t row,
                                          enum tam_string_layout layout)
{
    vec columns[4];

    if (layout == TAM_VIEWS && VEC_BLOCKS == 4)
        return load_views(s->rows + row * TAM_VIEW_BYTES);
    load_columns(columns, source, row, layout);
    if (layout == TAM_VIEWS)
        return (struct heads){columns[0], {columns[1], columns[2], columns[3]}};
    return (struct heads){load_sizes(s, row, layout), {columns[0], columns[1], columns[2]}};
}

/* Views need no windows, and narrowing offsets of 64 bits costs more than a window saves. */
static TAM_INLINE bool has_windows(enum tam_string_layout layout)
{
    return layout == TAM_OFFSETS_32 || layout == TAM_FIXED_SIZE;
}

/* Neighbouring short strings lie within a small window of the data, so one load and one shuffle
 * give the first limbs of several rows. A window has 1 or 2 parts of WINDOW_BYTES. Sets *distances
 * to how far each row starts into its window: its limb is right only if window_holds() that. */
#ifndef OWN_PICK_LIMBS
static TAM_INLINE vec pick_limbs(const struct tam_strings *s, size_t row, size_t parts,
                                 vec *distances, enum tam_string_layout layout)
{
    static const uint32_t counting[] = {0, 1, 2, 3};
    const uint8_t *first[VEC_BLOCKS], *second[VEC_BLOCKS];

    /* The four rows of each block share a window. */
    if (layout == TAM_FIXED_SIZE) {
        *distances = (vec)((lanes_32)vec_table(counting) * (uint32_t)s->width);
    } else {
        const vec starts = vec_load(s->rows + 4 * row);

        *distances = vec_sub(starts, vec_look_up(starts, vec_splat(0x03020100, 4)), 4);
    }
    TAM_UNROLL
    for (size_t block = 0; block < VEC_BLOCKS; block++) {
        first[block] = tam_string_start(s, row + 4 * block, layout);
        second[block] = first[block] + WINDOW_BYTES;
    }

    const vec places = vec_add(spread_lanes(*distances), vec_splat(0x03020100, 4), 1);
    const vec window = vec_load_blocks(first);

    return parts == 1 ? vec_look_up(window, places)
                      : vec_look_up_two(window, vec_load_blocks(second), places);
}
#endif

/* Heads with one limb, by pick_limbs(). Keeps the greatest distance in `furthest`. */
static TAM_INLINE struct heads load_window(const struct tam_strings *s,
                                           const struct tam_strings *source, size_t row,
                                           size_t parts, vec *furthest,
                                           enum tam_string_layout layout)
{
    vec distances;
    const vec limbs = pick_limbs(source, row, parts, &distances, layout);

    *furthest = vec_max(*furthest, distances, TAM_UNSIGNED, 4);
    return (struct heads){load_sizes(s, row, layout), {limbs}};
}

static TAM_INLINE bool window_holds(vec furthest, size_t parts)
{
    return !vmask_any(vec_greater(furthest, vec_splat(WINDOW_BYTES * parts - 4, 4), TAM_SIGNED, 4));
}

#endif
