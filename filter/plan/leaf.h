/* What the binders of predicates share: they check the types of operands, and turn constants into
 * sets of intervals. `accepted` is a set of enum tam_truth. */
#ifndef TAMIS_FILTER_PLAN_LEAF_H
#define TAMIS_FILTER_PLAN_LEAF_H

#include "filter/plan/bind.h"
#include "filter/plan/operand.h"

/* Fails with a message made of `before`, a description of x, `after`, and a description of y unless
 * y is NULL. */
TAM_MUST_USE int tam_leaf_refuse(const struct tam_binder *b, int status, const char *before,
                                 const struct tam_operand *x, const char *after,
                                 const struct tam_operand *y);

TAM_MUST_USE int tam_leaf_cannot_compare(const struct tam_binder *b, const struct tam_operand *x,
                                         const struct tam_operand *y);

TAM_MUST_USE int tam_leaf_constant(unsigned truth, unsigned accepted, struct tam_node *out);

/* A leaf that is TRUE on the values in a set, and has the truth value `elsewhere` on the others. */
TAM_MUST_USE int tam_leaf_set(const struct tam_binder *b, const struct tam_operand *x,
                              struct tam_set set, unsigned elsewhere, unsigned accepted,
                              struct tam_node *out);

TAM_MUST_USE int tam_leaf_intervals(const struct tam_binder *b, const struct tam_operand *x,
                                    const struct tam_interval *intervals, size_t n,
                                    unsigned accepted, struct tam_node *out);

/* The values of column x that are equal to a literal in SQL's order. */
TAM_MUST_USE int tam_leaf_equal_values(const struct tam_binder *b, const struct tam_operand *x,
                                       struct tam_literal literal, struct tam_interval *out);

/* A test of two columns needs both to be stored, or both computed. Floats get one type. */
TAM_MUST_USE int tam_leaf_compute_both(const struct tam_binder *b, struct tam_operand *x,
                                       struct tam_operand *y);

/* Binds LIKE, starts_with, ends_with or contains, with `n` operands (bind_text.c). */
TAM_MUST_USE int tam_bind_text(const struct tam_binder *b, tamis_op op, struct tam_operand *x,
                               size_t n, unsigned accepted, struct tam_node *out);

#endif
