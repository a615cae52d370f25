/* Row selection: copies the selected rows of an array of any Arrow layout into a new array. Every
 * array that Tamis returns is made here, or follows the same rules:
 *
 * - No node has an offset. (arrow-rs applies a struct's offset twice to a nested struct, and
 *   ignores the offsets of sparse unions and run ends.)
 * - Null counts are known, buffers are aligned for their values, and no offsets buffer is NULL.
 * - Buffers and children hold only the selected rows, so writing the array to a file leaks no other
 *   row. The exceptions are dictionaries, which stay whole, and `shares_strings`. */
#ifndef TAMIS_ARROW_SELECT_H
#define TAMIS_ARROW_SELECT_H

#include "arrow/array.h"
#include "dispatch/dispatch.h"

/* Values of fixed width that the caller has already compacted by a mask. */
struct tam_compacted {
    const uint8_t *values; /* from the mask's first row */
    const uint64_t *mask;
    size_t width;
    struct tam_buffer *buffer;
};

struct tam_selector {
    const struct tamis_kernels *kernels;
    struct tam_pool *pool;
    /* The reference that keeps the input alive. The output can then point into the input's buffers
     * where the selected values are contiguous. If NULL, everything is copied. */
    struct tam_ref *owner;
    tamis_error *error;
    /* Only with an owner. Makes string views share all the data buffers of their input, as Arrow's
     * own filters do. This avoids copying the strings, which takes several times as long as the
     * rest. */
    bool shares_strings;
    /* Optional: buffers that the output takes as they are. */
    const struct tam_compacted *compacted;
    size_t n_compacted;
};

/* A selection of `count` rows out of the `length` rows from `start`: those whose bit is set in
 * `mask`. `mask` may be NULL if all are selected. */
struct tam_rows {
    size_t start, length;
    const uint64_t *mask;
    size_t count;
};

static inline struct tam_rows tam_all_rows(size_t start, size_t length)
{
    return (struct tam_rows){.start = start, .length = length, .count = length};
}

/* Sets *out to the selected rows of `array`, which must have passed tam_array_check(). `field` may
 * be a projection of the array's type. */
TAM_MUST_USE int tam_select(const struct tam_selector *selector, const struct tam_field *field,
                            const struct ArrowArray *array, struct tam_rows rows,
                            struct ArrowArray *out);

#endif
