/* A thread-safe pool of reference-counted buffers. A buffer returns to the pool when its last
 * reference is released. Reuse matters because the page faults of fresh memory cost more than any
 * kernel. */
#ifndef TAMIS_BASE_POOL_H
#define TAMIS_BASE_POOL_H

#include "base/error.h"
#include "base/ref.h"

struct tam_pool;

struct tam_buffer {
    struct tam_ref ref;
    void *data; /* aligned to 64, with TAM_SLACK bytes after the size asked for; not zeroed */
};

/* Like malloc(), but asks the system for huge pages if the size is large enough to benefit. */
void *tam_malloc_large(size_t size);

/* Creates a pool that gets its memory from `allocator`, which is copied, or from malloc() if that
 * is NULL. */
TAM_MUST_USE int tam_pool_new(const tamis_allocator *allocator, struct tam_pool **out,
                              tamis_error *error);

/* Returns a pool that closes with this one, for buffers that are not handed on to a consumer. It
 * cuts them from huge pages, which spares a short run thousands of page faults. Any one of them
 * that stays in use keeps megabytes with it. If there can be no such pool, this returns `pool`. */
struct tam_pool *tam_pool_for_work(struct tam_pool *pool);

/* Closes a pool and frees its idle buffers. Buffers in use stay valid. Accepts NULL. */
void tam_pool_close(struct tam_pool *pool);

/* Takes a buffer of `size` bytes from the pool. The caller returns it with
 * tam_release(&buffer->ref). */
TAM_MUST_USE int tam_buffer_new(struct tam_pool *pool, size_t size, struct tam_buffer **out,
                                tamis_error *error);

#endif
