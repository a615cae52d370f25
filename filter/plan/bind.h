/* From an expression and a schema to nodes. */
#ifndef TAMIS_FILTER_PLAN_BIND_H
#define TAMIS_FILTER_PLAN_BIND_H

#include "filter/plan/node.h"
#include "filter/syntax/expr.h"

/* Binding asks for the rows on which an expression has one of a set of truth values. That is how
 * NOT, IS NULL and IS TRUE sink to the leaves without losing the third value. */
enum tam_truth { TAM_TRUE = 1, TAM_FALSE = 2, TAM_NULL = 4 };

struct tam_binder {
    struct tam_arena *arena; /* for the nodes, which do not point into the expression */
    const struct tam_field *schema;
    tamis_float_order float_order;
    tamis_error *error;
};

static inline int tam_check_float_order(tamis_float_order order, tamis_error *error)
{
    if ((unsigned)order > TAMIS_FLOAT_IEEE)
        return TAM_FAIL(error, EINVAL, "%d is not a float order", (int)order);
    return 0;
}

/* The work that binding a filter may take beyond what its size accounts for. */
#define TAM_SPARE_WORK ((size_t)1 << 20)

/* `size` is that of the expression's builder. Lowers `spare_work` by what it uses of it. */
TAM_MUST_USE int tam_bind(const struct tam_binder *binder, const tamis_expr *expr, size_t size,
                          size_t *spare_work, struct tam_node **out);

/* Binds a column, a literal, or an operator on nothing but those. IN tests a column, and its
 * list has only literals. */
TAM_MUST_USE int tam_bind_leaf(const struct tam_binder *binder, const tamis_expr *expr,
                               unsigned accepted, struct tam_node *out);

/* Whether an expression is a literal, or a word such as NaN that names no column. */
bool tam_as_literal(const struct tam_binder *binder, const tamis_expr *expr,
                    struct tam_literal *out);

/* Whether a word is one of SQL's functions that go without parentheses, such as CURRENT_DATE. */
bool tam_is_bare_function(const char *word);

/* The junction of some nodes, with constants folded and the sets on each column merged. It may
 * turn out to be of another kind. Changes `nodes`. Large sets and junctions are taken apart only
 * while `allowance` lasts, or one deep in parentheses would be sorted again at every level. */
TAM_MUST_USE int tam_join(const struct tam_binder *binder, enum tam_node_kind kind,
                          struct tam_node **nodes, size_t n_nodes, size_t *allowance,
                          struct tam_node **out);

static inline struct tam_node tam_constant_node(bool passes)
{
    return (struct tam_node){.kind = passes ? TAM_NODE_AND : TAM_NODE_OR};
}

/* Makes a constant of a set that passes every row, or none. */
static inline void tam_fold_set(struct tam_node *node)
{
    if (node->nulls_pass ? tam_set_is_full(node->set) : !node->set.count)
        *node = tam_constant_node(node->nulls_pass);
}

#endif
