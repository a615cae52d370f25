/* Which kernels test strings, binary or fixed-size binary against a set or a pattern. Costs are for
 * one row, where a range test of 4 bytes is 1. */
#ifndef TAMIS_FILTER_PLAN_METHOD_STRINGS_H
#define TAMIS_FILTER_PLAN_METHOD_STRINGS_H

#include "dispatch/dispatch.h"
#include "filter/plan/node.h"

#define TAM_STRING_PAIR_COST 24

struct tam_string_method;

/* The method points into the set. */
TAM_MUST_USE int tam_string_method_choose(struct tam_arena *arena, struct tam_set set,
                                          const struct tam_string_method **out, float *cost,
                                          tamis_error *error);

/* As tam_method_run(). */
void tam_string_method_run(const struct tamis_kernels *kernels,
                           const struct tam_string_method *method,
                           const struct tam_strings *strings, uint64_t *mask, size_t n,
                           uint64_t *scratch);

float tam_like_cost(const struct tam_like *like);

/* Narrows a mask in the same way, to the matches of a pattern. */
void tam_like_run(const struct tamis_kernels *kernels, const struct tam_like *like,
                  const struct tam_strings *strings, uint64_t *mask, size_t n);

/* As tam_pair_run(). */
void tam_string_pair_run(const struct tamis_kernels *kernels, const struct tam_cell *a,
                         const struct tam_cell *b, unsigned relations, uint64_t *mask, size_t n);

#endif
