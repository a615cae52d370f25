/* What is worked out once for a page, at its first read. */
#ifndef TAMIS_FORMATS_LANCE_V21_INDEX_H
#define TAMIS_FORMATS_LANCE_V21_INDEX_H

#include "formats/lance/v21/page.h"
#include "formats/lance/v21/values.h"

/* A constant page with levels is cut into chunks of this many entries. */
#define TAM_V21_CONSTANT_CHUNK 4096

struct tam_v21_chunk {
    uint64_t position; /* in the page's data; for a constant page, in its entries */
    uint64_t row;      /* the rows that start before it */
    uint32_t n_values;
    bool continues; /* it starts within a row */
};

struct tam_v21_index {
    struct tam_v21_chunk *chunks; /* and one more that marks the end */
    size_t n_chunks;
    struct tam_v21_dictionary dictionary;
    const struct tam_fsst *fsst;
    struct tam_v21_buffer rep, def; /* all of a constant page */
    struct tam_arena arena;
};

/* Thread-safe. It lasts until tam_v21_index_free() of page->index, which accepts NULL. */
TAM_MUST_USE int tam_v21_index_get(struct tam_v21_job *job, const struct tam_v21_leaf *leaf,
                                   struct tam_v21_page *page, const struct tam_v21_index **out);
void tam_v21_index_free(struct tam_v21_index *index);

#endif
