/* Buffers that go back to a pool when their last user lets go, since the first touch of fresh
 * pages costs more than any kernel. Thread-safe. */
#ifndef TAMIS_BASE_POOL_H
#define TAMIS_BASE_POOL_H

#include "base/error.h"
#include "base/ref.h"

struct tam_pool;

struct tam_buffer {
    struct tam_ref ref;
    void *data; /* aligned to 64, with TAM_SLACK bytes after the size asked for; not zeroed */
};

/* malloc(), asking for huge pages if the size is worth them. */
void *tam_malloc_large(size_t size);

/* `allocator` is copied, or NULL for malloc(). */
TAM_MUST_USE int tam_pool_new(const tamis_allocator *allocator, struct tam_pool **out,
                              tamis_error *error);

/* Frees the idle buffers; those in use stay valid. Accepts NULL. */
void tam_pool_close(struct tam_pool *pool);

/* The caller ends with tam_release(&buffer->ref). */
TAM_MUST_USE int tam_buffer_new(struct tam_pool *pool, size_t size, struct tam_buffer **out,
                                tamis_error *error);

#endif
