#include "filter/plan/operand.h"

#include <math.h>

#include "filter/plan/computed.h"
#include "filter/plan/items.h"
#include "filter/syntax/call.h"
#include "filter/term/constant.h"
#include "filter/term/functions.h"
#include "filter/term/stored.h"
#include "filter/term/time_zone.h"

/* The text of a single name without quotes; empty for any other expression. */
static const char *bare_word(const tamis_expr *expr)
{
    return expr->kind == TAM_EXPR_COLUMN && expr->path.length == 1 && !expr->path.names->exact
               ? expr->path.names->text
               : "";
}

bool tam_as_literal(const struct tam_binder *binder, const tamis_expr *expr,
                    struct tam_literal *out)
{
    if (expr->kind == TAM_EXPR_LITERAL) {
        *out = expr->literal;
        return true;
    }

    const int sign = expr->kind == TAM_EXPR_CALL ? expr->sign : 0;
    const char *word = bare_word(sign ? expr->operands[0] : expr);
    const bool is_nan = tam_equal_ignoring_case(word, strlen(word), "NaN");

    if ((!is_nan && !tam_equal_ignoring_case(word, strlen(word), "Infinity")) ||
        !tam_matches_no_column(binder, word))
        return false;
    *out = (struct tam_literal){TAM_LITERAL_FLOAT, .real = is_nan     ? NAN
                                                           : sign < 0 ? -INFINITY
                                                                      : INFINITY};
    return true;
}

bool tam_is_bare_function(const char *word)
{
    return tam_is_any_word(word, strlen(word),
                           "CURRENT_CATALOG CURRENT_DATE CURRENT_ROLE CURRENT_SCHEMA CURRENT_TIME "
                           "CURRENT_TIMESTAMP CURRENT_USER LOCALTIME LOCALTIMESTAMP SESSION_USER "
                           "SYSDATE SYSTEM_USER USER");
}

bool tam_is_bare_call(const struct tam_binder *binder, const tamis_expr *expr)
{
    const char *word = bare_word(expr);

    return *word && tam_matches_no_column(binder, word) && tam_is_bare_function(word);
}

const struct tam_term *tam_term_of_operand(const struct tam_binder *b, const struct tam_operand *x)
{
    if (!x->type)
        return tam_term_of_literal(&b->terms->maker, x->literal);
    return tam_term_behind(&x->column) ? tam_term_behind(&x->column)
                                       : tam_term_of_column(&b->terms->maker, x->column);
}

/* Any type prevails over a string. Numbers and moments are listed from the narrowest type up. */
static int prevalence(const struct tam_term *x)
{
    return x->type == TAM_TERM_NULL                         ? 0
           : x->type == TAM_TERM_STRING                     ? 1
           : tam_term_is_number(x) || tam_term_is_moment(x) ? (int)x->type
                                                            : 2;
}

static const struct tam_term *prevailing_value(const struct tam_binder *b, const tamis_expr *choice)
{
    const struct tam_term *best = &tam_null_term;

    for (size_t i = 0; i < choice->n_operands; i++) {
        if (!tam_choice_is_value(choice, i))
            continue;

        const struct tam_term *value =
            choice->operands[i]->kind == TAM_EXPR_OP
                ? tam_exact_constant(&b->terms->maker, TAM_TERM_BOOL, 0, tam_wide_of(0))
                : tam_term_of_expr(b, choice->operands[i]);

        if (prevalence(value) > prevalence(best))
            best = value;
    }
    return best;
}

static const struct tam_term *term_of_call(const struct tam_binder *b, const tamis_expr *call)
{
    struct tam_maker *m = &b->terms->maker;
    const struct tam_term *arguments[TAMIS_MAX_ARGUMENTS];

    if (call->type)
        return tam_function_cast(m, tam_term_of_expr(b, call->operands[0]), call->type);
    if (tam_is_item_test(call))
        return tam_item_test(b, call);
    if (tam_expr_is_list(call) || tam_expr_calls(call, "row"))
        return tam_maker_fail(m, ENOTSUP, "a %s of values in this place",
                              tam_expr_is_list(call) ? "list" : "row");
    if (!tam_function_exists(m, call->what))
        return &tam_null_term;
    if (call->n_operands > TAM_COUNT(arguments))
        return tam_maker_fail(m, ENOTSUP, "%.100s() with %zu arguments", call->what,
                              call->n_operands);
    for (size_t i = 0; i < call->n_operands; i++)
        arguments[i] = tam_term_of_expr(b, call->operands[i]);
    return tam_function_call(m, call->what, arguments, call->n_operands);
}

static TAM_NOINLINE const struct tam_term *term_of_atom(const struct tam_binder *b,
                                                        const tamis_expr *expr)
{
    struct tam_operand x;

    return tam_maker_check(&b->terms->maker, tam_operand_resolve(b, expr, &x))
               ? tam_term_of_operand(b, &x)
               : &tam_null_term;
}

