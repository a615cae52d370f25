/* One use of tamis_scan() in a query: DuckDB's "bind data". */
#ifndef TAMIS_DUCKDB_TABLE_H
#define TAMIS_DUCKDB_TABLE_H

#include "api.h"

struct table {
    tamis_source *source;
    struct ArrowSchema schema;    /* the source's */
    struct ArrowSchema delivered; /* the same columns, in the types that DuckDB gets */
    tamis_builder *builder;
    tamis_expr *filter;
};

/* The parameters of tamis_scan(), in the order of its signature. */
enum { PARAMETER_PATH, PARAMETER_VERSION, PARAMETER_TAG };

/* Opens the source, and tells DuckDB its columns and its size. */
void bind_table(duckdb_v2_function_bind_info_handle call,
                duckdb_v2_table_function_bind_info_handle result, duckdb_v2_context_handle context,
                error_slot err);

#endif
