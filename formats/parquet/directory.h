/* Where the data pages of one column chunk lie, and which rows each has.
 *
 * That comes from the chunk's offset index if it has a sound one. Otherwise the headers are walked,
 * only as far as a scan needs. A header does not reliably tell how many rows a page of lists has,
 * so such pages are decoded on the way. A directory is not thread-safe. */
#ifndef TAMIS_FORMATS_PARQUET_DIRECTORY_H
#define TAMIS_FORMATS_PARQUET_DIRECTORY_H

#include "formats/parquet/page.h"

struct tam_parquet_place {
    struct tam_extent extent; /* with the header */
    /* In the row group. A row of lists that spans pages counts in each of them. */
    uint64_t first_row, rows;
    bool is_coded;                      /* it is known to have codes */
    struct tam_thrift_value statistics; /* from its header, if that was walked */

    /* The page itself, while it is in use; see column.c. The place holds a reference. */
    struct tam_parquet_page *page;
    bool is_loading, has_failed;
};

/* Starts zeroed. */
struct tam_parquet_directory {
    struct tam_arena arena;
    struct tam_parquet_place *places;
    size_t count;
    bool is_begun, is_indexed;
    uint64_t bytes_walked, values_walked;
};

/* Finds the pages of all rows before `end`. Of those that it decodes, it keeps the ones with a row
 * from `start` on, as far as the decoder's budget allows. */
TAM_MUST_USE int tam_parquet_directory_reach(struct tam_parquet_directory *directory,
                                             struct tam_decoder *decoder,
                                             const struct tam_parquet_origin *origin,
                                             uint64_t start, uint64_t end);

/* The first page that has a row, or the number of pages if none that was found has it. */
size_t tam_parquet_directory_seek(const struct tam_parquet_directory *directory, uint64_t row);

void tam_parquet_directory_free(struct tam_parquet_directory *directory);

/* Reads and decodes up to TAM_PARQUET_BATCH data pages, whatever the decoder's budget. Each of
 * `out` starts NULL, and the caller releases those that are set, also after a failure. */
TAM_MUST_USE int tam_parquet_pages_read(struct tam_decoder *decoder,
                                        const struct tam_parquet_origin *origin,
                                        const struct tam_parquet_order *orders, size_t n,
                                        struct tam_parquet_page **out);

static inline void tam_parquet_page_release(struct tam_parquet_page *page)
{
    if (page)
        tam_release(&page->ref);
}

#endif
