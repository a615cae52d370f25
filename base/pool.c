#include "base/pool.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/bytes.h"
#include "base/lock.h"
#include "base/poison.h"

/* Sizes are rounded up to one of four steps between powers of two, which wastes under a fifth of
 * a buffer and lets batches of slightly different sizes share them. */
enum { STEPS = 4, SMALLEST_POWER = 8, LARGEST_POWER = 48, ALIGNMENT = 64 };
enum {
    CLASSES = (LARGEST_POWER - SMALLEST_POWER + 1) * STEPS,
    OVERHEAD = 2 * ALIGNMENT + TAM_SLACK
};

/* A consumer that gathers a whole result and then drops it should get most of that memory back. */
#define DEFAULT_IDLE_BYTES ((size_t)256 << 20)

#define HUGE_PAGE ((size_t)2 << 20)

/* A pool for work cuts the buffers of these sizes from slabs. Smaller ones are left out, so that a
 * small job touches no huge page. */
enum { LEAST_CUT = 32 << 10, MOST_CUT = 4 << 20, SLAB_BYTES = 16 << 20 };

struct slab {
    struct tam_ref ref; /* one for each block, and the pool's while it cuts from it */
    size_t used;
};

struct block {
    struct tam_buffer buffer;
    struct tam_pool *pool;
    struct block *next_idle;
    void *memory;
    struct slab *slab; /* NULL if the memory is an allocation of its own */
    size_t size_class;
};

_Static_assert(sizeof(struct block) <= ALIGNMENT, "the header fits one line");

struct tam_pool {
    struct tam_ref ref; /* the owner's, and one for each buffer in use */
    tamis_allocator allocator;
    struct tam_lock lock; /* without it, buffers go to and from the allocator */
    atomic_bool closed;
    size_t idle_bytes;
    struct block *idle[CLASSES];

    _Atomic(struct tam_pool *) for_work; /* in a pool for work, that pool itself */
    struct slab *slab;
};

static size_t class_bytes(size_t size_class)
{
    return (STEPS + size_class % STEPS) << (SMALLEST_POWER - 2 + size_class / STEPS);
}

static size_t class_of(size_t bytes)
{
    if (bytes <= class_bytes(0))
        return 0;

    const size_t power = 63 - (size_t)__builtin_clzll(bytes - 1);

    return (power - SMALLEST_POWER) * STEPS + ((bytes - 1) >> (power - 2)) % STEPS + 1;
}

