/* Many small allocations that are freed together. */
#ifndef TAMIS_BASE_ARENA_H
#define TAMIS_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed. */
struct tam_arena {
    struct tam_arena_block *blocks;
    char *next;
    size_t left, total;
};

/* Zeroed room for `count` items, aligned to 8; NULL only when out of memory. */
void *tam_arena_alloc(struct tam_arena *arena, size_t count, size_t size);

/* A copy with a NUL after it; NULL only when out of memory. */
void *tam_arena_copy(struct tam_arena *arena, const void *bytes, size_t size);

/* Returns an array of `count` items with room for one more: `items` itself, or a larger copy. The
 * array must have been grown by this function alone, from NULL, one item at a time. */
void *tam_arena_grow(struct tam_arena *arena, void *items, size_t count, size_t size);

void tam_arena_free(struct tam_arena *arena);

#endif
