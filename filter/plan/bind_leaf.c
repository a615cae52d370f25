/* Binds a single predicate: a comparison, IN, or a test of one operand. */
#include "filter/plan/bind.h"

#include <math.h>

#include "arrow/match.h"
#include "filter/plan/compare.h"
#include "filter/plan/computed.h"
#include "filter/plan/constant.h"
#include "filter/plan/leaf.h"
#include "filter/term/functions.h"
#include "filter/term/membership.h"
#include "filter/value/key.h"

static int nan_values(const struct tam_binder *b, const struct tam_operand *x,
                      struct tam_interval *out)
{
    return tam_leaf_equal_values(b, x, (struct tam_literal){TAM_LITERAL_FLOAT, .real = NAN}, out);
}

static bool is_unordered(const struct tam_binder *b, const struct tam_literal *literal)
{
    return b->float_order == TAMIS_FLOAT_IEEE && tam_literal_is_nan(literal);
}

static int compare_with_literal(const struct tam_binder *b, const struct tam_operand *x,
                                unsigned relations, struct tam_literal literal, unsigned accepted,
                                struct tam_node *out)
{
    struct tam_interval equal, unordered = {TAM_NO_KEY, TAM_NO_KEY}, chosen[4];
    size_t n = 0;

    TAM_TRY(tam_leaf_equal_values(b, x, literal, &equal));
    if (is_unordered(b, &literal))
        equal.start = equal.end = unordered.start = TAM_FIRST_KEY;
    else if (b->float_order == TAMIS_FLOAT_IEEE && x->type->type == TAM_TYPE_FLOAT)
        TAM_TRY(nan_values(b, x, &unordered));

    if (relations & TAM_LESS)
        chosen[n++] = (struct tam_interval){TAM_FIRST_KEY, equal.start};
    if (relations & TAM_EQUAL)
        chosen[n++] = equal;
    if (relations & TAM_GREATER)
        chosen[n++] = (struct tam_interval){equal.end, unordered.start};
    if (relations & TAM_UNORDERED)
        chosen[n++] = unordered;
    return tam_leaf_intervals(b, x, chosen, n, accepted, out);
}

static int compare_columns(const struct tam_binder *b, struct tam_operand x, unsigned relations,
                           struct tam_operand y, unsigned accepted, struct tam_node *out)
{
    if (!tam_types_are_comparable(x.type, y.type))
        return tam_leaf_cannot_compare(b, &x, &y);
    TAM_TRY(tam_leaf_compute_both(b, &x, &y));

    const struct tam_term *left = tam_term_behind(&x.column);

    if (left && tam_term_is_exact(left)) {
        struct tam_maker *m = &b->terms->maker;

        TAM_TRY(tam_operand_of_term(
            b,
            tam_term_as(m, tam_signed_difference(m, left, tam_term_behind(&y.column)),
                        TAM_TERM_INTEGER, 0),
            &x));
        return compare_with_literal(b, &x, relations,
                                    (struct tam_literal){.kind = TAM_LITERAL_EXACT}, accepted, out);
    }
    *out =
        (struct tam_node){TAM_NODE_PAIR, accepted & TAM_NULL, x.column, y.column,
                          .relations = (accepted & TAM_TRUE ? relations : 0) |
                                       (accepted & TAM_FALSE ? TAM_ANY_RELATION & ~relations : 0)};
    return 0;
}

static int bind_comparison(const struct tam_binder *b, tamis_op op, struct tam_operand *x,
                           struct tam_operand *y, unsigned accepted, struct tam_node *out)
{
    static const uint8_t relations_of[] = {
        [TAMIS_OP_EQ] = TAM_EQUAL,   [TAMIS_OP_NE] = TAM_LESS | TAM_GREATER | TAM_UNORDERED,
        [TAMIS_OP_LT] = TAM_LESS,    [TAMIS_OP_LE] = TAM_LESS | TAM_EQUAL,
        [TAMIS_OP_GT] = TAM_GREATER, [TAMIS_OP_GE] = TAM_GREATER | TAM_EQUAL,
    };
    const unsigned relations = relations_of[op];
    unsigned relation;

