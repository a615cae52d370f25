/* Compares two single values exactly, even if their types differ in width, scale or unit. */
#ifndef TAMIS_FILTER_PLAN_COMPARE_H
#define TAMIS_FILTER_PLAN_COMPARE_H

#include "filter/plan/node.h"

bool tam_types_are_comparable(const struct tam_field *a, const struct tam_field *b);

/* Returns the bytes that Arrow stores for a value. A boolean is returned as one byte. */
struct tam_bytes tam_cell_value(const struct tam_cell *cell);

bool tam_value_is_nan(const struct tam_field *type, struct tam_bytes value);

/* Returns the relation of x, a value of type a, to y, a value of type b. */
enum tam_relation tam_compare_values(const struct tam_field *a, struct tam_bytes x,
                                     const struct tam_field *b, struct tam_bytes y,
                                     tamis_float_order order);

#endif
