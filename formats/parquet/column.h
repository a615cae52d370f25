/* An open column chunk. It hands out the pages that hold the rows which a read selects, and loads
 * no others.
 *
 * A page may serve several morsels, and both the filter and the output. So it is kept until the
 * last pass over all its rows, or else until the scan has retired them. Any number of threads may
 * use a column at once. */
#ifndef TAMIS_FORMATS_PARQUET_COLUMN_H
#define TAMIS_FORMATS_PARQUET_COLUMN_H

#include <pthread.h>

#include "arrow/view.h"
#include "encoding/values.h"
#include "formats/parquet/directory.h"

struct tam_parquet_column {
    struct tam_parquet_origin origin;
    struct tam_parquet_column *next; /* in its group's list of those that are open */

    pthread_mutex_t lock; /* of the directory and its pages */
    pthread_cond_t has_loaded;
    struct tam_parquet_directory directory;
    size_t n_retired; /* of the pages */
    bool is_uneven;   /* the first rows of a page took more bytes than was guessed */

    pthread_mutex_t dictionary_lock;
    struct tam_arena dictionary_arena;
    struct tam_dictionary dictionary;
    atomic_bool has_dictionary; /* not until a page needs it */
};

/* Some rows of a page, which are those from `position` on among the rows of a pass. */
struct tam_parquet_part {
    const struct tam_parquet_page *page; /* NULL if it was not needed */
    struct tam_block values;             /* the page's, with its dictionary */
    struct tam_span rows;
    size_t position;
};

/* One walk over the pages that have the rows [start, end) of a row group. */
struct tam_parquet_pass {
    struct tam_decoder *decoder;
    uint64_t start, end;
    const uint64_t *mask; /* of the rows that are needed, or NULL for all */
    bool is_dense;        /* the pages after `end` are likely to be needed next */
    bool is_last;         /* its rows are unlikely to be read again */
    bool reads_ahead;     /* pages after `end` may be loaded with its own */

    /* Optional. Called once, before the first needed page that is known to have codes. If it sets
     * `skips_codes`, no such page is needed. */
    int (*judge)(struct tam_parquet_pass *pass, const struct tam_dictionary *dictionary);
    bool skips_codes;

    /* Called for each page in order. The part lasts for the call. */
    int (*visit)(struct tam_parquet_pass *pass, const struct tam_parquet_part *part);
};

/* Whether a pass that needs some of its rows is dense. */
static inline bool tam_parquet_is_dense(size_t n_needed, size_t rows)
{
    return n_needed >= 512 && rows >= 16384;
}

TAM_MUST_USE int tam_parquet_column_new(const struct tam_parquet_origin *origin,
                                        struct tam_parquet_column **out, tamis_error *error);
void tam_parquet_column_free(struct tam_parquet_column *column);

/* The pages that lie wholly within the pass are taken from the decoder's budget. */
TAM_MUST_USE int tam_parquet_column_walk(struct tam_parquet_column *column,
                                         struct tam_parquet_pass *pass);

/* Lets go of the pages that have no row from `end` on. */
void tam_parquet_column_retire(struct tam_parquet_column *column, uint64_t end);

/* Appends the selected rows of a page's values, as tam_values_add() does, and converts them. */
TAM_MUST_USE int tam_parquet_add_values(struct tam_values *values,
                                        const struct tam_parquet_leaf *leaf,
                                        const struct tam_block *block, struct tam_rows rows);

#endif
