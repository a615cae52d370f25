/* Chooses and runs the kernels that test strings, binary or fixed-size binary against a set, a LIKE
 * pattern or another column. Costs are per row, relative to a range test of 4-byte values. */
#ifndef TAMIS_FILTER_PLAN_METHOD_STRINGS_H
#define TAMIS_FILTER_PLAN_METHOD_STRINGS_H

#include "dispatch/dispatch.h"
#include "filter/plan/node.h"

#define TAM_STRING_PAIR_COST 24

struct tam_string_method;

/* Chooses the method for testing strings against a set, and estimates its cost. The method points
 * into the set. */
TAM_MUST_USE int tam_string_method_choose(struct tam_arena *arena, struct tam_set set,
                                          const struct tam_string_method **out, float *cost,
                                          tamis_error *error);

/* Clears the bits in `mask` of the strings that fail. The arguments are as for tam_method_run(). */
void tam_string_method_run(const struct tamis_kernels *kernels,
                           const struct tam_string_method *method,
                           const struct tam_strings *strings, uint64_t *mask, size_t n,
                           uint64_t *scratch);

float tam_like_cost(const struct tam_like *like);

/* Clears the bits in `mask` of the strings that do not match the pattern. The bits of null rows
 * must already be clear. */
void tam_like_run(const struct tamis_kernels *kernels, const struct tam_like *like,
                  const struct tam_strings *strings, uint64_t *mask, size_t n);

/* Compares two string columns row by row. The arguments are as for tam_pair_run(). */
void tam_string_pair_run(const struct tamis_kernels *kernels, const struct tam_cell *a,
                         const struct tam_cell *b, unsigned relations, uint64_t *mask, size_t n);

#endif
