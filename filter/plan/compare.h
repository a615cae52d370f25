/* Exact comparison of two values, one pair at a time, whatever their widths, scales and units. */
#ifndef TAMIS_FILTER_PLAN_COMPARE_H
#define TAMIS_FILTER_PLAN_COMPARE_H

#include "filter/plan/node.h"

bool tam_types_compare(const struct tam_field *a, const struct tam_field *b);

/* A value as Arrow stores it; a boolean as one byte. */
struct tam_bytes tam_cell_value(const struct tam_cell *cell);

bool tam_value_is_nan(const struct tam_field *type, struct tam_bytes value);

/* How a value of type a stands to one of type b. */
enum tam_relation tam_compare_values(const struct tam_field *a, struct tam_bytes x,
                                     const struct tam_field *b, struct tam_bytes y,
                                     tamis_float_order order);

#endif