void *tam_malloc_large(size_t size)
{
    char *memory = malloc(size);

#ifdef MADV_HUGEPAGE
    const size_t lead = -(uintptr_t)memory % HUGE_PAGE;

    if (memory && size >= 2 * HUGE_PAGE)
        (void)madvise(memory + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return memory;
}

static void *system_allocate(void *context, size_t size)
{
    (void)context;
    return tam_malloc_large(size);
}

static void system_deallocate(void *context, void *memory, size_t size)
{
    (void)context;
    (void)size;
    free(memory);
}

/* Lets only the first bytes of the data be used. */
static void expose(const struct block *block, size_t size)
{
    char *data = block->buffer.data;

    TAM_POISON(data, class_bytes(block->size_class) - (size_t)(data - (char *)block->memory));
    TAM_UNPOISON(data, size);
}

static void deallocate(struct tam_pool *pool, struct block *block)
{
    TAM_UNPOISON(block->memory, class_bytes(block->size_class));
    if (block->slab)
        tam_release(&block->slab->ref);
    else
        pool->allocator.deallocate(pool->allocator.context, block->memory,
                                   class_bytes(block->size_class));
}

/* The smallest idle block of the classes from `least` to `most`. */
static struct block *take_idle(struct tam_pool *pool, size_t least, size_t most)
{
    struct block *block = NULL;

    if (!tam_lock(&pool->lock))
        return NULL;
    for (size_t i = least; pool->idle_bytes && !block && i <= most && i < CLASSES; i++)
        block = pool->idle[i];
    if (block) {
        pool->idle[block->size_class] = block->next_idle;
        pool->idle_bytes -= class_bytes(block->size_class);
    }
    tam_unlock(&pool->lock);
    return block;
}

/* Frees the idle blocks, and returns whether there were any. */
static bool free_idle(struct tam_pool *pool)
{
    size_t least = 0, n_freed = 0;

    for (struct block *block; (block = take_idle(pool, least, CLASSES)); n_freed++) {
        least = block->size_class;
        deallocate(pool, block);
    }
    return n_freed;
}

static void destroy_pool(struct tam_ref *ref)
{
    struct tam_pool *pool = (struct tam_pool *)ref;

    free_idle(pool); /* in a child of fork(), closing may have found the lock taken */
    if (pool->slab)
        tam_release(&pool->slab->ref);
    free(pool);
}

int tam_pool_new(const tamis_allocator *given, struct tam_pool **out, tamis_error *error)
{
    tamis_allocator allocator = {.allocate = system_allocate, .deallocate = system_deallocate};

    if (given)
        TAM_TRY(tam_options_copy(&allocator, sizeof allocator, given, error));
    if (!allocator.allocate || !allocator.deallocate)
        return TAM_FAIL(error, EINVAL, "the allocator lacks a function");
    if (!allocator.max_idle_bytes)
        allocator.max_idle_bytes = DEFAULT_IDLE_BYTES;

    struct tam_pool *pool = malloc(sizeof *pool);

    if (!pool)
        return tam_out_of_memory(error);
    *pool = (struct tam_pool){.allocator = allocator};
    tam_lock_init(&pool->lock);
    tam_ref_init(&pool->ref, destroy_pool);
    *out = pool;
    return 0;
}

struct tam_pool *tam_pool_for_work(struct tam_pool *pool)
{
    struct tam_pool *work = pool->for_work, *made;

    if (work)
        return work;
    if (pool->allocator.allocate != system_allocate || tam_pool_new(NULL, &made, NULL))
        return pool;
    made->for_work = made;
    if (atomic_compare_exchange_strong(&pool->for_work, &work, made))
        return made;
    tam_pool_close(made);
    return work;
}

void tam_pool_close(struct tam_pool *pool)
{
    if (!pool)
        return;
    if (pool->for_work != pool)
        tam_pool_close(pool->for_work);
    pool->closed = true;
    free_idle(pool);
    tam_release(&pool->ref);
}

static void return_to_pool(struct tam_ref *ref)
{
    struct block *block = (struct block *)ref;
    struct tam_pool *pool = block->pool;
    const size_t bytes = class_bytes(block->size_class);

    expose(block, 0);

    const bool is_locked = tam_lock(&pool->lock);
    const bool keep =
        is_locked && !pool->closed && pool->idle_bytes + bytes <= pool->allocator.max_idle_bytes;

    if (keep) {
        block->next_idle = pool->idle[block->size_class];
        pool->idle[block->size_class] = block;
        pool->idle_bytes += bytes;
    }
    if (is_locked)
        tam_unlock(&pool->lock);
    if (!keep)
        deallocate(pool, block);
    tam_release(&pool->ref);
}

static void free_slab(struct tam_ref *ref)
{
    free(ref);
}

/* Returns NULL if memory is short, or the lock cannot be had. */
static char *cut(struct tam_pool *pool, size_t size, struct slab **out)
{
    if (!tam_lock(&pool->lock))
        return NULL;

    struct slab *slab = pool->slab;
    char *memory = NULL;

    if ((!slab || size > SLAB_BYTES - slab->used) && (slab = tam_malloc_large(SLAB_BYTES))) {
        slab->used = sizeof *slab + -(uintptr_t)(slab + 1) % HUGE_PAGE;
        tam_ref_init(&slab->ref, free_slab);
        if (pool->slab)
            tam_release(&pool->slab->ref);
        pool->slab = slab;
    }
    if (slab) {
        memory = (char *)slab + slab->used;
        slab->used += size;
        tam_retain(&(*out = slab)->ref);
    }
    tam_unlock(&pool->lock);
    return memory;
}

/* The header takes the first aligned line of the allocation, and the data follows. */
static struct block *allocate(struct tam_pool *pool, size_t size_class)
{
    const size_t size = class_bytes(size_class);
    struct slab *slab = NULL;
    char *memory = pool->for_work == pool && size >= LEAST_CUT && size <= MOST_CUT
                       ? cut(pool, size, &slab)
                       : NULL;

    if (!memory && !(memory = pool->allocator.allocate(pool->allocator.context, size)))
        return NULL;

    char *aligned = memory + (-(uintptr_t)memory & (ALIGNMENT - 1));
    struct block *block = (struct block *)(void *)aligned;

    block->buffer.data = aligned + ALIGNMENT;
    block->pool = pool;
    block->memory = memory;
    block->slab = slab;
    block->size_class = size_class;
    return block;
}

int tam_buffer_new(struct tam_pool *pool, size_t size, struct tam_buffer **out, tamis_error *error)
{
    if (size >> LARGEST_POWER)
        return tam_out_of_memory(error);

    const size_t size_class = class_of(size + OVERHEAD);
    struct block *block =
        take_idle(pool, size_class, size_class + STEPS); /* up to twice the size */

    if (!block && !(block = allocate(pool, size_class)) && free_idle(pool))
        block = allocate(pool, size_class);
    if (!block)
        return tam_out_of_memory(error);
    expose(block, size + TAM_SLACK);
    tam_ref_init(&block->buffer.ref, return_to_pool);
    tam_retain(&pool->ref);
    *out = &block->buffer;
    return 0;
}
