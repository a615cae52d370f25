/* Translates the filters of a query, so that the scan drops rows before DuckDB gets them. */
#ifndef TAMIS_DUCKDB_FILTER_H
#define TAMIS_DUCKDB_FILTER_H

#include "api.h"

/* Sets the table's filter to one that passes every row that DuckDB's filters do.
 *
 * It accepts none of them, so DuckDB tests the rows that are left again. It must: to copy a part of
 * a plan, as for a window or a common table expression, DuckDB binds the scan anew, and does not
 * offer the copy the filters that the original accepted. */
void push_filters(duckdb_v2_table_function_filter_pushdown_info_handle info,
                  duckdb_v2_context_handle context, error_slot err);

#endif
