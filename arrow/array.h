/* Making ArrowArrays. Each node keeps its own buffers alive, so a consumer may move children out
 * of their parent, as the C Data Interface allows. */
#ifndef TAMIS_ARROW_ARRAY_H
#define TAMIS_ARROW_ARRAY_H

#include "arrow/field.h"
#include "base/pool.h"

/* A node of `length` rows without nulls. Its buffers are NULL, and its children and dictionary, if
 * the field has any, are zeroed: releasing it is safe at any point of filling them in.
 * `n_data_buffers` counts the variadic buffers of views. */
TAM_MUST_USE int tam_array_new(const struct tam_field *field, size_t length, size_t n_data_buffers,
                               struct ArrowArray *out, tamis_error *error);

/* Makes a node keep `owner` alive. It has room for one owner, and for two more for each buffer, so
 * that a buffer can be replaced once. */
void tam_array_keep(struct ArrowArray *array, struct tam_ref *owner);

/* Gives a node its index-th buffer, from the pool, and returns it; NULL when out of memory. */
void *tam_array_alloc(struct ArrowArray *array, size_t index, struct tam_pool *pool, size_t size);

/* Accepts NULL. */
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

/* Passes on what a call on a host's stream returned, with the stream's message if it failed. */
TAM_MUST_USE int tam_stream_status(struct ArrowArrayStream *stream, int status, tamis_error *error);

/* Anyone's array under shared ownership. */
struct tam_held {
    struct tam_ref ref;
    struct ArrowArray array;
};

/* Takes `array`, even on failure. */
TAM_MUST_USE int tam_array_hold(struct ArrowArray *array, struct tam_held **out,
                                tamis_error *error);

/* Rows [start, start + length) of an array that `owner` keeps alive, without copying a buffer. The
 * field may be a projection of the array's. The result has an offset and keeps its children whole,
 * so it is for use within Tamis: tam_select() makes what consumers get. */
TAM_MUST_USE int tam_array_share(const struct tam_field *field, const struct ArrowArray *array,
                                 size_t start, size_t length, struct tam_ref *owner,
                                 struct ArrowArray *out, tamis_error *error);

#endif
