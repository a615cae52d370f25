/* Decodes the values of a page, in any of Parquet's encodings, into one block. */
#ifndef TAMIS_FORMATS_PARQUET_PAGE_VALUES_H
#define TAMIS_FORMATS_PARQUET_PAGE_VALUES_H

#include "encoding/block.h"
#include "formats/io/file.h"
#include "formats/parquet/schema.h"

/* The block has codes, bits, strings with offsets of 32 bits, or words that may still need
 * tam_parquet_convert(). It does not yet point to a dictionary. Starts zeroed. */
struct tam_parquet_values {
    struct tam_block block;
    bool is_coded;
    struct tam_growing data, offsets; /* keep the block's bytes alive */
};

/* Decodes the values of n slots. A page stores only those that are set in `validity`, which may be
 * NULL; the others become blank. The caller frees *out, also after a failure. */
TAM_MUST_USE int tam_parquet_values_decode(struct tam_decoder *decoder,
                                           const struct tam_parquet_leaf *leaf, int64_t encoding,
                                           struct tam_slice stored, const uint64_t *validity,
                                           size_t n, struct tam_parquet_values *out);

static inline void tam_parquet_values_free(struct tam_parquet_values *values)
{
    tam_growing_free(&values->data);
    tam_growing_free(&values->offsets);
}

#endif
