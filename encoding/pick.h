/* Reads single rows of blocks. Where few rows are selected, that costs far less than decoding each
 * block and compacting it. */
#ifndef TAMIS_ENCODING_PICK_H
#define TAMIS_ENCODING_PICK_H

#include "encoding/values.h"

/* Collects rows of several blocks that share their encoding and their dictionary. */
struct tam_picker {
    struct tam_values *values;
    struct tam_block words; /* a flat block of those picked so far, unless they are strings */
};

/* Whether rows of this type can be picked. */
static inline bool tam_can_pick(const struct tam_values *values)
{
    return !values->n_lists &&
           (values->item->layout == TAM_LAYOUT_BYTES ||
            (values->item->layout == TAM_LAYOUT_FIXED && values->width && values->width <= 32));
}

/* Takes the rows `rows[i] - first` of a block that is not constant. They rise, and lie within it.
 * The picks of one picker must add up to at most TAM_MOST_PICKED rows. */
TAM_MUST_USE int tam_pick(struct tam_picker *picker, struct tam_block *block, const uint32_t *rows,
                          size_t count, uint32_t first);

/* Appends to the values what has not been appended yet. */
TAM_MUST_USE int tam_pick_finish(const struct tam_picker *picker);

#endif
