/* Compares two flat columns of booleans, numbers or times, with kernels. */
#ifndef TAMIS_FILTER_PLAN_PAIR_H
#define TAMIS_FILTER_PLAN_PAIR_H

#include "dispatch/dispatch.h"
#include "filter/plan/node.h"

/* For one row, where a range test of 4 bytes is 1. */
float tam_pair_cost(const struct tam_field *a, const struct tam_field *b);

/* Narrows a mask over the n rows from two cells, none of which is both selected and null, to those
 * in one of the relations. */
void tam_pair_run(const struct tamis_kernels *kernels, const struct tam_cell *a,
                  const struct tam_cell *b, unsigned relations, tamis_float_order float_order,
                  uint64_t *mask, size_t n);

#endif
