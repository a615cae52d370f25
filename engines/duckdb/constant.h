/* Translates DuckDB's constants. */
#ifndef TAMIS_DUCKDB_CONSTANT_H
#define TAMIS_DUCKDB_CONSTANT_H

#include "api.h"

/* Returns a literal of exactly this value, or NULL if there is none. */
tamis_expr *translate_constant(tamis_builder *builder, duckdb_v2_value_handle value);

#endif
