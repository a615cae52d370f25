/* Creating ArrowArrays, and sharing their ownership. A node is one ArrowArray in the tree of an
 * array and its children. Each node keeps its own buffers alive, so a consumer may move a child out
 * of its parent, as the C Data Interface allows. */
#ifndef TAMIS_ARROW_ARRAY_H
#define TAMIS_ARROW_ARRAY_H

#include "arrow/field.h"
#include "base/pool.h"

/* Creates a node of `length` rows without nulls, for the caller to fill in. Its buffers are NULL,
 * and any children and dictionary are zeroed, so it is safe to release at any stage.
 * `n_data_buffers` is the number of variadic buffers of a view array. */
TAM_MUST_USE int tam_array_new(const struct tam_field *field, size_t length, size_t n_data_buffers,
                               struct ArrowArray *out, tamis_error *error);

/* Makes a node hold a reference to `owner`. A node has room for one reference, plus two for each
 * buffer, so that each buffer can be replaced once. */
void tam_array_keep(struct ArrowArray *array, struct tam_ref *owner);

/* Allocates the node's buffer number `index` from the pool. Returns its memory, or NULL when out of
 * memory. */
void *tam_array_alloc(struct ArrowArray *array, size_t index, struct tam_pool *pool, size_t size);

/* Drops a reference to a pooled buffer. Accepts NULL. */
static inline void tam_drop_buffer(struct tam_buffer *buffer)
{
    if (buffer)
        tam_release(&buffer->ref);
}

/* Releases an array unless it is zeroed or released already. */
static inline void tam_array_release(struct ArrowArray *array)
{
    if (array->release)
        array->release(array);
}

/* Returns `status`, the result of a call on a host's stream. If that is a failure, also copies the
 * stream's message to `error`. */
TAM_MUST_USE int tam_stream_status(struct ArrowArrayStream *stream, int status, tamis_error *error);

/* A reference-counted ArrowArray, from any producer. The last reference releases it. */
struct tam_held {
    struct tam_ref ref;
    struct ArrowArray array;
};

/* Moves `array` into a new tam_held. Takes ownership of it even on failure. */
TAM_MUST_USE int tam_array_hold(struct ArrowArray *array, struct tam_held **out,
                                tamis_error *error);

/* Makes a zero-copy slice of rows [start, start + length) of an array that `owner` keeps alive.
 * `field` may be a projection of the array's type. The slice has an offset and keeps its children
 * whole, so use it only inside Tamis. Arrays for consumers come from tam_select(). */
TAM_MUST_USE int tam_array_share(const struct tam_field *field, const struct ArrowArray *array,
                                 size_t start, size_t length, struct tam_ref *owner,
                                 struct ArrowArray *out, tamis_error *error);

#endif
