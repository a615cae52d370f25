/* The entry point, which registers the table function tamis_scan(). */
#include "filter.h"
#include "scan.h"
#include "table.h"

/* Only named parameters are safe. DuckDB takes scans whose positional arguments are equal to be one
 * scan, whatever filters each was given. */
static error_code add_parameter(duckdb_v2_factory_handle factory,
                                duckdb_v2_table_function_handle function, const char *name,
                                DUCKDB_V2_LOGICAL_TYPE_ID id, bool is_optional, error_slot err)
{
    duckdb_v2_function_signature_handle signature;
    duckdb_v2_logical_type_handle type;
    duckdb_v2_value_handle null = NULL;

    TRY(duckdb_v2_table_function_get_signature(function, &signature, err));
    TRY(duckdb_v2_factory_create_type_from_id(factory, id, NULL, NULL, 0, &type, err));

    error_code code = is_optional ? duckdb_v2_value_create_null(factory, type, &null, err) : 0;

    if (!code)
        code = duckdb_v2_function_signature_add_parameter(
            signature, STR(name), type, null, DUCKDB_V2_FUNCTION_PARAMETER_KIND_NAMED_ONLY, err);
    duckdb_v2_value_destroy(&null);
    duckdb_v2_logical_type_destroy(&type);
    return code;
}

static error_code define(duckdb_v2_factory_handle factory, duckdb_v2_table_function_handle f,
                         error_slot err)
{
    TRY(duckdb_v2_table_function_set_name(f, STR("tamis_scan"), err));
    TRY(add_parameter(factory, f, "path", DUCKDB_V2_LOGICAL_TYPE_ID_ANY, false, err));
    TRY(add_parameter(factory, f, "version", DUCKDB_V2_LOGICAL_TYPE_ID_UBIGINT, true, err));
    TRY(add_parameter(factory, f, "tag", DUCKDB_V2_LOGICAL_TYPE_ID_VARCHAR, true, err));
    TRY(duckdb_v2_table_function_set_bind_callback(f, bind_table, err));
    TRY(duckdb_v2_table_function_set_filter_pushdown_callback(f, push_filters, err));
    TRY(duckdb_v2_table_function_set_projection_pushdown(f, true, err));
    TRY(duckdb_v2_table_function_set_init_global_callback(f, start_scan, err));
    TRY(duckdb_v2_table_function_set_init_local_callback(f, start_thread, err));
    TRY(duckdb_v2_table_function_set_exec_callback(f, produce_rows, err));
    TRY(duckdb_v2_table_function_set_partition_data_callback(f, report_range, err));
    return duckdb_v2_table_function_set_progress_callback(f, report_progress, err);
}

/* DuckDB's macro below defines it. */
void tamis_init_c_api_v2(struct duckdb_v2_extension_input *input);

DUCKDB_EXTENSION_ENTRYPOINT(duckdb_v2_extension_handle extension, duckdb_v2_context_handle context,
                            error_slot err)
{
    duckdb_v2_factory_handle factory;
    duckdb_v2_table_function_handle function = NULL;

    if (!duckdb_v2_context_get_factory(context, &factory, err) &&
        !duckdb_v2_table_function_create(factory, &function, err) &&
        !define(factory, function, err))
        duckdb_v2_extension_register_table_function(extension, function, err);
    duckdb_v2_table_function_destroy(&function);
}
