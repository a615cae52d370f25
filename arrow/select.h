/* Row selection for every Arrow layout. Every array that Tamis hands out is made here, or is laid
 * out as these are:
 *
 * - No node has an offset. arrow-rs applies that of a struct twice to a struct within it, and
 *   ignores that of a sparse union and of run ends.
 * - Null counts are known, buffers are aligned for their values, and no offsets are NULL.
 * - Buffers and children hold the selected rows and nothing else, so whoever writes the array
 *   writes no other row. A dictionary stays whole, and see `shares_strings`. */
#ifndef TAMIS_ARROW_SELECT_H
#define TAMIS_ARROW_SELECT_H

#include "arrow/array.h"
#include "dispatch/dispatch.h"

struct tam_selector {
    const struct tamis_kernels *kernels;
    struct tam_pool *pool;
    /* What keeps the input alive, so that the output can point into its buffers where the selected
     * values lie end to end. NULL asks for a copy of everything. */
    struct tam_ref *owner;
    tamis_error *error;
    /* With an owner: string views keep all the data buffers of their input, as in Arrow's own
     * filters. That spares copying the strings, which takes several times as long as the rest. */
    bool shares_strings;
};

/* Of the `length` rows from `start`, the `count` whose bit is set. `mask` may be NULL if those are
 * all of them. */
struct tam_rows {
    size_t start, length;
    const uint64_t *mask;
    size_t count;
};

static inline struct tam_rows tam_all_rows(size_t start, size_t length)
{
    return (struct tam_rows){.start = start, .length = length, .count = length};
}

/* Makes an array of some rows of a checked one. The field may be a projection of the array's. */
TAM_MUST_USE int tam_select(const struct tam_selector *selector, const struct tam_field *field,
                            const struct ArrowArray *array, struct tam_rows rows,
                            struct ArrowArray *out);

#endif
