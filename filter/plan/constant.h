/* Compares literals with the values of a column's type, and with each other. */
#ifndef TAMIS_FILTER_PLAN_CONSTANT_H
#define TAMIS_FILTER_PLAN_CONSTANT_H

#include "filter/plan/node.h"
#include "filter/syntax/expr.h"

/* Whether a literal, which is not NULL, can be compared with values of the ordered type `type`. */
bool tam_literal_is_comparable(const struct tam_field *type, const struct tam_literal *literal);

/* Sets *out to the interval of the type's values that equal a literal, which must pass
 * tam_literal_is_comparable(). If no value equals it, the interval is empty, but still lies between
 * the smaller values and the greater ones. */
TAM_MUST_USE int tam_literal_interval(struct tam_arena *arena, const struct tam_field *type,
                                      struct tam_literal literal, struct tam_interval *out,
                                      tamis_error *error);

bool tam_literal_is_nan(const struct tam_literal *literal);

/* Sets *relation to the enum tam_relation of a to b. Neither literal may be NULL. Returns EINVAL if
 * they cannot be compared. */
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
