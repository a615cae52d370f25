/* A morsel is the range of rows of one chunk that a thread works on at a time. This file reads its
 * columns, and keeps the memory that they take within a budget. */
#ifndef TAMIS_SCAN_MORSEL_H
#define TAMIS_SCAN_MORSEL_H

#include "arrow/view.h"
#include "scan/source.h"

/* The columns that are read for a morsel of several rows take at most about this much. */
#define TAM_MORSEL_BYTES ((size_t)32 << 20)

struct tam_morsel {
    struct tam_chunk *chunk; /* a reference; NULL for no morsel */
    int64_t start;           /* in the chunk */
    int64_t fragment_row;    /* `start`, counted from the start of the fragment */
    size_t rows;
    bool all_pass; /* the filter passes every row, though some may be deleted */
    bool has_gaps; /* some rows lie between the scan's ranges */
    /* The memory of the columns that have been read, if the reader copies or decodes them. `bytes`
     * grows with the number of rows, and `fixed_bytes` is what a smaller morsel would need too. */
    size_t bytes, fixed_bytes;
};

/* Fills in the rest of a request, as described below, for some of the morsel's rows. */
void tam_morsel_complete_request(const struct tam_morsel *morsel, const struct tam_field *field,
                                 struct tam_span rows, tamis_read_request *request);

/* Reads a column of the morsel. The caller sets only the request's bitmaps, `accepts_codes` and
 * `wanted`, which here has a flag for each field id of the schema, and releases *out. EOVERFLOW if
 * the rows are too large, so that the morsel should be cut. */
TAM_MUST_USE int tam_morsel_read(struct tam_morsel *morsel, const struct tam_field *field,
                                 tamis_read_request request, struct tam_held **out,
                                 tamis_error *error);

/* For a reader with `read_blocks`: calls it for some of the morsel's rows. The request is as above.
 */
TAM_MUST_USE int tam_morsel_read_blocks(const struct tam_morsel *morsel,
                                        const struct tam_field *field, struct tam_span rows,
                                        tamis_read_request request,
                                        struct tam_block_request *blocks, tamis_error *error);

/* The most rows that a morsel should start with, judging by the widths of the fields that are
 * `wanted`, by field id. */
size_t tam_morsel_fit(const tamis_source *source, const uint8_t *wanted);

#endif
