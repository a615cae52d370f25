/* Reads some rows of one page, in each of the layouts: into Arrow, or as blocks for a visitor. */
#ifndef TAMIS_FORMATS_LANCE_V21_READ_H
#define TAMIS_FORMATS_LANCE_V21_READ_H

#include "arrow/view.h"
#include "formats/lance/v21/index.h"

struct tam_v21_read {
    struct tam_decoder *decoder;
    struct tam_v21_inflater *inflater;
    const struct tam_v21_leaf *leaf;

    /* Where the rows go: to a visitor of blocks, or else into a shape and its values. */
    struct tam_block_request *blocks;
    struct tam_shape *shape;
    struct tam_values *values; /* NULL if only the shape is wanted */
    bool is_alone;             /* no other page is read */

    const struct tam_v21_page *page;
    const struct tam_v21_index *index;
    uint64_t start, end; /* rows of the page */
    /* The part of the page's data that holds the selected rows, from `data_start` on. */
    struct tam_slice data;
    uint64_t data_start;

    /* NULL, or the selected rows, with row `start` in bit `mask_offset`. */
    const uint64_t *mask;
    size_t mask_offset;
    bool keeps_rows; /* the others may be blank, but are not left out; never with lists */
};

/* The pages that hold some rows of the leaf. */
static inline struct tam_span tam_v21_pages_of(const struct tam_v21_leaf *leaf,
                                               struct tam_span rows)
{
    const size_t first = tam_lance_page_of(&leaf->stored, rows.start);

    return (struct tam_span){first, tam_lance_page_of(&leaf->stored, rows.start + rows.length - 1) +
                                        1 - first};
}

/* Points the read at those of the leaf's `rows` that lie in a page, and calls `action`. */
TAM_MUST_USE int tam_v21_read_page(struct tam_v21_read *read, size_t page, struct tam_span rows,
                                   int (*action)(struct tam_v21_read *read));

/* These append to the shape and the values. */
TAM_MUST_USE int tam_v21_read_constant(const struct tam_v21_read *read);
TAM_MUST_USE int tam_v21_read_full_zip(struct tam_v21_read *read);

/* This calls the visitor of blocks, for a leaf that is in no list. */
TAM_MUST_USE int tam_v21_visit_constant(const struct tam_v21_read *read);

/* This does either. */
TAM_MUST_USE int tam_v21_read_mini_block(struct tam_v21_read *read);

/* As `read_blocks` of struct tam_lance_format. */
TAM_MUST_USE int tam_v21_read_blocks(void *state, const tamis_read_request *request,
                                     struct tam_block_request *blocks, tamis_error *error);

/* Appends the page's entries that are in a mask, or all of them, to the shape. */
static inline int tam_v21_add_levels(const struct tam_v21_read *read, struct tam_levels levels,
                                     const uint64_t *mask)
{
    levels.layers = read->page->layers;
    levels.max_def = read->page->max_def;
    return tam_shape_add(read->shape, &levels, mask);
}

/* Begins to read the bytes [start, end) of the page's data. tam_sparse_end() is to put them in
 * read->data, which the caller then releases. */
static inline int tam_v21_begin_data(struct tam_v21_read *read, uint64_t start, uint64_t end,
                                     struct tam_sparse_read *sparse)
{
    const struct tam_lance_file *file = read->leaf->file;

    TAM_TRY(tam_budget_check(&read->decoder->budget, end - start, read->decoder->error));
    read->data_start = start;
    tam_sparse_begin(sparse, file->stored, file->pool,
                     (struct tam_extent){read->page->data.start + start, end - start},
                     read->decoder->error);
    return 0;
}

static inline const uint8_t *tam_v21_data_at(const struct tam_v21_read *read, uint64_t position)
{
    return read->data.bytes.data + (position - read->data_start);
}

/* The selected rows in [row, row + n), where n is at most TAM_DECODE_TILE. Their mask lasts until
 * the next call. */
static inline struct tam_rows tam_v21_rows_at(const struct tam_v21_read *read, uint64_t row,
                                              size_t n)
{
    return tam_selected_rows(read->decoder, read->mask, read->mask_offset + (row - read->start),
                             (struct tam_span){0, n});
}

/* Passes over n rows that are not selected, where n is at most TAM_DECODE_TILE. */
static inline int tam_v21_skip_rows(const struct tam_v21_read *read, size_t n)
{
    if (!read->keeps_rows)
        return 0;
    TAM_TRY(tam_v21_add_levels(read, (struct tam_levels){.n = n}, NULL));
    return read->values ? tam_values_add_blanks(read->values, n) : 0;
}

#endif
