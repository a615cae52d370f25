#include "table.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <tamis/formats.h>

#include "types.h"

struct arguments {
    char **paths;
    idx_t n_paths;
    char *tag;
    uint64_t version;
};

static void free_table(void *state)
{
    struct table *table = state;

    if (table->delivered.release)
        table->delivered.release(&table->delivered);
    if (table->schema.release)
        table->schema.release(&table->schema);
    tamis_builder_free(table->builder);
    tamis_source_free(table->source);
    free(table);
}

static error_code refuse(const char *reason, const char *name, error_slot err)
{
    char message[512];

    snprintf(message, sizeof message, "%s: %s", reason, name);
    return fail(DUCKDB_V2_ERROR_QUERY_NOT_IMPLEMENTED, message, err);
}

/* Tamis opens files itself, so it cannot keep to the folders that such a database allows. */
static error_code check_access(duckdb_v2_context_handle context, error_slot err)
{
    duckdb_v2_config_handle config;
    duckdb_v2_value_handle value;
    DUCKDB_V2_SETTING_SCOPE scope;
    bool is_allowed = false;

    TRY(duckdb_v2_context_get_config(context, &config, err));
    TRY(duckdb_v2_config_get_option_value(config, STR("enable_external_access"), &value, &scope,
                                          err));
    duckdb_v2_value_get_bool(value, &is_allowed, NULL);
    duckdb_v2_value_destroy(&value);
    if (!is_allowed)
        return fail(DUCKDB_V2_ERROR_CONFIGURATION_PERMISSION,
                    "tamis_scan reads files, but enable_external_access is off", err);
    return 0;
}

static bool is_null(duckdb_v2_value_handle value)
{
    bool result = true;

    duckdb_v2_value_is_null(value, &result, NULL);
    return result;
}

static error_code copy_text(duckdb_v2_value_handle value, char **out, error_slot err)
{
    duckdb_v2_str text;

    if (type_of_value(value) != DUCKDB_V2_LOGICAL_TYPE_ID_VARCHAR || is_null(value))
        return fail(DUCKDB_V2_ERROR_QUERY_BINDER,
                    "the path of tamis_scan must be a string or a list of strings", err);
    TRY(duckdb_v2_value_get_varchar(value, &text, err));
    if (!(*out = strndup(text.len ? text.ptr : "", text.len)))
        return out_of_memory(err);
    if (strlen(*out) < text.len)
        return fail(DUCKDB_V2_ERROR_QUERY_BINDER, "an argument of tamis_scan has a NUL character",
                    err);
    return 0;
}

static error_code read_paths(duckdb_v2_value_handle value, struct arguments *out, error_slot err)
{
    idx_t n = 0;

    if (type_of_value(value) == DUCKDB_V2_LOGICAL_TYPE_ID_LIST && !is_null(value))
        TRY(duckdb_v2_value_get_child_count(value, &n, err));
    if (!(out->paths = calloc(n + 1, sizeof *out->paths)))
        return out_of_memory(err);
    out->n_paths = n;
    if (!n)
        return copy_text(value, out->paths, err);
    for (idx_t i = 0; i < n; i++) {
        duckdb_v2_value_handle path;

        TRY(duckdb_v2_value_get_child(value, i, &path, err));

        const error_code code = copy_text(path, &out->paths[i], err);

        duckdb_v2_value_destroy(&path);
        TRY(code);
    }
    return 0;
}

static error_code read_arguments(duckdb_v2_function_bind_info_handle call, struct arguments *out,
                                 error_slot err)
{
    error_code code = 0;

    for (idx_t i = PARAMETER_PATH; i <= PARAMETER_TAG && !code; i++) {
        duckdb_v2_value_handle value;

        TRY(duckdb_v2_function_bind_get_arg_value(call, i, &value, err));
        if (i == PARAMETER_PATH)
            code = read_paths(value, out, err);
        else if (i == PARAMETER_VERSION && !is_null(value))
            code = duckdb_v2_value_get_ubigint(value, &out->version, err);
        else if (i == PARAMETER_TAG && !is_null(value))
            code = copy_text(value, &out->tag, err);
        duckdb_v2_value_destroy(&value);
    }
    return code;
}

