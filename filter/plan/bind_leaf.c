/* Binds a single predicate: finds its columns, checks their types, and turns its constants into a
 * set of intervals. */
#include "filter/plan/bind.h"

#include <math.h>

#include "arrow/match.h"
#include "filter/plan/compare.h"
#include "filter/plan/computed.h"
#include "filter/plan/constant.h"
#include "filter/plan/operand.h"
#include "filter/syntax/cast.h"
#include "filter/term/functions.h"
#include "filter/term/membership.h"
#include "filter/term/real.h"
#include "filter/value/key.h"

static void describe(struct tam_text *text, const struct tam_operand *x)
{
    if (!x->type) {
        tam_text_puts(text, tam_literal_type_name(&x->literal));
        return;
    }
    if (tam_term_behind(&x->column)) {
        tam_text_printf(text, "an expression of type %s",
                        tam_term_type_name(tam_term_behind(&x->column)).text);
        return;
    }
    tam_text_puts(text, "column ");
    tam_column_print(text, &x->column);
    tam_text_printf(text, " of type %s", tam_type_name(tam_column_field(&x->column)).text);
}

/* Fails with `before` x `after`, and then y unless that is NULL. */
static int refuse(const struct tam_binder *b, int status, const char *before,
                  const struct tam_operand *x, const char *after, const struct tam_operand *y)
{
    struct tam_text text = {0};

    tam_text_puts(&text, status == ENOTSUP ? "not supported in a filter: " : "type mismatch: ");
    tam_text_puts(&text, before);
    describe(&text, x);
    tam_text_puts(&text, after);
    if (y)
        describe(&text, y);
    tam_error_set(b->error, "%s", tam_text_string(&text));
    tam_text_free(&text);
    return status;
}

static bool is_interval(const struct tam_operand *x)
{
    if (!x->type)
        return x->literal.kind == TAM_LITERAL_DURATION || x->literal.kind == TAM_LITERAL_STRING;
    return x->type->type == TAM_TYPE_INTERVAL || x->type->type == TAM_TYPE_DURATION;
}

static bool is_union(const struct tam_operand *x)
{
    return x->type && x->type->type == TAM_TYPE_UNION;
}

static int cannot_compare(const struct tam_binder *b, const struct tam_operand *x,
                          const struct tam_operand *y)
{
    /* Engines do compare lists, structs, intervals and unions, and can be left to. */
    const bool valid = (y->type && x->type->type == y->type->type) ||
                       (is_interval(x) && is_interval(y)) || is_union(x) || is_union(y);

    return refuse(b, valid ? ENOTSUP : EINVAL, valid ? "comparing " : "cannot compare ", x,
                  " with ", y);
}

static int make_constant(unsigned truth, unsigned accepted, struct tam_node *out)
{
    *out = tam_constant_node(accepted & truth);
    return 0;
}

/* A leaf that is TRUE on the values in a set, and has the truth value `elsewhere` on the others. */
static int make_set(const struct tam_binder *b, const struct tam_operand *x, struct tam_set set,
                    unsigned elsewhere, unsigned accepted, struct tam_node *out)
{
    const bool inside = accepted & TAM_TRUE, outside = accepted & elsewhere;

    if (inside == outside)
        set.count = 0;
    if (outside)
        TAM_TRY(tam_set_invert(b->arena, &set, b->error));
    *out = (struct tam_node){TAM_NODE_SET, accepted & TAM_NULL, x->column, .set = set};
    tam_fold_set(out);
    return 0;
}

static int make_intervals(const struct tam_binder *b, const struct tam_operand *x,
                          const struct tam_interval *intervals, size_t n, unsigned accepted,
                          struct tam_node *out)
{
    struct tam_interval *copy = tam_arena_copy(b->arena, intervals, n * sizeof *copy);

    if (!copy)
        return tam_out_of_memory(b->error);
    return make_set(b, x, tam_set_unite(copy, n), TAM_FALSE, accepted, out);
}

