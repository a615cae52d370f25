/* A growable array on the heap, used as a stack. */
#ifndef TAMIS_BASE_STACK_H
#define TAMIS_BASE_STACK_H

#include <stdlib.h>

#include "base/error.h"

/* Zero-initialize it before use. To pop, decrease `count`. To destroy it, free(items). */
struct tam_stack {
    void *items;
    size_t count, capacity;
};

/* Adds an uninitialized item of `size` bytes and returns it, or NULL when out of memory. The other
 * items may move. */
static inline void *tam_stack_push(struct tam_stack *stack, size_t size)
{
    if (stack->count == stack->capacity) {
        const size_t capacity = TAM_MAX(2 * stack->capacity, 16);
        void *items = realloc(stack->items, capacity * size);

        if (!items)
            return NULL;
        stack->items = items;
        stack->capacity = capacity;
    }
    return (char *)stack->items + stack->count++ * size;
}

#endif