    if (tam_operand_is_null(x) || tam_operand_is_null(y))
        return tam_leaf_constant(TAM_NULL, accepted, out);
    TAM_TRY(tam_operand_align(b, x, y));
    TAM_TRY(tam_operand_align(b, y, x));
    if (!x->type && !y->type) {
        TAM_TRY(tam_literal_relation(x->literal, y->literal, b->float_order, &relation, b->error));
        return tam_leaf_constant(relations & relation ? TAM_TRUE : TAM_FALSE, accepted, out);
    }
    if (!y->type)
        return compare_with_literal(b, x, relations, y->literal, accepted, out);
    if (!x->type)
        return compare_with_literal(b, y, tam_relations_mirrored(relations), x->literal, accepted,
                                    out);
    return compare_columns(b, *x, relations, *y, accepted, out);
}

/* Binds IN where the tested value is a constant, or the list is empty. */
static int search_members(const struct tam_binder *b, struct tam_operand x,
                          const tamis_expr *const *members, size_t n_members, unsigned accepted,
                          struct tam_node *out)
{
    unsigned truth = TAM_FALSE;

    for (size_t i = 0; i < n_members; i++) {
        struct tam_operand member, value = x;

        TAM_TRY(tam_operand_resolve(b, members[i], &member));
        TAM_TRY(bind_comparison(b, TAMIS_OP_EQ, &value, &member, TAM_TRUE, out));
        if (out->kind == TAM_NODE_AND)
            truth = TAM_TRUE;
        else if (truth != TAM_TRUE && (tam_operand_is_null(&x) || tam_operand_is_null(&member)))
            truth = TAM_NULL;
    }
    return tam_leaf_constant(truth, accepted, out);
}

int tam_bind_members(const struct tam_binder *b, struct tam_operand x,
                     const tamis_expr *const *members, size_t n_members, unsigned accepted,
                     struct tam_node *out)
{
    if (!n_members || !x.type)
        return search_members(b, x, members, n_members, accepted, out);

    struct tam_interval *intervals = tam_arena_alloc(b->arena, n_members, sizeof *intervals);
    const bool is_moment = tam_temporal_kind(x.type->type) == TAM_LITERAL_INSTANT;
    unsigned elsewhere = TAM_FALSE;
    struct tam_operand member;
    size_t n = 0;

    if (!intervals)
        return tam_out_of_memory(b->error);
    for (size_t i = 0; is_moment && i < n_members; i++) {
        TAM_TRY(tam_operand_resolve(b, members[i], &member));
        TAM_TRY(tam_operand_align(b, &x, &member));
    }
    for (size_t i = 0; i < n_members; i++) {
        TAM_TRY(tam_operand_resolve(b, members[i], &member));
        if (tam_operand_is_null(&member)) {
            elsewhere = TAM_NULL;
            continue;
        }
        if (is_moment)
            TAM_TRY(tam_operand_align(b, &member, &x));
        TAM_TRY(tam_leaf_equal_values(b, &x, member.literal, &intervals[n]));
        n += !is_unordered(b, &member.literal);
    }
    return tam_leaf_set(b, &x, tam_set_unite(intervals, n), elsewhere, accepted, out);
}

static int bind_is_null(const struct tam_binder *b, const struct tam_operand *x, unsigned accepted,
                        struct tam_node *out)
{
    if (!x->type)
        return tam_leaf_constant(tam_operand_is_null(x) ? TAM_TRUE : TAM_FALSE, accepted, out);
    return tam_leaf_set(b, x, (struct tam_set){0}, TAM_FALSE,
                        (accepted & TAM_FALSE) | (accepted & TAM_TRUE ? TAM_NULL : 0), out);
}

static int bind_is_nan(const struct tam_binder *b, const struct tam_operand *x, unsigned accepted,
                       struct tam_node *out)
{
    const struct tam_field float64 = {.type = TAM_TYPE_FLOAT};
    struct tam_interval nans;

    if (tam_operand_is_null(x))
        return tam_leaf_constant(TAM_NULL, accepted, out);
    if (x->type ? !tam_types_are_comparable(x->type, &float64)
                : !tam_literal_is_comparable(&float64, &x->literal))
        return tam_leaf_refuse(b, EINVAL, "a test for NaN needs a number, not ", x, "", NULL);
    if (!x->type)
        return tam_leaf_constant(tam_literal_is_nan(&x->literal) ? TAM_TRUE : TAM_FALSE, accepted,
                                 out);
    TAM_TRY(nan_values(b, x, &nans));
    return tam_leaf_intervals(b, x, &nans, 1, accepted, out);
}

