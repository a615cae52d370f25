/* Row selection for every Arrow layout. */
#ifndef TAMIS_COLUMN_SELECT_H
#define TAMIS_COLUMN_SELECT_H

#include "column/array.h"
#include "dispatch/dispatch.h"

struct tam_selector {
    const struct tamis_kernels *kernels;
    struct tam_pool *pool;
    /* What keeps the input alive, so that the output can share its buffers where that saves work.
     * NULL asks for a copy of everything, with an offset of 0 in every node. */
    struct tam_ref *owner;
    tamis_error *error;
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

/* The same, but never just a slice: the top node is made anew, with an offset of 0, and its
 * children are cut down to what it refers to. */
TAM_MUST_USE int tam_select_trimmed(const struct tam_selector *selector,
                                    const struct tam_field *field, const struct ArrowArray *array,
                                    struct tam_rows rows, struct ArrowArray *out);

#endif
