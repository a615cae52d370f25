/* An array on the heap that grows and shrinks at its end. */
#ifndef TAMIS_BASE_STACK_H
#define TAMIS_BASE_STACK_H

#include <stdlib.h>

#include "base/error.h"

/* Starts zeroed. Pop by lowering `count`; end with free(items). */
struct tam_stack {
    void *items;
    size_t count, capacity;
};

/* Room for one more item of `size` bytes, which may move the others; NULL when out of memory. */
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
