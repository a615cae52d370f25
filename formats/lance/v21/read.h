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

    /* NULL, or the rows that matter, with row `start` in bit `mask_offset`. */
    const uint64_t *mask;
    size_t mask_offset;
    bool keeps_rows; /* the others may be blank, but are not left out; never with lists */
};

TAM_MUST_USE int tam_v21_read_mini_block(const struct tam_v21_read *read);
TAM_MUST_USE int tam_v21_read_constant(const struct tam_v21_read *read);
TAM_MUST_USE int tam_v21_read_full_zip(const struct tam_v21_read *read);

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