static int bind_truth(const struct tam_binder *b, struct tam_operand *x, unsigned accepted,
                      struct tam_node *out)
{
    struct tam_operand yes = {.literal = {TAM_LITERAL_BOOL, .truth = true}};

    if (x->type ? x->type->type != TAM_TYPE_BOOL : x->literal.kind > TAM_LITERAL_BOOL)
        return tam_leaf_refuse(b, EINVAL, "a condition must be a boolean, not ", x, "", NULL);
    return bind_comparison(b, TAMIS_OP_EQ, x, &yes, accepted, out);
}

static int bind_threshold(const struct tam_binder *b, const struct tam_operand *x,
                          struct tam_membership *threshold, unsigned accepted, struct tam_node *out)
{
    if (accepted != TAM_TRUE)
        return TAM_FAIL(b->error, EINVAL, "a threshold may stand only under AND and OR");
    if (!x->type || tam_term_behind(&x->column) ||
        tam_match_types(x->type, tam_field_values(threshold->field), NULL))
        return tam_leaf_refuse(b, EINVAL, "a threshold needs a column of its own type, not ", x, "",
                               NULL);
    *out = (struct tam_node){TAM_NODE_THRESHOLD, .column = x->column,
                             .threshold = (struct tamis_threshold *)threshold};
    return tam_membership_keep(b->arena, threshold) ? 0 : tam_out_of_memory(b->error);
}

static int bind_keys(const struct tam_binder *b, struct tam_operand *x, struct tam_membership *keys,
                     unsigned accepted, struct tam_node *out)
{
    if (!keys->probe)
        return bind_threshold(b, x, keys, accepted, out);
    if (!b->terms)
        return TAM_FAIL(b->error, ENOTSUP, "not supported in a filter: a set of keys");
    TAM_TRY(tam_operand_of_term(
        b, tam_membership_test(&b->terms->maker, keys, tam_term_of_operand(b, x), b->float_order),
        x));
    return keys->is_empty ? tam_leaf_constant(TAM_FALSE, accepted, out)
                          : bind_truth(b, x, accepted, out);
}

static int bind_predicate(const struct tam_binder *b, const tamis_expr *expr, unsigned accepted,
                          struct tam_node *out)
{
    struct tam_operand x[3] = {0};

    if (expr->kind != TAM_EXPR_OP) {
        TAM_TRY(tam_operand_resolve(b, expr, x));
        return bind_truth(b, x, accepted, out);
    }
    for (size_t i = 0; i < (expr->op == TAMIS_OP_IN ? 1 : expr->n_operands); i++)
        TAM_TRY(tam_operand_resolve(b, expr->operands[i], &x[i]));

    switch (expr->op) {
    case TAMIS_OP_IN:
        if (expr->n_operands == 2 && tam_expr_keys(expr->operands[1]))
            return bind_keys(b, x, tam_expr_keys(expr->operands[1]), accepted, out);
        return tam_bind_members(b, *x, expr->operands + 1, expr->n_operands - 1, accepted, out);
    case TAMIS_OP_IS_NULL:
        return bind_is_null(b, x, accepted, out);
    case TAMIS_OP_IS_NAN:
        return bind_is_nan(b, x, accepted, out);
    case TAMIS_OP_STARTS_WITH:
    case TAMIS_OP_ENDS_WITH:
    case TAMIS_OP_CONTAINS:
    case TAMIS_OP_LIKE:
        return tam_bind_text(b, expr->op, x, expr->n_operands, accepted, out);
    default:
        return bind_comparison(b, expr->op, &x[0], &x[1], accepted, out);
    }
}

int tam_bind_leaf(const struct tam_binder *b, const tamis_expr *expr, unsigned accepted,
                  struct tam_node *out)
{
    TAM_TRY(tam_hint_at_quotes(b, expr, bind_predicate(b, expr, accepted, out)));
    return b->terms ? tam_invert_leaf(b->terms, out) : 0;
}
