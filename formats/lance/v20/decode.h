/* From the pages of format 2.0 to Arrow. Every array that is made has an offset of 0, a known null
 * count, and offsets that start at 0. It starts zeroed, and the caller releases it also after a
 * failure. Rows are never empty, and have a mask only if it leaves some out. */
#ifndef TAMIS_FORMATS_LANCE_V20_DECODE_H
#define TAMIS_FORMATS_LANCE_V20_DECODE_H

#include "arrow/select.h"
#include "encoding/cache.h"
#include "encoding/dictionary.h"
#include "formats/lance/column.h"
#include "formats/lance/v20/page.h"

struct tam_v20_decoder {
    const struct tam_lance_context *context;
    const struct tam_lance_file *file;
    struct tam_decoder *shared; /* by all the pages of a read, and so is its budget */
    struct tam_page_cache *cache;
    const uint8_t *wanted;  /* from the array's own field on */
    const uint64_t *needed; /* this and the next are as in tamis_read_request */
    bool accepts_codes;
    /* NULL, or the only rows whose flat values need be read. Below fixed-size lists, each of its
     * bits stands for several. */
    const uint64_t *used;
    size_t used_bits;
    tamis_error *error;
};

/* Any kind of array but a list. */
TAM_MUST_USE int tam_v20_decode(const struct tam_v20_decoder *d, const struct tam_v20_array *array,
                                struct tam_rows rows, struct ArrowArray *out);

/* For a page of the kind TAM_V20_FEW_STRINGS: visits its codes as one block, which is at `position`
 * among the rows that were asked for. */
TAM_MUST_USE int tam_v20_visit_codes(const struct tam_v20_decoder *d,
                                     const struct tam_v20_array *array, struct tam_rows rows,
                                     size_t position, struct tam_block_request *blocks);

/* The rest is what the decoders share. */

/* A range of a buffer, as it is once decompressed. Only the rows that are `used` are sure to be
 * read. After a failure *out is zeroed. */
TAM_MUST_USE int tam_v20_load(const struct tam_v20_decoder *d, const struct tam_v20_buffer *buffer,
                              struct tam_extent range, const uint64_t *used, size_t used_bits,
                              struct tam_slice *out);

/* All of a buffer that is compressed. */
TAM_MUST_USE int tam_v20_inflate(const struct tam_v20_decoder *d,
                                 const struct tam_v20_buffer *buffer, struct tam_slice *out);

/* Gives an array a buffer of `count` values, and sets the pointer at `data` to it. EOVERFLOW past
 * the budget or max_buffer_size. */
TAM_MUST_USE int tam_v20_alloc(const struct tam_v20_decoder *d, struct ArrowArray *array,
                               size_t index, size_t count, size_t width, void *data);

/* EOVERFLOW unless offsets of a field can reach `total`. */
TAM_MUST_USE int tam_v20_check_total(const struct tam_v20_decoder *d, const struct tam_field *field,
                                     size_t total);

/* Counts the nulls, and drops a validity bitmap without any. */
void tam_v20_count_nulls(const struct tam_v20_decoder *d, struct ArrowArray *array);

/* Some rows of `all`, which has just the rows that the mask is over. */
TAM_MUST_USE int tam_v20_select(const struct tam_v20_decoder *d, const struct tam_field *field,
                                const struct ArrowArray *all, struct tam_rows rows,
                                struct ArrowArray *out);

/* Makes an array, without nulls, of all the rows of a block. Those outside the mask may be blank.
 */
TAM_MUST_USE int tam_v20_expand(const struct tam_v20_decoder *d, const struct tam_field *field,
                                const struct tam_block *block, struct tam_rows rows,
                                struct ArrowArray *out);

/* Strings or lists whose offsets and validity are being written. */
struct tam_v20_offsets {
    const struct tam_field *field;
    struct ArrowArray *array;
    uint8_t *offsets;
    uint64_t *validity; /* NULL until the first null */
    size_t rows, total;
};

TAM_MUST_USE int tam_v20_offsets_begin(const struct tam_v20_decoder *d,
                                       const struct tam_field *field, size_t rows,
                                       struct ArrowArray *array, struct tam_v20_offsets *out);

/* The stored ends of a page's rows from `first` on, which must not pass `limit`. */
struct tam_v20_ends {
    struct tam_slice values;
    size_t first;
    uint64_t null_bias, limit;
};

/* The ends of some rows, and of the one before. The caller releases out->values.owner. */
TAM_MUST_USE int tam_v20_load_ends(const struct tam_v20_decoder *d,
                                   const struct tam_v20_array *array, struct tam_rows rows,
                                   uint64_t limit, struct tam_v20_ends *out);

/* Where a row of the page starts, unchecked. */
uint64_t tam_v20_start_of(struct tam_v20_ends ends, size_t row);

/* Appends the rows [start, end) of a page. */
TAM_MUST_USE int tam_v20_offsets_append(const struct tam_v20_decoder *d, struct tam_v20_offsets *to,
                                        struct tam_v20_ends ends, size_t start, size_t end);

TAM_MUST_USE int tam_v20_decode_strings(const struct tam_v20_decoder *d,
                                        const struct tam_v20_array *array, struct tam_rows rows,
                                        struct ArrowArray *out);
TAM_MUST_USE int tam_v20_decode_dictionary(const struct tam_v20_decoder *d,
                                           const struct tam_v20_array *array, struct tam_rows rows,
                                           struct ArrowArray *out);

#endif
