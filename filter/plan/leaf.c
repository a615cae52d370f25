#include "filter/plan/leaf.h"

#include "filter/plan/computed.h"
#include "filter/plan/constant.h"
#include "filter/syntax/cast.h"
#include "filter/term/real.h"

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

int tam_leaf_refuse(const struct tam_binder *b, int status, const char *before,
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

int tam_leaf_cannot_compare(const struct tam_binder *b, const struct tam_operand *x,
                            const struct tam_operand *y)
{
    /* Engines do compare lists, structs, intervals and unions, and can be left to. */
    const bool valid = (y->type && x->type->type == y->type->type) ||
                       (is_interval(x) && is_interval(y)) || is_union(x) || is_union(y);

    return tam_leaf_refuse(b, valid ? ENOTSUP : EINVAL, valid ? "comparing " : "cannot compare ", x,
                           " with ", y);
}

int tam_leaf_constant(unsigned truth, unsigned accepted, struct tam_node *out)
{
    *out = tam_constant_node(accepted & truth);
    return 0;
}

int tam_leaf_set(const struct tam_binder *b, const struct tam_operand *x, struct tam_set set,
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

int tam_leaf_intervals(const struct tam_binder *b, const struct tam_operand *x,
                       const struct tam_interval *intervals, size_t n, unsigned accepted,
                       struct tam_node *out)
{
    struct tam_interval *copy = tam_arena_copy(b->arena, intervals, n * sizeof *copy);

    if (!copy)
        return tam_out_of_memory(b->error);
    return tam_leaf_set(b, x, tam_set_unite(copy, n), TAM_FALSE, accepted, out);
}

int tam_leaf_equal_values(const struct tam_binder *b, const struct tam_operand *x,
                          struct tam_literal literal, struct tam_interval *out)
{
    const bool is_quoted_number =
        b->terms && literal.kind == TAM_LITERAL_STRING && tam_type_is_number(x->type->type);
    int status = 0;

    if (is_quoted_number) {
        b->terms->maker.has_calls = true;
        status = tam_cast_to_bare_number(b->arena, &literal, b->error);
    }
    if (!status && !tam_literal_is_comparable(x->type, &literal))
        return tam_leaf_cannot_compare(b, x, &(struct tam_operand){.literal = literal});
    if (!status)
        status = tam_literal_interval(b->arena, x->type, literal, out, b->error);
    if (status && !tam_term_behind(&x->column))
        tam_error_prefix(b->error, "column %s of type %s", tam_column_field(&x->column)->name,
                         tam_type_name(x->type).text);
    return status;
}

static bool either_is_computed(const struct tam_operand *x, const struct tam_operand *y)
{
    return tam_term_behind(&x->column) || tam_term_behind(&y->column);
}

int tam_leaf_compute_both(const struct tam_binder *b, struct tam_operand *x, struct tam_operand *y)
{
    if (!either_is_computed(x, y))
        return 0;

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
