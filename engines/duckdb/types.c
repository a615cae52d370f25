#include "types.h"

#include <stdio.h>
#include <stdlib.h>

/* What a field of choose_types() owns. Its dictionary, if it has one, follows its children. */
struct field_memory {
    char format[32];
    struct ArrowSchema fields[];
};

static void release_field(struct ArrowSchema *field)
{
    struct field_memory *memory = field->private_data;

    for (int64_t i = 0; memory && i <= field->n_children; i++)
        if (memory->fields[i].release)
            memory->fields[i].release(&memory->fields[i]);
    free(memory);
    free(field->children);
    field->release = NULL;
}

/* DuckDB has no float16. It takes a decimal without a copy if that is as wide as its own. */
static const char *choose_format(const char *stored, struct field_memory *memory)
{
    char *end;

    if (!strcmp(stored, "e"))
        return "f";
    if (strncmp(stored, "d:", 2) != 0)
        return stored;

    const long precision = strtol(stored + 2, &end, 10), scale = strtol(end + 1, NULL, 10);
    const int bits = precision <= 9 ? 32 : precision <= 18 ? 64 : 128;

    if (precision > 38)
        return stored;
    snprintf(memory->format, sizeof memory->format, "d:%d,%d,%d", (int)precision, (int)scale, bits);
    return memory->format;
}

bool choose_types(const struct ArrowSchema *stored, struct ArrowSchema *out)
{
    const size_t n = (size_t)stored->n_children;
    struct field_memory *memory = calloc(1, sizeof *memory + (n + 1) * sizeof *memory->fields);

    *out = *stored;
    out->release = release_field;
    out->private_data = memory;
    out->children = calloc(n + 1, sizeof(void *));
    if (!memory || !out->children)
        return false;
    out->format = choose_format(stored->format, memory);
    for (size_t i = 0; i < n; i++)
        if (!choose_types(stored->children[i], out->children[i] = &memory->fields[i]))
            return false;
    return !stored->dictionary ||
           choose_types(stored->dictionary, out->dictionary = &memory->fields[n]);
}

static bool is_plain_leaf(const struct ArrowSchema *field)
{
    return !field->n_children && !field->dictionary;
}

static bool has_runs(const struct ArrowSchema *field)
{
    return !strcmp(field->format, "+r");
}

bool can_import(const struct ArrowSchema *column)
{
    if (column->dictionary || has_runs(column))
        return is_plain_leaf(column->dictionary ? column->dictionary : column->children[1]);
    for (int64_t i = 0; i < column->n_children; i++)
        if (has_runs(column->children[i]) || !can_import(column->children[i]))
            return false;
    return true;
}

bool is_integer(DUCKDB_V2_LOGICAL_TYPE_ID type)
{
    switch (type) {
    case DUCKDB_V2_LOGICAL_TYPE_ID_TINYINT:
    case DUCKDB_V2_LOGICAL_TYPE_ID_SMALLINT:
    case DUCKDB_V2_LOGICAL_TYPE_ID_INTEGER:
    case DUCKDB_V2_LOGICAL_TYPE_ID_BIGINT:
    case DUCKDB_V2_LOGICAL_TYPE_ID_HUGEINT:
    case DUCKDB_V2_LOGICAL_TYPE_ID_UTINYINT:
    case DUCKDB_V2_LOGICAL_TYPE_ID_USMALLINT:
    case DUCKDB_V2_LOGICAL_TYPE_ID_UINTEGER:
    case DUCKDB_V2_LOGICAL_TYPE_ID_UBIGINT:
        return true;
    default:
        return false;
    }
}

