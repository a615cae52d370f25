/* The columns that a filter both tests and outputs. Each tile of such a column is compacted as soon
 * as it is tested, while it is still in the cache, so the column comes from memory once. */
#ifndef TAMIS_FILTER_KEYS_H
#define TAMIS_FILTER_KEYS_H

#include "arrow/select.h"

/* Any further ones are read a second time. */
#define TAM_MOST_KEYS 8

/* Starts zeroed. */
struct tam_keys {
    struct tam_compacted columns[TAM_MOST_KEYS];
    size_t n_columns;
    size_t count, capacity; /* in rows, of each column's buffer */
};

/* Picks the columns of `output` that have fixed widths and are marked in `tested`, by field id.
 * Makes room for their passing rows, judging by the batch's first tile. */
TAM_MUST_USE int tam_keys_begin(struct tam_keys *keys, const struct tam_selector *selector,
                                const struct tam_field *output, const uint8_t *tested,
                                const struct ArrowArray *batch, struct tam_rows first_tile);

/* Appends the passing rows of a tile. Drops the columns if that is more than was foreseen. */
void tam_keys_add(struct tam_keys *keys, const struct tamis_kernels *kernels, struct tam_rows tile);

/* Drops the columns if far fewer rows passed than were foreseen, as a batch would hold the room. */
void tam_keys_finish(struct tam_keys *keys);

void tam_keys_drop(struct tam_keys *keys);

#endif
