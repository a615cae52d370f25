/* Literals against a column's type, and against each other. */
#ifndef TAMIS_FILTER_PLAN_CONSTANT_H
#define TAMIS_FILTER_PLAN_CONSTANT_H

#include "filter/plan/node.h"
#include "filter/syntax/expr.h"

/* Whether a literal other than NULL is of a kind that compares with values of an ordered type. */
bool tam_literal_suits(const struct tam_field *type, const struct tam_literal *literal);

/* The interval of the values equal to a literal that suits the type. If there are none it is
 * empty, but still parts the lesser values from the greater. */
TAM_MUST_USE int tam_literal_interval(struct tam_arena *arena, const struct tam_field *type,
                                      struct tam_literal literal, struct tam_interval *out,
                                      tamis_error *error);

bool tam_literal_is_nan(const struct tam_literal *literal);

/* How one literal stands to another; neither is NULL. EINVAL if they do not compare. */
TAM_MUST_USE int tam_literal_relation(struct tam_literal a, struct tam_literal b,
                                      tamis_float_order order, unsigned *relation,
                                      tamis_error *error);

/* The relations of b to a, given those of a to b. */
static inline unsigned tam_relations_mirrored(unsigned relations)
{
    return (relations & (TAM_EQUAL | TAM_UNORDERED)) | (relations & TAM_LESS ? TAM_GREATER : 0) |
           (relations & TAM_GREATER ? TAM_LESS : 0);
}

static inline unsigned tam_relation_of(int order)
{
    return order < 0 ? TAM_LESS : order > 0 ? TAM_GREATER : TAM_EQUAL;
}

#endif
