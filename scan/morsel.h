/* A morsel: the rows of one chunk that a thread works on at a time, and the memory that they take.
 */
#ifndef TAMIS_SCAN_MORSEL_H
#define TAMIS_SCAN_MORSEL_H

#include "arrow/view.h"
#include "scan/source.h"

/* The columns that are read for a morsel of several rows take at most about this much. */
#define TAM_MORSEL_BYTES ((size_t)32 << 20)

struct tam_morsel {
    struct tam_chunk *chunk; /* a reference; NULL for no morsel */
    int64_t start;           /* in the chunk */
    int64_t fragment_row;
    size_t rows;
    bool all_pass; /* unless deleted */
    /* The memory of the columns that have been read, if the source copies or decodes them: what
     * depends on the number of rows, and what a smaller morsel would need all the same. */
    size_t bytes, fixed_bytes;
};

/* Reads a column of the morsel, with the request's flags and bitmaps. `request.wanted` is by field
 * id. EOVERFLOW if the rows are too large, so that the morsel should be cut. */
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
