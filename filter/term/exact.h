/* Arithmetic on exact terms. It never overflows: a strip whose values might not fit 64 bits is
 * computed in 320. A result has the type and the scale of `x`, unless it says otherwise. */
#ifndef TAMIS_FILTER_TERM_EXACT_H
#define TAMIS_FILTER_TERM_EXACT_H

#include "filter/term/term.h"

/* Gives a number a scale that is at least its own, and keeps its value. */
const struct tam_term *tam_exact_rescale(struct tam_maker *m, const struct tam_term *x,
                                         int32_t scale);

/* These bring both operands to the greater scale. */
const struct tam_term *tam_exact_add(struct tam_maker *m, const struct tam_term *x,
                                     const struct tam_term *y);
const struct tam_term *tam_exact_subtract(struct tam_maker *m, const struct tam_term *x,
                                          const struct tam_term *y);
/* It has the sign of x, and is NULL if y is 0. */
const struct tam_term *tam_exact_remainder(struct tam_maker *m, const struct tam_term *x,
                                           const struct tam_term *y);

/* The scales add up. */
const struct tam_term *tam_exact_multiply(struct tam_maker *m, const struct tam_term *x,
                                          const struct tam_term *y);

/* Of integers. It rounds towards zero, and is NULL if y is 0. */
const struct tam_term *tam_exact_quotient(struct tam_maker *m, const struct tam_term *x,
                                          const struct tam_term *y);

const struct tam_term *tam_exact_abs(struct tam_maker *m, const struct tam_term *x);

/* These work on the term's integer, whatever its scale. A divisor is above 0. */
const struct tam_term *tam_exact_plus(struct tam_maker *m, const struct tam_term *x,
                                      int64_t addend);
const struct tam_term *tam_exact_times(struct tam_maker *m, const struct tam_term *x,
                                       int64_t factor);
const struct tam_term *tam_exact_floor_divide(struct tam_maker *m, const struct tam_term *x,
                                              int64_t divisor);
const struct tam_term *tam_exact_modulo(struct tam_maker *m, const struct tam_term *x,
                                        int64_t divisor);

/* Rounds half away from zero, to a scale that is below its own. */
const struct tam_term *tam_exact_round(struct tam_maker *m, const struct tam_term *x,
                                       int32_t scale);

/* NULL where the integer is not in the range. */
const struct tam_term *tam_exact_within(struct tam_maker *m, const struct tam_term *x,
                                        struct tam_wide_range range);

#endif
