/* The struct behind the public tamis_filter handle. */
#ifndef TAMIS_FILTER_FILTER_H
#define TAMIS_FILTER_FILTER_H

#include "base/pool.h"
#include "filter/eval/eval.h"

/* A clone's schema, output and program point into the arena of its origin. */
struct tamis_filter {
    struct tam_ref ref;
    tamis_filter *origin; /* NULL unless it is a clone */
    tamis_allocator allocator;
    bool has_allocator;
    struct tam_arena arena;
    struct tam_field *schema, output;
    struct tam_program program;
    struct tam_evaluator evaluator;
    struct tam_pool *pool;
    struct tamis_kernels kernels;
    bool validates;
};

#endif