/* The values of column x that are equal to a literal in SQL's order. */
static int equal_values(const struct tam_binder *b, const struct tam_operand *x,
                        struct tam_literal literal, struct tam_interval *out)
{
    const bool is_quoted_number = b->terms && literal.kind == TAM_LITERAL_STRING &&
                                  x->type->type >= TAM_TYPE_INT &&
                                  x->type->type <= TAM_TYPE_DECIMAL;
    int status = 0;

    if (is_quoted_number) {
        b->terms->maker.has_calls = true;
        status = tam_cast_to_bare_number(b->arena, &literal, b->error);
    }
    if (!status && !tam_literal_is_comparable(x->type, &literal))
        return cannot_compare(b, x, &(struct tam_operand){.literal = literal});
    if (!status)
        status = tam_literal_interval(b->arena, x->type, literal, out, b->error);
    if (status && !tam_term_behind(&x->column))
        tam_error_prefix(b->error, "column %s of type %s", tam_column_field(&x->column)->name,
                         tam_type_name(x->type).text);
    return status;
}

static int nan_values(const struct tam_binder *b, const struct tam_operand *x,
                      struct tam_interval *out)
{
    return equal_values(b, x, (struct tam_literal){TAM_LITERAL_FLOAT, .real = NAN}, out);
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

    TAM_TRY(equal_values(b, x, literal, &equal));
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
    return make_intervals(b, x, chosen, n, accepted, out);
}

static bool either_is_computed(const struct tam_operand *x, const struct tam_operand *y)
{
    return tam_term_behind(&x->column) || tam_term_behind(&y->column);
}

/* A test of two columns needs both to be stored, or both computed. Floats get one type. */
static int compute_both(const struct tam_binder *b, struct tam_operand *x, struct tam_operand *y)
{
    struct tam_maker *m = &b->terms->maker;
    const struct tam_term *left = tam_term_of_operand(b, x), *right = tam_term_of_operand(b, y);

    if (tam_term_is_float(left) || tam_term_is_float(right)) {
        const enum tam_term_type type = tam_real_type(left, right);

        left = tam_real_of(m, left, type);
        right = tam_real_of(m, right, type);
    }
    TAM_TRY(tam_operand_of_term(b, left, x));
    return tam_operand_of_term(b, right, y);
}

static int compare_columns(const struct tam_binder *b, struct tam_operand x, unsigned relations,
                           struct tam_operand y, unsigned accepted, struct tam_node *out)
{
    if (!tam_types_are_comparable(x.type, y.type))
        return cannot_compare(b, &x, &y);
    if (either_is_computed(&x, &y))
        TAM_TRY(compute_both(b, &x, &y));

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
        return make_constant(TAM_NULL, accepted, out);
    TAM_TRY(tam_operand_align(b, x, y));
    TAM_TRY(tam_operand_align(b, y, x));
    if (!x->type && !y->type) {
        TAM_TRY(tam_literal_relation(x->literal, y->literal, b->float_order, &relation, b->error));
        return make_constant(relations & relation ? TAM_TRUE : TAM_FALSE, accepted, out);
    }
    if (!y->type)
        return compare_with_literal(b, x, relations, y->literal, accepted, out);
    if (!x->type)
        return compare_with_literal(b, y, tam_relations_mirrored(relations), x->literal, accepted,
                                    out);
    return compare_columns(b, *x, relations, *y, accepted, out);
}

/* For a value that is constant too. */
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
    return make_constant(truth, accepted, out);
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
        TAM_TRY(equal_values(b, &x, member.literal, &intervals[n]));
        n += !is_unordered(b, &member.literal);
    }
    return make_set(b, &x, tam_set_unite(intervals, n), elsewhere, accepted, out);
}

static int bind_is_null(const struct tam_binder *b, const struct tam_operand *x, unsigned accepted,
                        struct tam_node *out)
{
    if (!x->type)
        return make_constant(tam_operand_is_null(x) ? TAM_TRUE : TAM_FALSE, accepted, out);
    return make_set(b, x, (struct tam_set){0}, TAM_FALSE,
                    (accepted & TAM_FALSE) | (accepted & TAM_TRUE ? TAM_NULL : 0), out);
}

