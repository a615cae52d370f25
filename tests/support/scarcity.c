/* The program's own malloc() comes before any library's. The linker sends the other calls here. */
#include "tests/support/scarcity.h"

#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/arena.h"
#include "base/pool.h"

/* ASan calls malloc() before it is ready for instrumented code. */
#define EARLY __attribute__((visibility("default"), no_sanitize("address", "undefined")))

/* The sanitizer's function if there is one, or else glibc's. */
#define NEXT(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

__attribute__((weak)) __typeof__(malloc) __interceptor_malloc, __libc_malloc;
__attribute__((weak)) __typeof__(calloc) __interceptor_calloc, __libc_calloc;
__attribute__((weak)) __typeof__(realloc) __interceptor_realloc, __libc_realloc;
__typeof__(mmap) __real_mmap, __wrap_mmap;
__typeof__(munmap) __real_munmap, __wrap_munmap;
__typeof__(newlocale) __real_newlocale, __wrap_newlocale;
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;
__typeof__(tam_arena_alloc) __real_tam_arena_alloc, __wrap_tam_arena_alloc;
__typeof__(tam_arena_copy) __real_tam_arena_copy, __wrap_tam_arena_copy;
__typeof__(tam_arena_grow) __real_tam_arena_grow, __wrap_tam_arena_grow;
__typeof__(tam_buffer_new) __real_tam_buffer_new, __wrap_tam_buffer_new;

static _Thread_local bool is_watched;
static size_t first_failure, last_failure;
static atomic_size_t allocations, malloc_bytes, threads;
static atomic_long mappings;

void scarcity_begin(size_t failing, bool lasts)
{
    first_failure = failing;
    last_failure = lasts ? SIZE_MAX : failing;
    allocations = malloc_bytes = threads = 0;
    mappings = 0;
    is_watched = true;
}

struct usage scarcity_end(void)
{
    is_watched = false;
    return (struct usage){allocations, malloc_bytes, threads, mappings,
                          allocations > first_failure};
}

static bool fails(size_t bytes)
{
    if (!is_watched)
        return false;

    const size_t number = allocations++;

    malloc_bytes += bytes;
    if (number < first_failure || number > last_failure)
        return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved. */

EARLY void *malloc(size_t size)
{
    return is_watched && fails(size) ? NULL : NEXT(malloc)(size);
}

EARLY void *calloc(size_t count, size_t size)
{
    return is_watched && fails(0) ? NULL : NEXT(calloc)(count, size);
}

EARLY void *realloc(void *memory, size_t size)
{
    return is_watched && fails(0) ? NULL : NEXT(realloc)(memory, size);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

void *__wrap_mmap(void *at, size_t size, int protection, int flags, int fd, off_t offset)
{
    void *start = fails(0) ? MAP_FAILED : __real_mmap(at, size, protection, flags, fd, offset);

    mappings += start != MAP_FAILED;
    return start;
}

int __wrap_munmap(void *start, size_t size)
{
    mappings--;
    return __real_munmap(start, size);
}

/* It fails as a whole: when memory runs out inside it, glibc leaks, and never tries again. */
locale_t __wrap_newlocale(int mask, const char *name, locale_t base)
{
    const bool was_watched = is_watched;

    if (fails(0))
        return (locale_t)0;
    is_watched = false;

    const locale_t locale = __real_newlocale(mask, name, base);

    is_watched = was_watched;
    return locale;
}

struct start {
    void *(*run)(void *);
    void *argument;
};

static void *run_watched(void *argument)
{
    const struct start start = *(struct start *)argument;

    free(argument);
    is_watched = true;
    return start.run(start.argument);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    if (!is_watched)
        return __real_pthread_create(thread, attributes, run, argument);

    struct start *start = malloc(sizeof *start);

    if (!start)
        return EAGAIN;
    *start = (struct start){run, argument};
    threads++;

    /* A sanitizer's own allocations must not fail. */
    is_watched = false;
    if (__real_pthread_create(thread, attributes, run_watched, start))
        abort();
    is_watched = true;
    return 0;
}

void *__wrap_tam_arena_alloc(struct tam_arena *arena, size_t count, size_t size)
{
    return fails(0) ? NULL : __real_tam_arena_alloc(arena, count, size);
}

void *__wrap_tam_arena_copy(struct tam_arena *arena, const void *bytes, size_t size)
{
    return fails(0) ? NULL : __real_tam_arena_copy(arena, bytes, size);
}

void *__wrap_tam_arena_grow(struct tam_arena *arena, void *items, size_t count, size_t size)
{
    return fails(0) ? NULL : __real_tam_arena_grow(arena, items, count, size);
}

int __wrap_tam_buffer_new(struct tam_pool *pool, size_t size, struct tam_buffer **out,
                          tamis_error *error)
{
    return fails(0) ? tam_out_of_memory(error) : __real_tam_buffer_new(pool, size, out, error);
}