/* Returns the path inside a `file:` URI, in `room`, or else `place` itself. */
static const char *local_path(const char *place, char room[PATH_MAX])
{
    size_t length = 0;

    if (strncasecmp(place, "file:/", strlen("file:/")) != 0)
        return place;
    place += strlen("file:");
    if (place[1] == '/')
        place += 2 + strcspn(place + 2, "/");
    for (; *place && length < PATH_MAX - 1; place++) {
        room[length++] = *place;
        if (*place == '%' && isxdigit((uint8_t)place[1]) && isxdigit((uint8_t)place[2])) {
            room[length - 1] = (char)strtol((char[]){place[1], place[2], '\0'}, NULL, 16);
            place += 2;
        }
    }
    room[length] = '\0';
    return room;
}

/* DuckDB may bind one scan several times, and a second opening of a pipe can wait for ever. */
static error_code refuse_pipe(const char *path, error_slot err)
{
    char room[PATH_MAX];
    struct stat info;

    if (stat(local_path(path, room), &info) != 0 || S_ISREG(info.st_mode) || S_ISDIR(info.st_mode))
        return 0;
    return refuse("tamis_scan cannot read a pipe or a device, as DuckDB may open it twice", path,
                  err);
}

static error_code open_source(duckdb_v2_function_bind_info_handle call, tamis_source **out,
                              error_slot err)
{
    struct arguments arguments = {0};
    error_code code = read_arguments(call, &arguments, err);

    for (idx_t i = 0; !code && i <= arguments.n_paths && arguments.paths[i]; i++)
        code = refuse_pipe(arguments.paths[i], err);
    if (!code) {
        tamis_open_options options = {
            .size = sizeof options, .version = arguments.version, .tag = arguments.tag};
        tamis_error error;

        if (arguments.n_paths) {
            options.more_paths = (const char *const *)arguments.paths + 1;
            options.n_more_paths = arguments.n_paths - 1;
        }
        code =
            from_tamis(tamis_source_open(arguments.paths[0], &options, out, &error), &error, err);
    }
    for (idx_t i = 0; arguments.paths && i <= arguments.n_paths; i++)
        free(arguments.paths[i]);
    free(arguments.paths);
    free(arguments.tag);
    return code;
}

/* Each column gets the type that DuckDB's importer of Arrow arrays will give it. */
static error_code declare_columns(struct table *table,
                                  duckdb_v2_table_function_bind_info_handle result,
                                  duckdb_v2_context_handle context, error_slot err)
{
    duckdb_v2_arrow_importer_handle importer;
    duckdb_v2_schema_handle columns = NULL;

    for (int64_t i = 0; i < table->delivered.n_children; i++)
        if (!can_import(table->delivered.children[i]))
            return refuse("DuckDB cannot read a column that nests dictionaries or runs in this way",
                          table->delivered.children[i]->name, err);
    TRY(duckdb_v2_arrow_importer_create(context, &table->delivered, 0, &importer, err));

    error_code code = duckdb_v2_arrow_importer_get_schema(importer, &columns, err);

    for (idx_t i = 0; !code && i < (idx_t)table->delivered.n_children; i++) {
        duckdb_v2_identifier_t name;
        duckdb_v2_logical_type_handle type;

        if (!(code = duckdb_v2_schema_get_field(columns, i, &name, &type, err)))
            code = duckdb_v2_table_function_bind_add_result_column(result, &name, type, err);
    }
    duckdb_v2_schema_destroy(&columns);
    duckdb_v2_arrow_importer_destroy(&importer);
    return code;
}

static error_code describe(struct table *table, duckdb_v2_table_function_bind_info_handle result,
                           duckdb_v2_context_handle context, error_slot err)
{
    tamis_error error;
    int64_t rows;

    TRY(from_tamis(tamis_source_schema(table->source, &table->schema, &error), &error, err));
    if (!choose_types(&table->schema, &table->delivered))
        return out_of_memory(err);
    TRY(declare_columns(table, result, context, err));
    TRY(from_tamis(tamis_source_estimate_rows(table->source, &rows, &error), &error, err));
    if (rows == TAMIS_UNKNOWN)
        return 0;
    return duckdb_v2_table_function_bind_set_cardinality(result, (idx_t)rows, false, err);
}

void bind_table(duckdb_v2_function_bind_info_handle call,
                duckdb_v2_table_function_bind_info_handle result, duckdb_v2_context_handle context,
                error_slot err)
{
    struct table *table = calloc(1, sizeof *table);

    if (!table)
        out_of_memory(err);
    else if (duckdb_v2_function_bind_set_bind_data(
                 call, &(duckdb_v2_opaque){table, free_table, NULL}, err))
        free(table);
    else if (!check_access(context, err) && !open_source(call, &table->source, err))
        describe(table, result, context, err);
}
