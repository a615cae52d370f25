/* Binding: resolves the names and types of a syntax tree against a schema, and turns it into a tree
 * of struct tam_node. */
#ifndef TAMIS_FILTER_PLAN_BIND_H
#define TAMIS_FILTER_PLAN_BIND_H

#include "filter/plan/node.h"
#include "filter/term/term.h"

/* An expression is bound together with a set of accepted truth values, and the node selects the
 * rows on which it has one of them. This lets NOT, IS NULL and IS TRUE be pushed down to the leaves
 * without losing SQL's third value. */
enum tam_truth { TAM_TRUE = 1, TAM_FALSE = 2, TAM_NULL = 4 };

/* What binding has met on the way, which its result may no longer show. */
struct tam_bind_notes {
    bool has_column, has_constant;
};

/* What binding needs for computed operands. Starts zeroed, and then its maker is initialized. */
struct tam_terms {
    struct tam_maker maker;
    const tamis_expr *last_call;
    const struct tam_term *last_term;
    struct tam_computed_column *recent[4];
    size_t n_columns;
};

struct tam_binder {
    struct tam_arena *arena; /* for the nodes, which do not point into the expression */
    const struct tam_field *schema;
    tamis_float_order float_order;
    tamis_error *error;
    struct tam_bind_notes *notes; /* may be NULL */
    struct tam_terms *terms;      /* if NULL, functions and quoted numbers are refused */
};

static inline int tam_check_float_order(tamis_float_order order, tamis_error *error)
{
    if ((unsigned)order > TAMIS_FLOAT_IEEE)
        return TAM_FAIL(error, EINVAL, "%d is not a float order", (int)order);
    return 0;
}

/* Binding has a budget of work, proportional to the filter's size, to stop exponential rewrites.
 * This much is allowed on top of it. */
#define TAM_SPARE_WORK ((size_t)1 << 20)

/* Binds `expr`, and sets *out to the node for the rows on which it is TRUE. `size` is the `size`
 * member of the expression's builder. Work beyond the budget for that size is subtracted from
 * *spare_work. */
TAM_MUST_USE int tam_bind(const struct tam_binder *binder, const tamis_expr *expr, size_t size,
                          size_t *spare_work, struct tam_node **out);

/* Binds a column, a literal, a call, or an operator whose operands are all of those. For IN,
 * the list must hold only literals. `accepted` is a set of enum
 * tam_truth. */
TAM_MUST_USE int tam_bind_leaf(const struct tam_binder *binder, const tamis_expr *expr,
                               unsigned accepted, struct tam_node *out);

struct tam_operand;

/* Binds `x IN (members)`, where the members are constant. */
TAM_MUST_USE int tam_bind_members(const struct tam_binder *binder, struct tam_operand x,
                                  const tamis_expr *const *members, size_t n_members,
                                  unsigned accepted, struct tam_node *out);

/* If `expr` is a literal, or a word such as NaN that is not a column's name, sets *out to it and
 * returns true. */
bool tam_as_literal(const struct tam_binder *binder, const tamis_expr *expr,
                    struct tam_literal *out);

/* Whether a word is one of SQL's functions that go without parentheses, such as CURRENT_DATE. */
bool tam_is_bare_function(const char *word);

/* Whether an expression is such a word, and not the name of a column. */
bool tam_is_bare_call(const struct tam_binder *binder, const tamis_expr *expr);

/* Sets *out to the AND or OR (a junction) of `nodes`, after folding constants and merging the sets
 * on each column. The result may therefore be of another kind. The nodes are modified.
 *
 * Merging a large set or flattening a large junction is charged to *allowance, and is skipped once
 * that runs out. Otherwise a large set in deep parentheses would be sorted again at every level. */
TAM_MUST_USE int tam_simplify_junction(const struct tam_binder *binder, enum tam_node_kind kind,
                                       struct tam_node **nodes, size_t n_nodes, size_t *allowance,
                                       struct tam_node **out);

static inline struct tam_node tam_constant_node(bool passes)
{
    return (struct tam_node){.kind = passes ? TAM_NODE_AND : TAM_NODE_OR};
}

/* If a set node passes every row or no row, replaces it with the constant TRUE or FALSE. */
static inline void tam_fold_set(struct tam_node *node)
{
    if (node->nulls_pass ? tam_set_is_full(node->set) : !node->set.count)
        *node = tam_constant_node(node->nulls_pass);
}

#endif
