/* Tells a reader of the morsels that are queued, so that their bytes are on the way before a worker
 * asks for them. While the reader finds its bytes at hand, as in the page cache, it is told of only
 * a few morsels, to notice when that ends. */
#ifndef TAMIS_SCAN_PREFETCH_H
#define TAMIS_SCAN_PREFETCH_H

#include "scan/iterator.h"

/* Starts zeroed. */
struct tam_prefetcher {
    int64_t rows;     /* of all the morsels so far */
    unsigned skip;    /* how many morsels to leave out before the next call */
    unsigned backoff; /* what `skip` was after the last call */
    bool is_fetching; /* bytes are being fetched, so it pays to queue further morsels early */
};

/* Sets spec->early_fields, from the program and the output fields. */
TAM_MUST_USE int tam_choose_early_fields(struct tam_arena *arena, const struct tam_field *schema,
                                         struct tam_scan_spec *spec, tamis_error *error);

/* Call it with each morsel that the iterator yields, before a worker can take it. The reader must
 * have a `prefetch`. */
void tam_prefetch(struct tam_prefetcher *prefetcher, const struct tam_morsel_iterator *iterator,
                  const struct tam_morsel *morsel);

#endif
