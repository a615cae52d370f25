/* The struct behind the public tamis_filter handle. */
#ifndef TAMIS_FILTER_FILTER_H
#define TAMIS_FILTER_FILTER_H

#include "base/pool.h"
#include "filter/eval/eval.h"

struct tamis_filter {
    struct tam_arena arena;
    struct tam_field *schema, output;
    struct tam_program program;
    struct tam_evaluator evaluator;
    struct tam_pool *pool;
    struct tamis_kernels kernels;
    bool validates;
};

#endif
