/* Compares two flat columns of booleans, numbers or times row by row, using kernels. */
#ifndef TAMIS_FILTER_PLAN_PAIR_H
#define TAMIS_FILTER_PLAN_PAIR_H

#include "dispatch/dispatch.h"
#include "filter/plan/node.h"

/* The cost per row, relative to a range test of 4-byte values. */
float tam_pair_cost(const struct tam_field *a, const struct tam_field *b);

/* Compares the n rows that start at `a` and at `b`. Clears the bits in `mask` of the rows whose
 * relation is not in `relations`, a set of enum tam_relation. The bits of rows with a null must
 * already be clear. */
void tam_pair_run(const struct tamis_kernels *kernels, const struct tam_cell *a,
                  const struct tam_cell *b, unsigned relations, tamis_float_order float_order,
                  uint64_t *mask, size_t n);

#endif