static int bind_is_nan(const struct tam_binder *b, const struct tam_operand *x, unsigned accepted,
                       struct tam_node *out)
{
    const struct tam_field float64 = {.type = TAM_TYPE_FLOAT};
    struct tam_interval nans;

    if (tam_operand_is_null(x))
        return make_constant(TAM_NULL, accepted, out);
    if (x->type ? !tam_types_are_comparable(x->type, &float64)
                : !tam_literal_is_comparable(&float64, &x->literal))
        return refuse(b, EINVAL, "a test for NaN needs a number, not ", x, "", NULL);
    if (!x->type)
        return make_constant(tam_literal_is_nan(&x->literal) ? TAM_TRUE : TAM_FALSE, accepted, out);
    TAM_TRY(nan_values(b, x, &nans));
    return make_intervals(b, x, &nans, 1, accepted, out);
}

static int bind_truth(const struct tam_binder *b, struct tam_operand *x, unsigned accepted,
                      struct tam_node *out)
{
    struct tam_operand yes = {.literal = {TAM_LITERAL_BOOL, .truth = true}};

    if (x->type ? x->type->type != TAM_TYPE_BOOL : x->literal.kind > TAM_LITERAL_BOOL)
        return refuse(b, EINVAL, "a condition must be a boolean, not ", x, "", NULL);
    return bind_comparison(b, TAMIS_OP_EQ, x, &yes, accepted, out);
}

static int compile_pattern(const struct tam_binder *b, const struct tam_text_test *test,
                           struct tam_bytes pattern, struct tam_like *like)
{
    if (test->op == TAMIS_OP_LIKE)
        return tam_like_compile(b->arena, pattern, test->escape, test->by_code_point, like,
                                b->error);

    *like =
        (struct tam_like){TAM_FIRST_KEY, TAM_FIRST_KEY, TAM_FIRST_KEY, .shape = TAM_LIKE_ONE_PART};
    if (!(pattern.data = tam_arena_copy(b->arena, pattern.data, pattern.size)))
        return tam_out_of_memory(b->error);
    *(test->op == TAMIS_OP_STARTS_WITH ? &like->prefix
      : test->op == TAMIS_OP_ENDS_WITH ? &like->suffix
                                       : &like->infix) = pattern;
    return 0;
}

static int bind_constant_pattern(const struct tam_binder *b, const struct tam_text_test *test,
                                 const struct tam_operand *x, struct tam_bytes pattern,
                                 unsigned accepted, struct tam_node *out)
{
    struct tam_like *like = tam_arena_alloc(b->arena, 1, sizeof *like);
    struct tam_interval interval;

    if (!like)
        return tam_out_of_memory(b->error);
    TAM_TRY(compile_pattern(b, test, pattern, like));
    if (!x->type) {
        /* Matching may take the product of the lengths, and compiling must stay linear. */
        enum { LONG_TEXT = 256 };

        if (test->op == TAMIS_OP_LIKE && TAM_MIN(x->literal.bytes.size, pattern.size) > LONG_TEXT)
            return TAM_FAIL(b->error, ENOTSUP,
                            "not supported in a filter: LIKE between two literals of over %d bytes",
                            LONG_TEXT);

        const bool matches = tam_text_matches(test->op, x->literal.bytes, pattern, test->escape,
                                              test->by_code_point);

        return make_constant(matches ? TAM_TRUE : TAM_FALSE, accepted, out);
    }
    if (like->shape == TAM_LIKE_EQUALS) {
        TAM_TRY(equal_values(b, x, (struct tam_literal){TAM_LITERAL_BINARY, .bytes = like->prefix},
                             &interval));
        return make_intervals(b, x, &interval, 1, accepted, out);
    }
    if (test->matches_pass == test->others_pass ||
        (like->shape == TAM_LIKE_ONE_PART && !like->suffix.size && !like->infix.size)) {
        TAM_TRY(tam_prefix_interval(b->arena, like->prefix, &interval, b->error));
        return make_intervals(b, x, &interval, 1, accepted, out);
    }
    *out = (struct tam_node){TAM_NODE_LIKE, accepted & TAM_NULL, x->column, .like = like,
                             .negated = test->others_pass};
    return 0;
}

