/* How Arrow's types and DuckDB's correspond. */
#ifndef TAMIS_DUCKDB_TYPES_H
#define TAMIS_DUCKDB_TYPES_H

#include "api.h"

/* Sets *out to a schema with the types that DuckDB should get in place of those of `stored`. It
 * borrows the names and the metadata. The caller releases it, even if memory ran out, which gives
 * false. */
bool choose_types(const struct ArrowSchema *stored, struct ArrowSchema *out);

/* Whether DuckDB imports a column right. It does not if a dictionary or runs hold anything but
 * plain values, or if runs lie inside another type. */
bool can_import(const struct ArrowSchema *column);

bool is_integer(DUCKDB_V2_LOGICAL_TYPE_ID type);

/* Whether DuckDB gets the values of a field unchanged, and orders them as Tamis does. `type` is the
 * one that it gave the field. */
bool is_same_in_both(const struct ArrowSchema *field, DUCKDB_V2_LOGICAL_TYPE_ID type);

/* Whether a cast from the type of one expression to that of another keeps each number that it does
 * not fail on. */
bool cast_keeps_values(duckdb_v2_expression_handle from, duckdb_v2_expression_handle to);

/* These give INVALID if DuckDB fails. */
DUCKDB_V2_LOGICAL_TYPE_ID type_of_value(duckdb_v2_value_handle value);
DUCKDB_V2_LOGICAL_TYPE_ID type_of_expression(duckdb_v2_expression_handle expression);

#endif
