/* A page's index, which is made at its first read: where its chunks lie, and its dictionary or its
 * FSST symbols. */
#ifndef TAMIS_FORMATS_LANCE_V21_INDEX_H
#define TAMIS_FORMATS_LANCE_V21_INDEX_H

#include "encoding/dictionary.h"
#include "formats/lance/v21/page.h"

/* A constant page with levels is cut into chunks of this many entries. */
#define TAM_V21_CONSTANT_CHUNK 4096

struct tam_v21_chunk {
    uint64_t position; /* in the page's data; for a constant page, in its entries */
    uint64_t row;      /* the rows that start before it */
    uint32_t n_values;
    bool continues; /* its first entries belong to a row that began in an earlier chunk */
};

struct tam_v21_index {
    struct tam_ref ref;
    struct tam_v21_chunk *chunks; /* and one more that marks the end */
    size_t n_chunks;
    struct tam_dictionary dictionary;
    const struct tam_fsst *fsst;
    struct tam_growing rep, def; /* a constant page's repetition and definition levels, decoded */
    struct tam_arena arena;
};

/* Thread-safe. The caller releases (*out)->ref. */
TAM_MUST_USE int tam_v21_index_get(struct tam_decoder *decoder, struct tam_v21_inflater *inflater,
                                   const struct tam_v21_leaf *leaf, size_t page,
                                   struct tam_v21_index **out);

#endif
