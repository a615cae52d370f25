/* A program is a compiled filter, ready to run. It is immutable, so threads can share it. Each
 * thread runs it with an evaluator of its own. */
#ifndef TAMIS_FILTER_PLAN_PROGRAM_H
#define TAMIS_FILTER_PLAN_PROGRAM_H

#include <tamis/function.h>

#include "filter/plan/node.h"
#include "kernels/types.h"

struct tam_program {
    const struct tam_node *root;
    tamis_float_order float_order;
    uint8_t *wanted;         /* by field id: what it reads */
    struct tam_field inputs; /* the schema's projection on that */
    uint8_t *needs_values;   /* by column: see tam_program_takes_codes() */
    uint8_t *n_tests;        /* by field id: the tests that read it, counted up to 2 */
    /* Some test may have been dropped, as the type of its column decides it. */
    bool has_folded_test;
    bool has_threshold;
    bool
        has_calls; /* it has functions, arithmetic or conversions, which engines read differently */
    int64_t now;   /* what now() is, in microseconds; 0 if the filter does not ask */
    /* What an evaluator needs room for. */
    size_t n_edges, n_dictionaries, n_symbol_tables, n_masks;
};

/* The filter as text, or else as an expression of a builder, or else neither, which is TRUE. */
struct tam_where {
    const char *text;
    const tamis_builder *builder;
    const tamis_expr *expr;
    tamis_float_order float_order;
    const tamis_session *session; /* may be NULL */
};

/* Picks the methods that are cheapest with these kernels. The program lives in the arena, and
 * points into the schema. */
TAM_MUST_USE int tam_program_compile(struct tam_arena *arena, const struct tamis_kernels *kernels,
                                     const struct tam_field *schema, const struct tam_where *where,
                                     struct tam_program *out, tamis_error *error);

/* Whether the fields that it reads of a top-level column may each come as tam_field_coded(). */
static inline bool tam_program_takes_codes(const struct tam_program *program, size_t column)
{
    return !program->needs_values[column];
}

/* The tile-sized masks that testing blocks needs, beyond those for testing values. */
#define TAM_MASKS_PER_BLOCK 4

/* Whether a leaf is worth testing in its encoded blocks. A field with several tests is better read
 * once, into an array. */
static inline bool tam_program_takes_blocks(const struct tam_program *program,
                                            const struct tam_node *leaf)
{
    return leaf->takes_codes && leaf->kind != TAM_NODE_COMPUTED &&
           program->n_tests[tam_column_field(&leaf->column)->id] == 1;
}

/* The cost of a child for each row that it settles: the cheapest should go first. */
static inline float tam_rank(float cost, float settled_share)
{
    return cost / TAM_MAX(settled_share, 1e-4f);
}

/* AND settles the rows that a child drops, and OR those that it passes. */
static inline float tam_settled_share(const struct tam_node *parent, const struct tam_node *child)
{
    return parent->kind == TAM_NODE_AND ? 1 - child->pass_rate : child->pass_rate;
}

#endif
