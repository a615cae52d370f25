/* Binds the logical structure of a filter: rewrites each operator as an AND or OR of simpler ones,
 * until only leaves remain. It keeps its stacks on the heap, so even a very deep tree from a
 * builder is safe. */
#include "filter/plan/bind.h"

#include "base/stack.h"
#include "filter/plan/choice.h"
#include "filter/syntax/call.h"
#include "filter/syntax/parse.h"
#include "filter/term/constant.h"
#include "filter/term/membership.h"

/* A level of parentheses can hold an OR and an AND. Later passes recurse this deep. */
#define MAX_JUNCTION_DEPTH (2 * TAM_MAX_NESTING + 8)

struct task {
    const tamis_expr *expr;
    unsigned accepted;
};

/* A junction in the making. It owns the tasks and the nodes above these heights. */
struct frame {
    enum tam_node_kind kind;
    size_t first_task, first_node;
};

struct machine {
    const struct tam_binder *binder;
    tamis_builder rewrites;
    struct tam_stack tasks, frames, nodes;
    size_t budget;    /* of tasks, and the weights of their operands */
    size_t allowance; /* see tam_simplify_junction() */
};

static struct frame *top_frame(const struct machine *m)
{
    return (struct frame *)m->frames.items + m->frames.count - 1;
}

/* `expr` is NULL if a rewrite failed. */
static int push_task(struct machine *m, const tamis_expr *expr, unsigned accepted)
{
    if (!expr)
        return m->rewrites.status;

    size_t cost = tam_expr_is_computed(expr) ? tam_expr_weight(expr) : 1;

    for (size_t i = 0; expr->kind == TAM_EXPR_OP && i < expr->n_operands; i++)
        cost += tam_expr_weight(expr->operands[i]);
    if (cost > m->budget)
        return TAM_FAIL(m->binder->error, EOVERFLOW,
                        "the filter is too complex: it compares predicates with each other, tests "
                        "them for NULL or reuses them at too many levels, as CASE and COALESCE do");
    m->budget -= cost;

    struct task *task = tam_stack_push(&m->tasks, sizeof *task);

    if (!task)
        return tam_out_of_memory(m->binder->error);
    *task = (struct task){expr, accepted};
    return 0;
}

static int push_node(struct machine *m, struct tam_node *node)
{
    struct tam_node **slot = tam_stack_push(&m->nodes, sizeof(void *));

    if (!slot)
        return tam_out_of_memory(m->binder->error);
    *slot = node;
    return 0;
}

/* The tasks pushed next are joined by `kind`. Inside the same kind they just join the others. */
static int open_junction(struct machine *m, enum tam_node_kind kind)
{
    if (m->frames.count && top_frame(m)->kind == kind)
        return 0;
    if (m->frames.count > MAX_JUNCTION_DEPTH)
        return TAM_FAIL(m->binder->error, EOVERFLOW,
                        "the filter nests AND and OR deeper than %d parentheses allow",
                        TAM_MAX_NESTING);
    if (!tam_stack_push(&m->frames, sizeof(struct frame)))
        return tam_out_of_memory(m->binder->error);
    *top_frame(m) = (struct frame){kind, m->tasks.count, m->nodes.count};
    return 0;
}

static int close_junction(struct machine *m)
{
    const struct frame frame = *top_frame(m);
    struct tam_node *node;

    TAM_TRY(tam_simplify_junction(m->binder, frame.kind,
                                  (struct tam_node **)m->nodes.items + frame.first_node,
                                  m->nodes.count - frame.first_node, &m->allowance, &node));
    m->nodes.count = frame.first_node;
    m->frames.count--;
    return push_node(m, node);
}

/* In the order FALSE < NULL < TRUE, AND is the least of its operands and OR the greatest. So either
 * is above or below a threshold if all, or any, of its operands are. NULL is between two. */
static int expand_connective(struct machine *m, const tamis_expr *expr, unsigned accepted)
{
    if (accepted == TAM_NULL || accepted == (TAM_TRUE | TAM_FALSE)) {
        const unsigned null = accepted & TAM_NULL;

        TAM_TRY(open_junction(m, null ? TAM_NODE_AND : TAM_NODE_OR));
        TAM_TRY(push_task(m, expr, null | TAM_FALSE));
        return push_task(m, expr, null | TAM_TRUE);
    }

    const bool above = accepted & TAM_TRUE;

    TAM_TRY(open_junction(m, above == (expr->op == TAMIS_OP_AND) ? TAM_NODE_AND : TAM_NODE_OR));
    for (size_t i = expr->n_operands; i--;)
        TAM_TRY(push_task(m, expr->operands[i], accepted));
    return 0;
}

/* What an operand must be for a test that is TRUE on `value`, and FALSE on anything else. */
static unsigned accepted_by_test(unsigned value, unsigned accepted)
{
    return (accepted & TAM_TRUE ? value : 0) |
           (accepted & TAM_FALSE ? (TAM_TRUE | TAM_FALSE | TAM_NULL) & ~value : 0);
}

