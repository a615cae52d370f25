/* A data page, decoded far enough that any of its rows can be tested or read at once.
 *
 * A page has an *entry*, a pair of levels, for each value and for each null or empty list. An entry
 * has a *slot* in the leaf's Arrow array, unless it is such a list. Without lists, rows, entries
 * and slots are the same. */
#ifndef TAMIS_FORMATS_PARQUET_PAGE_H
#define TAMIS_FORMATS_PARQUET_PAGE_H

#include "formats/parquet/body.h"
#include "formats/parquet/page_values.h"

struct tam_parquet_page {
    struct tam_ref ref;
    size_t rows, n_entries;
    size_t ready;   /* the rows that were decoded, which are all unless fewer were ordered */
    bool continues; /* its first row began in the page before */

    struct tam_parquet_values values; /* for each slot */
    const uint64_t *validity;         /* for each slot; NULL if none is null */

    /* As encoding/levels.h takes them. `def` is NULL if all are 0, and for a top-level leaf. */
    const uint16_t *rep, *def;
    /* With lists: the first entry of each row and of the one after, and which entries have a slot.
     * The latter is NULL if all do. */
    const uint32_t *row_starts;
    const uint64_t *slots;

    size_t bytes; /* about how much memory it holds */
    size_t n_buffers;
    struct tam_ref *buffers[5]; /* of the five arrays above */
};

/* The decoder needs scratch space, and no budget. The caller releases *out. */
TAM_MUST_USE int tam_parquet_page_decode(struct tam_decoder *decoder,
                                         const struct tam_parquet_leaf *leaf,
                                         const struct tam_parquet_body *body,
                                         struct tam_parquet_page **out);

#endif
