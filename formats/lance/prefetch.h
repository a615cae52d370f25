/* Tells the storage which bytes of a fragment's pages hold some rows. It goes by the tables of
 * pages alone, so it serves every version of the format and every encoding. */
#ifndef TAMIS_FORMATS_LANCE_PREFETCH_H
#define TAMIS_FORMATS_LANCE_PREFETCH_H

#include "formats/lance/reader.h"

/* Belongs to one open fragment, and to one thread. Starts zeroed but for the first two members, and
 * ends with tam_arena_free(). */
struct tam_lance_prefetcher {
    const struct tam_field *schema;
    struct tam_lance_reader *reader;
    struct tam_arena arena;
    struct tam_lance_pages *pages; /* by field id; zeroed until they are needed */
};

/* Hints at some rows of the fields whose ids are flagged in `wanted`, and returns whether any bytes
 * had to be fetched. A failure is left for the read to meet and report. */
bool tam_lance_prefetch(struct tam_lance_prefetcher *prefetcher, int64_t start, size_t rows,
                        const uint8_t *wanted);

#endif