bool is_same_in_both(const struct ArrowSchema *field, DUCKDB_V2_LOGICAL_TYPE_ID type)
{
    const char *format = (field->dictionary ? field->dictionary : field)->format;

    switch (type) {
    case DUCKDB_V2_LOGICAL_TYPE_ID_BOOLEAN:
        return !strcmp(format, "b"); /* an extension type stores booleans as bytes */
    case DUCKDB_V2_LOGICAL_TYPE_ID_DATE:
        return !strcmp(format, "tdD"); /* DuckDB cuts the time off a date64 */
    case DUCKDB_V2_LOGICAL_TYPE_ID_FLOAT:
    case DUCKDB_V2_LOGICAL_TYPE_ID_DOUBLE:
    case DUCKDB_V2_LOGICAL_TYPE_ID_DECIMAL:
    case DUCKDB_V2_LOGICAL_TYPE_ID_VARCHAR:
    case DUCKDB_V2_LOGICAL_TYPE_ID_BLOB:
    case DUCKDB_V2_LOGICAL_TYPE_ID_UUID:
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIME:
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIME_NS:
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIMESTAMP_SEC:
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIMESTAMP_MS:
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIMESTAMP:
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIMESTAMP_NS:
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIMESTAMP_TZ:
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIMESTAMP_TZ_NS:
    /* Tamis refuses to compare these, so only their null tests are pushed. */
    case DUCKDB_V2_LOGICAL_TYPE_ID_STRUCT:
    case DUCKDB_V2_LOGICAL_TYPE_ID_LIST:
    case DUCKDB_V2_LOGICAL_TYPE_ID_ARRAY:
    case DUCKDB_V2_LOGICAL_TYPE_ID_MAP:
        return true;
    default:
        return is_integer(type) && !format[1]; /* an extension type stores larger ones as bytes */
    }
}

/* Takes the type, which may be NULL. */
static DUCKDB_V2_LOGICAL_TYPE_ID id_of(duckdb_v2_logical_type_handle type)
{
    DUCKDB_V2_LOGICAL_TYPE_ID id = DUCKDB_V2_LOGICAL_TYPE_ID_INVALID;

    duckdb_v2_logical_type_get_id(type, &id, NULL);
    duckdb_v2_logical_type_destroy(&type);
    return id;
}

DUCKDB_V2_LOGICAL_TYPE_ID type_of_value(duckdb_v2_value_handle value)
{
    duckdb_v2_logical_type_handle type = NULL;

    duckdb_v2_value_get_logical_type(value, &type, NULL);
    return id_of(type);
}

DUCKDB_V2_LOGICAL_TYPE_ID type_of_expression(duckdb_v2_expression_handle expression)
{
    duckdb_v2_logical_type_handle type = NULL;

    duckdb_v2_expression_get_return_type(expression, &type, NULL);
    return id_of(type);
}

/* The digits after the point of an integer or a decimal, or -1 for any other type. */
static int scale_of(duckdb_v2_expression_handle expression)
{
    const DUCKDB_V2_LOGICAL_TYPE_ID id = type_of_expression(expression);
    duckdb_v2_logical_type_handle type = NULL;
    duckdb_v2_value_handle value = NULL;
    duckdb_v2_identifier_t name;
    int32_t scale = is_integer(id) ? 0 : -1;

    if (id == DUCKDB_V2_LOGICAL_TYPE_ID_DECIMAL &&
        !duckdb_v2_expression_get_return_type(expression, &type, NULL) &&
        !duckdb_v2_logical_type_get_param(type, 1, &name, &value, NULL))
        duckdb_v2_value_get_int(value, &scale, NULL);
    duckdb_v2_value_destroy(&value);
    duckdb_v2_logical_type_destroy(&type);
    return scale;
}

bool cast_keeps_values(duckdb_v2_expression_handle from, duckdb_v2_expression_handle to)
{
    const int scale = scale_of(from);

    if (scale >= 0)
        return scale_of(to) >= scale;
    return type_of_expression(from) == DUCKDB_V2_LOGICAL_TYPE_ID_FLOAT &&
           type_of_expression(to) == DUCKDB_V2_LOGICAL_TYPE_ID_DOUBLE;
}