static int bind_pattern_column(const struct tam_binder *b, struct tam_text_test test,
                               const struct tam_operand *x, const struct tam_operand *pattern,
                               unsigned accepted, struct tam_node *out)
{
    test.subject = x->type ? TAM_FIRST_KEY : x->literal.bytes;
    test.subject.data = tam_arena_copy(b->arena, test.subject.data, test.subject.size);
    test.escape.data = tam_arena_copy(b->arena, test.escape.data, test.escape.size);
    *out = (struct tam_node){TAM_NODE_TEXT, accepted & TAM_NULL, pattern->column, x->column,
                             .text = tam_arena_copy(b->arena, &test, sizeof test)};
    return test.subject.data && test.escape.data && out->text ? 0 : tam_out_of_memory(b->error);
}

static bool is_one_character(struct tam_bytes text)
{
    uint32_t code_point;

    return text.size <= 1 || tam_utf8_decode(text.data, text.size, &code_point) == text.size;
}

static int bind_text(const struct tam_binder *b, tamis_op op, struct tam_operand *x, size_t n,
                     unsigned accepted, struct tam_node *out)
{
    struct tam_text_test test = {
        .op = op,
        .escape = {(const uint8_t *)"\\", 1},
        .by_code_point =
            x->type ? x->type->type == TAM_TYPE_STRING : x->literal.kind == TAM_LITERAL_STRING,
        .matches_pass = accepted & TAM_TRUE,
        .others_pass = accepted & TAM_FALSE,
    };
    bool any_null = false;

    if (op == TAMIS_OP_CONTAINS && x->type &&
        (x->type->type == TAM_TYPE_LIST || x->type->type == TAM_TYPE_MAP))
        return refuse(b, ENOTSUP, "contains() on ", x, "", NULL);
    for (size_t i = 0; i < n; i++) {
        if (tam_operand_is_null(&x[i]))
            any_null = true;
        else if (x[i].type ? !tam_type_is_bytes(x[i].type->type)
                           : !tam_literal_is_bytes(&x[i].literal))
            return refuse(b, EINVAL, "matching text needs a string, not ", &x[i], "", NULL);
    }
    if (any_null)
        return make_constant(TAM_NULL, accepted, out);
    if (n == 3) {
        if (x[2].type)
            return refuse(b, ENOTSUP, "ESCAPE with ", &x[2], "", NULL);
        if (!is_one_character(x[2].literal.bytes))
            return TAM_FAIL(b->error, EINVAL,
                            "ESCAPE needs one character in quotes, or '' for none");
        test.escape = x[2].literal.bytes;
    }
    if (x[0].type && x[1].type && either_is_computed(x, x + 1))
        TAM_TRY(compute_both(b, x, x + 1));
    return x[1].type ? bind_pattern_column(b, test, x, &x[1], accepted, out)
                     : bind_constant_pattern(b, &test, x, x[1].literal.bytes, accepted, out);
}

static int bind_threshold(const struct tam_binder *b, const struct tam_operand *x,
                          struct tam_membership *threshold, unsigned accepted, struct tam_node *out)
{
    if (accepted != TAM_TRUE)
        return TAM_FAIL(b->error, EINVAL, "a threshold may stand only under AND and OR");
    if (!x->type || tam_term_behind(&x->column) ||
        tam_match_types(x->type, tam_field_values(threshold->field), NULL))
        return refuse(b, EINVAL, "a threshold needs a column of its own type, not ", x, "", NULL);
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
        b, tam_membership_test(&b->terms->maker, keys, tam_term_of_operand(b, x)), x));
    return keys->is_empty ? make_constant(TAM_FALSE, accepted, out)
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
        return bind_text(b, expr->op, x, expr->n_operands, accepted, out);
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