static unsigned accepted_by_not(unsigned accepted)
{
    return (accepted & TAM_NULL) | (accepted & TAM_TRUE ? TAM_FALSE : 0) |
           (accepted & TAM_FALSE ? TAM_TRUE : 0);
}

static const tamis_expr *rewrite_between(tamis_builder *b, const tamis_expr *const *x)
{
    return tam_expr_binary(b, TAMIS_OP_AND, tam_expr_binary(b, TAMIS_OP_GE, x[0], x[1]),
                           tam_expr_binary(b, TAMIS_OP_LE, x[0], x[2]));
}

static const tamis_expr *rewrite_not_distinct(tamis_builder *b, const tamis_expr *const *x)
{
    return tam_expr_binary(
        b, TAMIS_OP_OR, tam_expr_unary(b, TAMIS_OP_IS_TRUE, tam_expr_op(b, TAMIS_OP_EQ, x, 2)),
        tam_expr_binary(b, TAMIS_OP_AND, tam_expr_unary(b, TAMIS_OP_IS_NULL, x[0]),
                        tam_expr_unary(b, TAMIS_OP_IS_NULL, x[1])));
}

static const tamis_expr *rewrite_in(tamis_builder *b, const tamis_expr *const *x, size_t n)
{
    const tamis_expr **equalities = tam_builder_alloc(b, n, sizeof(void *));

    for (size_t i = 1; equalities && i < n; i++)
        equalities[i - 1] = tam_expr_binary(b, TAMIS_OP_EQ, x[0], x[i]);

    const tamis_expr *any = tam_expr_op(b, TAMIS_OP_OR, equalities, n - 1);
    const tamis_op test = x[0]->kind == TAM_EXPR_OP ? TAMIS_OP_IS_TRUE : TAMIS_OP_IS_NULL;

    /* An empty list makes it FALSE, but the value must still bind. */
    return n > 1 ? any : tam_expr_binary(b, TAMIS_OP_AND, tam_expr_unary(b, test, x[0]), any);
}

/* A comparison of truth values: one of the pairs of them that make it true. The last two terms are
 * never TRUE, but NULL where an operand is. */
static const tamis_expr *rewrite_truth_comparison(tamis_builder *b, tamis_op op,
                                                  const tamis_expr *const *x)
{
    static const uint8_t true_pairs[] = {[TAMIS_OP_EQ] = 9,  [TAMIS_OP_NE] = 6, [TAMIS_OP_LT] = 2,
                                         [TAMIS_OP_LE] = 11, [TAMIS_OP_GT] = 4, [TAMIS_OP_GE] = 13};
    const tamis_expr *left[] = {tam_expr_unary(b, TAMIS_OP_NOT, x[0]), x[0]};
    const tamis_expr *right[] = {tam_expr_unary(b, TAMIS_OP_NOT, x[1]), x[1]};
    const tamis_expr *terms[5];
    size_t n = 0;

    for (int pair = 0; pair < 4; pair++)
        if (true_pairs[op] >> pair & 1)
            terms[n++] = tam_expr_binary(b, TAMIS_OP_AND, left[pair / 2], right[pair % 2]);
    if (n == 1) {
        terms[n++] = tam_expr_op(b, TAMIS_OP_AND, left, 2);
        terms[n++] = tam_expr_op(b, TAMIS_OP_AND, right, 2);
    }
    return tam_expr_op(b, TAMIS_OP_OR, terms, n);
}

static bool compares_rows(const tamis_expr *expr)
{
    const tamis_expr *const *x = expr->operands;

    return expr->op <= TAMIS_OP_NE && tam_expr_calls(x[0], "row") && tam_expr_calls(x[1], "row");
}

static const tamis_expr *rewrite_rows(tamis_builder *b, tamis_op op, const tamis_expr *const *x)
{
    const size_t n = x[0]->n_operands;
    const tamis_expr **pairs = tam_builder_alloc(b, n, sizeof(void *));

    if (n != x[1]->n_operands)
        return TAM_REFUSE(b, EINVAL,
                          "type mismatch: cannot compare a row of %zu values with one of %zu", n,
                          x[1]->n_operands);
    for (size_t i = 0; pairs && i < n; i++)
        pairs[i] = tam_expr_binary(b, op, x[0]->operands[i], x[1]->operands[i]);
    return tam_expr_op(b, op == TAMIS_OP_EQ ? TAMIS_OP_AND : TAMIS_OP_OR, pairs, n);
}

static bool is_constant_list(const struct machine *m, const tamis_expr *in)
{
    struct tam_literal literal;

    if (in->operands[0]->kind == TAM_EXPR_OP)
        return false;
    for (size_t i = 1; i < in->n_operands; i++)
        if (!tam_as_literal(m->binder, in->operands[i], &literal))
            return false;
    return true;
}

