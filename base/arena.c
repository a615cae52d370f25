#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "base/poison.h"
#include "base/pool.h"

struct tam_arena_block {
    struct tam_arena_block *next;
    uint64_t data[];
};

enum { FIRST_BLOCK = 4096, LARGEST_BLOCK = 1 << 20 };

static void *allocate_aligned(struct tam_arena *arena, size_t size)
{
    if (size > arena->left) {
        const size_t usual = TAM_MIN(FIRST_BLOCK + arena->total, LARGEST_BLOCK);
        const size_t capacity = TAM_MAX(size, usual);
        struct tam_arena_block *block = tam_malloc_large(sizeof *block + capacity);

        if (!block)
            return NULL;
        TAM_POISON(block->data, capacity);
        block->next = arena->blocks;
        arena->blocks = block;
        arena->total += capacity;
        /* A large item has its block to itself, and the current one stays in use. */
        if (size >= usual)
            return block->data;
        arena->next = (char *)block->data;
        arena->left = capacity;
    }
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

static void *allocate(struct tam_arena *arena, size_t size)
{
    if (size > PTRDIFF_MAX / 2)
        return NULL;

    void *memory = allocate_aligned(arena, TAM_MAX((size + 7) & ~(size_t)7, 8) + TAM_POISON_GAP);

    if (memory)
        TAM_UNPOISON(memory, size);
    return memory;
}

void *tam_arena_alloc(struct tam_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    void *memory = __builtin_mul_overflow(count, size, &bytes) ? NULL : allocate(arena, bytes);

    return memory ? memset(memory, 0, bytes) : NULL;
}

void *tam_arena_copy(struct tam_arena *arena, const void *bytes, size_t size)
{
    char *copy = size < SIZE_MAX ? allocate(arena, size + 1) : NULL;

    if (!copy)
        return NULL;
    if (size)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

void *tam_arena_grow(struct tam_arena *arena, void *items, size_t count, size_t size)
{
    /* The capacity is implied: 4 at first, then each power of two. */
    if (items && (count < 4 || (count & (count - 1))))
        return items;

    void *larger = tam_arena_alloc(arena, TAM_MAX(2 * count, 4), size);

    return larger && items ? memcpy(larger, items, count * size) : larger;
}

struct tam_adopted {
    struct tam_adopted *next;
    void *object;
    void (*release)(void *);
};

bool tam_arena_adopt(struct tam_arena *arena, void *object, void (*release)(void *))
{
    struct tam_adopted *adopted = allocate(arena, sizeof *adopted);

    if (!adopted) {
        release(object);
        return false;
    }
    *adopted = (struct tam_adopted){arena->adopted, object, release};
    arena->adopted = adopted;
    return true;
}

void tam_arena_free(struct tam_arena *arena)
{
    for (const struct tam_adopted *adopted = arena->adopted; adopted; adopted = adopted->next)
        adopted->release(adopted->object);
    for (struct tam_arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (struct tam_arena){0};
}
