/* Resolves one operand of a test to a literal or a column. A computed operand becomes a column too,
 * so every test is bound in the same way whatever it tests; see computed.h. */
#ifndef TAMIS_FILTER_PLAN_OPERAND_H
#define TAMIS_FILTER_PLAN_OPERAND_H

#include "filter/plan/bind.h"

/* A column, or else a literal. A column of the null type is the literal NULL. */
struct tam_operand {
    struct tam_column column;
    const struct tam_field *type;
    struct tam_literal literal;
};

static inline bool tam_operand_is_null(const struct tam_operand *x)
{
    return !x->type && x->literal.kind == TAM_LITERAL_NULL;
}

TAM_MUST_USE int tam_operand_resolve(const struct tam_binder *b, const tamis_expr *expr,
                                     struct tam_operand *out);

/* The rest need b->terms. Those that make a term leave a failure in its maker. */

TAM_MUST_USE int tam_operand_of_term(const struct tam_binder *b, const struct tam_term *term,
                                     struct tam_operand *out);

/* For a CASE or COALESCE, returns the one of its values whose type the others take on. */
const struct tam_term *tam_term_of_expr(const struct tam_binder *b, const tamis_expr *expr);

const struct tam_term *tam_term_of_operand(const struct tam_binder *b, const struct tam_operand *x);

/* Before x and y are compared: if y is an instant and x a local time, makes x an instant too. */
TAM_MUST_USE int tam_operand_align(const struct tam_binder *b, struct tam_operand *x,
                                   const struct tam_operand *y);

/* Returns `status`. If that is a failure of a test such as `mode = "AIR"`, the message says that a
 * string takes single quotes. */
int tam_hint_at_quotes(const struct tam_binder *b, const tamis_expr *predicate, int status);

/* Whether no column has this name, in any case. */
static inline bool tam_matches_no_column(const struct tam_binder *b, const char *word)
{
    return !tam_next_child_ignoring_case(b->schema, tam_bytes_of(word), NULL);
}

#endif
