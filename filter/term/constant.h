/* Constant terms: from literals, from computing a term whose arguments are constant, and back to
 * literals. */
#ifndef TAMIS_FILTER_TERM_CONSTANT_H
#define TAMIS_FILTER_TERM_CONSTANT_H

#include "filter/term/term.h"

extern const struct tam_primitive tam_constant_primitive;

static inline bool tam_term_is_constant(const struct tam_term *x)
{
    return x->primitive == &tam_constant_primitive;
}

const struct tam_term *tam_exact_constant(struct tam_maker *maker, enum tam_term_type type,
                                          int32_t scale, struct tam_wide value);

static inline const struct tam_term *tam_integer_constant(struct tam_maker *maker, int64_t value)
{
    return tam_exact_constant(maker, TAM_TERM_INTEGER, 0, tam_wide_of(value));
}

/* Returns false unless it is a constant integer of 64 bits. */
bool tam_constant_integer(const struct tam_term *x, int64_t *out);

/* Computes a term whose arguments are constant. */
const struct tam_term *tam_term_fold(struct tam_maker *maker, const struct tam_term *term);

const struct tam_term *tam_term_of_literal(struct tam_maker *maker, struct tam_literal literal);

/* For a constant term. The literal points into the maker's arena. */
struct tam_literal tam_literal_of_term(struct tam_maker *maker, const struct tam_term *term);

/* Reads a constant string as a value of the kind that `like` has, if that is a number or a time.
 * Returns any other term as it is. */
const struct tam_term *tam_read_string_like(struct tam_maker *maker, const struct tam_term *x,
                                            enum tam_term_type like);

#endif