const struct tam_term *tam_term_of_expr(const struct tam_binder *b, const tamis_expr *expr)
{
    struct tam_maker *m = &b->terms->maker;

    if (m->status)
        return &tam_null_term;
    if (expr->kind == TAM_EXPR_OP)
        return tam_maker_fail(m, ENOTSUP, "a predicate as an argument; use CASE");
    if (!tam_expr_is_computed(expr))
        return term_of_atom(b, expr);
    if (expr->n_calls > TAM_MAX_CALLS)
        return tam_maker_fail(m, ENOTSUP, "over %d operators and functions in one operand",
                              TAM_MAX_CALLS);
    m->has_calls = true;
    return expr->kind == TAM_EXPR_CALL ? term_of_call(b, expr) : prevailing_value(b, expr);
}

int tam_operand_of_term(const struct tam_binder *b, const struct tam_term *term,
                        struct tam_operand *out)
{
    struct tam_maker *m = &b->terms->maker;

    *out = (struct tam_operand){0};
    if (tam_term_is_constant(term))
        out->literal = tam_literal_of_term(m, term);
    else if ((out->column = tam_computed_column(b->terms, term)).depth)
        out->type = tam_column_field(&out->column);
    return m->status;
}

/* BETWEEN and IN test one expression several times. If they get one term for it, their tests merge.
 */
static int resolve_call(const struct tam_binder *b, const tamis_expr *call, struct tam_operand *out)
{
    struct tam_terms *terms = b->terms;

    if (!terms)
        return TAM_FAIL(b->error, ENOTSUP, "not supported in a filter: a function");

    const struct tam_term *term = call == terms->last_call        ? terms->last_term
                                  : call->kind != TAM_EXPR_COLUMN ? tam_term_of_expr(b, call)
                                  : tam_function_exists(&terms->maker, bare_word(call))
                                      ? tam_function_call(&terms->maker, bare_word(call), NULL, 0)
                                      : &tam_null_term;

    if (!tam_term_is_constant(term)) {
        terms->last_call = call;
        terms->last_term = term;
    }
    return tam_operand_of_term(b, term, out);
}

static bool is_in_utc(const struct tam_binder *b)
{
    return !b->terms || tam_time_zone_is_utc(&b->terms->maker.zone);
}

static int make_instant(const struct tam_binder *b, struct tam_operand *x)
{
    struct tam_maker *m = &b->terms->maker;

    return tam_operand_of_term(b, tam_instant(m, &m->zone, tam_term_of_operand(b, x)), x);
}

int tam_operand_resolve(const struct tam_binder *b, const tamis_expr *expr, struct tam_operand *out)
{
    *out = (struct tam_operand){0};
    if (tam_as_literal(b, expr, &out->literal)) {
        if (out->literal.kind != TAM_LITERAL_INSTANT || !out->literal.is_zoned)
            return 0;
        if (!is_in_utc(b) && out->literal.time.clock != TAM_CLOCK_ANY)
            return make_instant(b, out);
        out->literal.time.clock = TAM_CLOCK_UTC;
        return 0;
    }
    if (expr->kind == TAM_EXPR_OPAQUE)
        return TAM_FAIL(b->error, ENOTSUP, "not supported in a filter: %s", expr->what);
    if (tam_expr_is_computed(expr) || tam_is_bare_call(b, expr))
        return resolve_call(b, expr, out);
    if (expr->kind == TAM_EXPR_OP)
        return TAM_FAIL(b->error, EINVAL,
                        "type mismatch: a predicate stands where a string or number is needed");

    TAM_TRY(tam_column_find(b->arena, b->schema, expr->path, &out->column, b->error));
    if (b->notes)
        b->notes->has_column = true;
    out->literal.kind = TAM_LITERAL_NULL;
    if (tam_column_values(&out->column)->type != TAM_TYPE_NULL)
        out->type = tam_column_values(&out->column);
    return 0;
}

static bool is_moment(const struct tam_operand *x)
{
    return (x->type ? tam_temporal_kind(x->type->type) : x->literal.kind) == TAM_LITERAL_INSTANT;
}

/* TAM_CLOCK_ANY for what is no date or timestamp. A string is read as one beside `other`. */
static enum tam_clock clock_of(struct tam_operand *x, const struct tam_operand *other)
{
    struct tam_literal parsed = x->literal;

    if (!x->type && parsed.kind == TAM_LITERAL_STRING && is_moment(other) &&
        !tam_cast_to_temporal(&parsed, TAM_TYPE_TIMESTAMP, NULL))
        x->literal = parsed;
    if (!is_moment(x))
        return TAM_CLOCK_ANY;
    if (!x->type)
        return (enum tam_clock)x->literal.time.clock;
    return x->type->type == TAM_TYPE_TIMESTAMP && *x->type->zone ? TAM_CLOCK_UTC : TAM_CLOCK_WALL;
}

int tam_operand_align(const struct tam_binder *b, struct tam_operand *x,
                      const struct tam_operand *y)
{
    if (is_in_utc(b))
        return 0;

    struct tam_operand other = *y;
    const enum tam_clock theirs = clock_of(&other, x), ours = clock_of(x, y);

    return theirs == TAM_CLOCK_UTC && ours != TAM_CLOCK_UTC && ours != TAM_CLOCK_ANY
               ? make_instant(b, x)
               : 0;
}
