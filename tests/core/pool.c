/* The pool for work, whose buffers share slabs. Sanitizers find a slab that is freed amiss. */
#include "base/pool.h"

#include <criterion/criterion.h>
#include <string.h>

enum { BUFFERS = 60 };

/* From those that are too small to be cut to those that are too large, and several slabs in all. */
static size_t size_of(size_t i)
{
    return ((size_t)5000 << i % 11) + i;
}

Test(pool, buffers_for_work_are_apart_and_outlive_their_pool)
{
    struct tam_buffer *buffers[BUFFERS];
    struct tam_pool *pool;

    cr_assert_eq(tam_pool_new(NULL, &pool, NULL), 0);

    struct tam_pool *work = tam_pool_for_work(pool);

    cr_assert(work != pool && tam_pool_for_work(pool) == work && tam_pool_for_work(work) == work);
    for (size_t i = 0; i < BUFFERS; i++) {
        cr_assert_eq(tam_buffer_new(work, size_of(i), &buffers[i], NULL), 0);
        memset(buffers[i]->data, (int)i, size_of(i));
    }
    tam_pool_close(pool);
    for (size_t i = 0; i < BUFFERS; i++) {
        const unsigned char *bytes = buffers[i]->data;

        cr_assert(*bytes == i && !memcmp(bytes, bytes + 1, size_of(i) - 1), "buffer %zu", i);
        tam_release(&buffers[i]->ref);
    }
}
