/* An arena allocator: many small allocations that are all freed together. */
#ifndef TAMIS_BASE_ARENA_H
#define TAMIS_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

/* Zero-initialize it before use. */
struct tam_arena {
    struct tam_arena_block *blocks;
    char *next;
    size_t left, total;
    struct tam_adopted *adopted;
};

/* Returns zeroed memory for `count` items of `size` bytes, aligned to 8. Returns NULL only when out
 * of memory. */
void *tam_arena_alloc(struct tam_arena *arena, size_t count, size_t size);

/* Returns a copy of the bytes, followed by a NUL. Returns NULL only when out of memory. */
void *tam_arena_copy(struct tam_arena *arena, const void *bytes, size_t size);

/* Makes room for one more item in an array of `count` items. Returns `items` itself or a larger
 * copy, or NULL when out of memory. The array must have started as NULL, and have been grown only
 * by this function, one item at a time. */
void *tam_arena_grow(struct tam_arena *arena, void *items, size_t count, size_t size);

/* Has `release` called on `object` when the arena is freed. When out of memory, it calls that at
 * once and returns false. */
bool tam_arena_adopt(struct tam_arena *arena, void *object, void (*release)(void *));

void tam_arena_free(struct tam_arena *arena);

#endif
