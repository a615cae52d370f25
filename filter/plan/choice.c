#include "filter/plan/choice.h"

#include "filter/plan/operand.h"
#include "filter/syntax/call.h"
#include "filter/term/constant.h"

/* The first operand that has a choice, or their number. */
static size_t find_choice(const tamis_expr *expr)
{
    size_t i = 0;

    while (i < expr->n_operands &&
           !(tam_expr_is_computed(expr->operands[i]) && expr->operands[i]->has_choice))
        i++;
    return i;
}

bool tam_has_choice(const tamis_expr *expr)
{
    return expr->kind == TAM_EXPR_OP ? find_choice(expr) < expr->n_operands
                                     : tam_expr_is_computed(expr) && expr->has_choice;
}

static const tamis_expr *replace_choice(tamis_builder *rewrites, const tamis_expr *expr,
                                        const tamis_expr *value)
{
    if (expr->kind == TAM_EXPR_CHOICE)
        return value;

    const size_t i = find_choice(expr);
    const tamis_expr **operands = tam_builder_alloc(rewrites, expr->n_operands, sizeof(void *));

    if (!operands)
        return NULL;
    memcpy(operands, expr->operands, expr->n_operands * sizeof(void *));
    operands[i] = replace_choice(rewrites, operands[i], value);
    return tam_expr_with(rewrites, *expr, operands, expr->n_operands);
}

static const tamis_expr *read_string(struct tam_maker *m, tamis_builder *rewrites,
                                     const tamis_expr *value, enum tam_term_type type)
{
    if (value->kind != TAM_EXPR_LITERAL || value->literal.kind != TAM_LITERAL_STRING)
        return value;
    return tam_expr_literal(
        rewrites, tam_literal_of_term(
                      m, tam_read_string_like(m, tam_term_of_literal(m, value->literal), type)));
}

/* A CAST would need a precision. */
static const tamis_expr *as_decimal(struct tam_maker *m, tamis_builder *rewrites,
                                    const tamis_expr *integer)
{
    const struct tam_term *one = tam_exact_constant(m, TAM_TERM_DECIMAL, 0, tam_wide_of(1));
    const tamis_expr *factors[] = {integer,
                                   tam_expr_literal(rewrites, tam_literal_of_term(m, one))};

    return tam_expr_call(rewrites, "*", factors, TAM_COUNT(factors));
}

/* All the values of a choice have one type, which decides what a function of it does. */
static const tamis_expr *convert(const struct tam_binder *b, tamis_builder *rewrites,
                                 const tamis_expr *value, enum tam_term_type type)
{
    static const struct tam_sql_type casts[] = {
        [TAM_TERM_DATE] = {"DATE", .type = TAM_TYPE_DATE},
        [TAM_TERM_WALL] = {"TIMESTAMP", .type = TAM_TYPE_TIMESTAMP},
        [TAM_TERM_INSTANT] = {"TIMESTAMPTZ", TAM_TYPE_TIMESTAMP, .is_zoned = true},
        [TAM_TERM_FLOAT32] = {"FLOAT", TAM_TYPE_FLOAT, .width = 4},
        [TAM_TERM_FLOAT64] = {"DOUBLE", TAM_TYPE_FLOAT, .width = 8}};
    const struct tam_term wanted = {.type = type};
    struct tam_maker *m = &b->terms->maker;

    if (tam_term_is_float(&wanted))
        return tam_term_of_expr(b, value)->type == type
                   ? value
                   : tam_expr_cast(rewrites, value, &casts[type]);
    value = read_string(m, rewrites, value, type);
    if (!value || (type != TAM_TERM_DECIMAL && !tam_term_is_moment(&wanted)))
        return value;

    const struct tam_term *x = tam_term_of_expr(b, value);

    if (type == TAM_TERM_DECIMAL)
        return x->type == TAM_TERM_INTEGER ? as_decimal(m, rewrites, value) : value;
    return tam_term_is_moment(x) && x->type != type ? tam_expr_cast(rewrites, value, &casts[type])
                                                    : value;
}

static const tamis_expr *with_one_type(const struct tam_binder *b, tamis_builder *rewrites,
                                       const tamis_expr *choice)
{
    const enum tam_term_type type = tam_term_of_expr(b, choice)->type;
    const tamis_expr **operands = tam_builder_alloc(rewrites, choice->n_operands, sizeof(void *));

    for (size_t i = 0; operands && i < choice->n_operands; i++)
        operands[i] = tam_choice_is_value(choice, i)
                          ? convert(b, rewrites, choice->operands[i], type)
                          : choice->operands[i];
    return tam_expr_with(rewrites, (tamis_expr){.kind = TAM_EXPR_CHOICE, .has_one_type = true},
                         operands, choice->n_operands);
}

const tamis_expr *tam_lift_choice(const struct tam_binder *b, tamis_builder *rewrites,
                                  const tamis_expr *expr)
{
    const tamis_expr *choice = expr;

    for (size_t depth = 0; choice->kind != TAM_EXPR_CHOICE; depth++) {
        if (depth > TAM_MAX_CALLS)
            return TAM_REFUSE(
                rewrites, ENOTSUP,
                "not supported in a filter: over %d operators and functions in one operand",
                TAM_MAX_CALLS);
        choice = choice->operands[find_choice(choice)];
    }
    if (!b->terms)
        return TAM_REFUSE(rewrites, ENOTSUP, "not supported in a filter: CASE");
    if (!choice->has_one_type)
        choice = with_one_type(b, rewrites, choice);
    if (!choice || (rewrites->status = b->terms->maker.status))
        return NULL;

    const tamis_expr *const *x = choice->operands;
    const tamis_expr *holds = tam_expr_unary(rewrites, TAMIS_OP_IS_TRUE, x[0]);
    const tamis_expr *rest = choice->n_operands > 3
                                 ? tam_expr_with(rewrites, *choice, x + 2, choice->n_operands - 2)
                                 : x[2];

    return tam_expr_binary(
        rewrites, TAMIS_OP_OR,
        tam_expr_binary(rewrites, TAMIS_OP_AND, holds, replace_choice(rewrites, expr, x[1])),
        tam_expr_binary(rewrites, TAMIS_OP_AND, tam_expr_unary(rewrites, TAMIS_OP_NOT, holds),
                        replace_choice(rewrites, expr, rest)));
}
