/* Reading some rows of one page, in each layout. */
#ifndef TAMIS_FORMATS_LANCE_V21_READ_H
#define TAMIS_FORMATS_LANCE_V21_READ_H

#include "formats/lance/v21/index.h"
#include "formats/lance/v21/shape.h"

struct tam_v21_read {
    struct tam_v21_job *job;
    const struct tam_v21_leaf *leaf;
    struct tam_v21_shape *shape;
    struct tam_v21_values *values; /* NULL if only the shape is wanted */
    bool keeps_codes;              /* the values are uint32 codes, yet unchecked */
    bool is_alone;                 /* no other page is read */

    const struct tam_v21_page *page;
    const struct tam_v21_index *index;
    uint64_t start, end; /* rows of the page */
    /* The part of the page's data that holds the rows that matter, from `data_start` on. */
    struct tam_slice data;
    uint64_t data_start;

    /* NULL, or the rows that matter, with row `start` in bit `mask_offset`. */
    const uint64_t *mask;
    size_t mask_offset;
    bool keeps_rows; /* the others may be blank, but are not left out; never with lists */
};

TAM_MUST_USE int tam_v21_read_mini_block(struct tam_v21_read *read);
TAM_MUST_USE int tam_v21_read_constant(const struct tam_v21_read *read);
TAM_MUST_USE int tam_v21_read_full_zip(struct tam_v21_read *read);

/* Begins to read the bytes [start, end) of the page's data. tam_sparse_end() is to put them in
 * read->data, which the caller then releases. */
static inline int tam_v21_begin_data(struct tam_v21_read *read, uint64_t start, uint64_t end,
                                     struct tam_sparse_read *sparse)
{
    const struct tam_lance_file *file = read->leaf->file;

    TAM_TRY(tam_budget_check(&read->job->budget, end - start, read->job->error));
    read->data_start = start;
    tam_sparse_begin(sparse, file->stored, file->pool,
                     (struct tam_extent){read->page->data.start + start, end - start},
                     read->job->error);
    return 0;
}

static inline const uint8_t *tam_v21_data_at(const struct tam_v21_read *read, uint64_t position)
{
    return read->data.bytes.data + (position - read->data_start);
}

/* Those that matter of up to a tile of rows from `row`. Their mask lasts until the next call. */
static inline struct tam_rows tam_v21_rows_at(const struct tam_v21_read *read, uint64_t row,
                                              size_t n)
{
    const struct tamis_kernels *kernels = read->job->kernels;
    uint64_t *mask = read->job->scratch->rows;

    if (!read->mask)
        return tam_all_rows(0, n);
    kernels->logic[TAM_COPY](mask, read->mask, read->mask_offset + (row - read->start), n);

    const size_t count = kernels->count(mask, 0, n);

    return (struct tam_rows){0, n, count < n ? mask : NULL, count};
}

/* Passes over up to a tile of rows that do not matter. */
static inline int tam_v21_skip_rows(const struct tam_v21_read *read, size_t n)
{
    if (!read->keeps_rows)
        return 0;
    TAM_TRY(tam_v21_add_levels(read->shape, read->page, (struct tam_v21_levels){.n = n}, NULL));
    return read->values ? tam_v21_add_blanks(read->values, n) : 0;
}

#endif