static int bind_leaf(struct machine *m, struct task task)
{
    struct tam_node *node = tam_arena_alloc(m->binder->arena, 1, sizeof *node);

    if (!node)
        return tam_out_of_memory(m->binder->error);
    TAM_TRY(tam_bind_leaf(m->binder, task.expr, task.accepted, node));
    return push_node(m, node);
}

/* Binds IN with a set of keys. It adds a test of the range of the keys, by which zones prune. */
static int expand_keys(struct machine *m, struct task task)
{
    const tamis_expr *value = task.expr->operands[0];
    const struct tam_membership *keys = tam_expr_keys(task.expr->operands[1]);

    if (!m->binder->terms || task.accepted != TAM_TRUE || !keys->has_bounds)
        return bind_leaf(m, task);
    TAM_TRY(open_junction(m, TAM_NODE_AND));
    TAM_TRY(bind_leaf(m, task));

    struct tam_maker *maker = &m->binder->terms->maker;
    const tamis_expr *range[] = {
        value,
        tam_expr_literal(&m->rewrites, tam_literal_of_term(
                                           maker, tam_membership_bound(maker, keys, keys->least))),
        tam_expr_literal(
            &m->rewrites,
            tam_literal_of_term(maker, tam_membership_bound(maker, keys, keys->greatest)))};

    TAM_TRY(maker->status);
    return push_task(m, rewrite_between(&m->rewrites, range), TAM_TRUE);
}

static int expand(struct machine *m, struct task task)
{
    const tamis_expr *expr = task.expr;
    const unsigned accepted = task.accepted;
    const bool is_logic =
        expr->kind == TAM_EXPR_OP &&
        (expr->op == TAMIS_OP_AND || expr->op == TAMIS_OP_OR || expr->op == TAMIS_OP_NOT);

    if (!is_logic && tam_has_choice(expr))
        return push_task(m, tam_lift_choice(m->binder, &m->rewrites, expr), accepted);
    if (expr->kind != TAM_EXPR_OP)
        return bind_leaf(m, task);

    const tamis_expr *const *x = expr->operands;

    switch (expr->op) {
    case TAMIS_OP_AND:
    case TAMIS_OP_OR:
        return expand_connective(m, expr, accepted);
    case TAMIS_OP_NOT:
        return push_task(m, x[0], accepted_by_not(accepted));
    case TAMIS_OP_IS_TRUE:
        return push_task(m, x[0], accepted_by_test(TAM_TRUE, accepted));
    case TAMIS_OP_IS_FALSE:
        return push_task(m, x[0], accepted_by_test(TAM_FALSE, accepted));
    case TAMIS_OP_IS_NULL:
        return x[0]->kind == TAM_EXPR_OP ? push_task(m, x[0], accepted_by_test(TAM_NULL, accepted))
                                         : bind_leaf(m, task);
    case TAMIS_OP_BETWEEN:
        return push_task(m, rewrite_between(&m->rewrites, x), accepted);
    case TAMIS_OP_NOT_DISTINCT:
        return push_task(m, rewrite_not_distinct(&m->rewrites, x), accepted);
    case TAMIS_OP_IN:
        if (expr->n_operands == 2 && tam_expr_keys(x[1]))
            return expand_keys(m, task);
        return is_constant_list(m, expr)
                   ? bind_leaf(m, task)
                   : push_task(m, rewrite_in(&m->rewrites, x, expr->n_operands), accepted);
    default:
        if (m->binder->terms && compares_rows(expr)) {
            m->binder->terms->maker.has_calls = true;
            return push_task(m, rewrite_rows(&m->rewrites, expr->op, x), accepted);
        }
        if (expr->op <= TAMIS_OP_GE && (x[0]->kind == TAM_EXPR_OP || x[1]->kind == TAM_EXPR_OP))
            return push_task(m, rewrite_truth_comparison(&m->rewrites, expr->op, x), accepted);
        return bind_leaf(m, task);
    }
}

int tam_bind(const struct tam_binder *binder, const tamis_expr *expr, size_t size,
             size_t *spare_work, struct tam_node **out)
{
    /* A few rewrites bind an operand twice, so nesting them could take exponential time. */
    struct machine m = {.binder = binder,
                        .rewrites.error = binder->error,
                        .budget = 12 * size + *spare_work,
                        .allowance = 1 << 16};
    int status = open_junction(&m, TAM_NODE_AND);

    if (!status)
        status = push_task(&m, expr, TAM_TRUE);
    while (!status && m.frames.count) {
        if (m.tasks.count > top_frame(&m)->first_task)
            status = expand(&m, ((struct task *)m.tasks.items)[--m.tasks.count]);
        else
            status = close_junction(&m);
    }
    if (!status)
        *out = *(struct tam_node **)m.nodes.items;
    *spare_work = TAM_MIN(*spare_work, m.budget);
    free(m.tasks.items);
    free(m.frames.items);
    free(m.nodes.items);
    tam_arena_free(&m.rewrites.arena);
    return status;
}
