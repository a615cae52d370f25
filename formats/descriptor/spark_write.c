/* Writes an Arrow schema as the JSON of a Spark StructType. */
#include "arrow/metadata.h"
#include "base/utf8.h"
#include "formats/descriptor/spark.h"
#include "vector/schema.h"

/* Each of these sets a member of an object that the schema already holds, so that a failure leaves
 * nothing else to free. */
static int set_type(json_t *owner, const char *key, const struct tam_field_chain *at,
                    tamis_error *error);

static const char *integer_name(size_t width)
{
    return width == 1   ? "byte"
           : width == 2 ? "short"
           : width == 4 ? "integer"
           : width == 8 ? "long"
                        : "decimal(20,0)";
}

/* NULL if Spark has no such type, or if it has parameters. */
static const char *plain_name(const struct tam_field *field)
{
    switch (field->type) {
    case TAM_TYPE_NULL:
        return "void";
    case TAM_TYPE_BOOL:
        return "boolean";
    case TAM_TYPE_INT:
        return integer_name(field->width);
    case TAM_TYPE_UINT:
        return integer_name(2 * field->width);
    case TAM_TYPE_FLOAT:
        return field->width == 8 ? "double" : "float";
    case TAM_TYPE_DATE:
        return "date";
    case TAM_TYPE_TIME:
        return "time(6)";
    case TAM_TYPE_TIMESTAMP:
        return *field->zone ? "timestamp" : "timestamp_ntz";
    case TAM_TYPE_DURATION:
        return "interval day to second";
    case TAM_TYPE_INTERVAL:
        return field->width == 4    ? "interval year to month"
               : field->width == 16 ? "interval"
                                    : NULL;
    case TAM_TYPE_STRING:
        return "string";
    case TAM_TYPE_BINARY:
        return "binary";
    default:
        return NULL;
    }
}

static json_t *may_be_null(const struct tam_field *field)
{
    return json_boolean(field->flags & ARROW_FLAG_NULLABLE || field != tam_field_values(field) ||
                        field->type == TAM_TYPE_NULL);
}

/* Spark has no list of a fixed size: lance-spark and Hudi mark the field. */
static int mark_vector(json_t *metadata, const struct tam_field *field, tamis_error *error)
{
    const struct tam_bytes hudi = tam_metadata_get(field, TAM_DESCRIPTOR_KEY);

    if (field->layout != TAM_LAYOUT_FIXED_LIST)
        return 0;
    TAM_TRY(
        tam_json_set(metadata, TAM_DIMENSION_KEY, json_integer((json_int_t)field->width), error));
    if (!hudi.data || !tam_is_utf8(hudi.data, hudi.size) || memchr(hudi.data, 0, hudi.size))
        return 0;
    return tam_json_set(metadata, TAM_DESCRIPTOR_KEY,
                        json_stringn((const char *)hudi.data, hudi.size), error);
}

static int add_field(json_t *fields, const struct tam_field_chain *at, tamis_error *error)
{
    const char *name = at->field->name;
    json_t *object = json_object();

    TAM_TRY(tam_json_append(fields, object, error));
    if (!tam_is_utf8(name, strlen(name)))
        return tam_error_prefix_column(TAM_FAIL(error, ENOTSUP, "its name is not UTF-8"), at, -1,
                                       error);
    TAM_TRY(tam_json_set(object, "name", json_string(name), error));
    TAM_TRY(set_type(object, "type", at, error));
    TAM_TRY(tam_json_set(object, "nullable", may_be_null(at->field), error));

    json_t *metadata = json_object();

    TAM_TRY(tam_json_set(object, "metadata", metadata, error));
    return mark_vector(metadata, at->field, error);
}

static int fill_struct(json_t *type, const struct tam_field_chain *at, bool skip_unsupported,
                       tamis_error *error)
{
    TAM_TRY(tam_json_set(type, "type", json_string("struct"), error));

    json_t *fields = json_array();

    TAM_TRY(tam_json_set(type, "fields", fields, error));
    for (size_t i = 0; i < at->field->n_children; i++) {
        const int status =
            add_field(fields, &(struct tam_field_chain){at, &at->field->children[i]}, error);

        if (status == ENOTSUP && skip_unsupported)
            json_array_remove(fields, json_array_size(fields) - 1);
        else if (status)
            return status;
    }
    return 0;
}

static int fill_array(json_t *type, const struct tam_field_chain *at, tamis_error *error)
{
    const struct tam_field *item = at->field->children;

    TAM_TRY(tam_json_set(type, "type", json_string("array"), error));
    TAM_TRY(set_type(type, "elementType", &(struct tam_field_chain){at, item}, error));
    return tam_json_set(type, "containsNull", may_be_null(item), error);
}

static int fill_map(json_t *type, const struct tam_field_chain *at, tamis_error *error)
{
    const struct tam_field *key = at->field->children->children, *value = key + 1;

    TAM_TRY(tam_json_set(type, "type", json_string("map"), error));
    TAM_TRY(set_type(type, "keyType", &(struct tam_field_chain){at, key}, error));
    TAM_TRY(set_type(type, "valueType", &(struct tam_field_chain){at, value}, error));
    return tam_json_set(type, "valueContainsNull", may_be_null(value), error);
}

static int set_type(json_t *owner, const char *key, const struct tam_field_chain *at,
                    tamis_error *error)
{
    const struct tam_field *field = tam_field_values(at->field);
    const struct tam_field_chain values = {at->parent, field};

    if (plain_name(field))
        return tam_json_set(owner, key, json_string(plain_name(field)), error);
    if (field->type == TAM_TYPE_DECIMAL && field->precision <= TAM_SPARK_MOST_DIGITS &&
        field->scale >= 0 && field->scale <= field->precision)
        return tam_json_set(owner, key,
                            json_sprintf("decimal(%d,%d)", field->precision, field->scale), error);
    if (!tam_may_hold_vectors(field))
        return tam_error_prefix_column(
            TAM_FAIL(error, ENOTSUP, "Spark has no type for %s", tam_type_name(field).text), at, -1,
            error);

    json_t *type = json_object();

    TAM_TRY(tam_json_set(owner, key, type, error));
    if (field->type == TAM_TYPE_STRUCT)
        return fill_struct(type, &values, false, error);
    return (field->type == TAM_TYPE_MAP ? fill_map : fill_array)(type, &values, error);
}

int tam_spark_schema_write(const struct tam_field *schema, bool skip_unsupported, char **out,
                           tamis_error *error)
{
    json_t *type = json_object();
    int status =
        fill_struct(type, &(struct tam_field_chain){NULL, schema}, skip_unsupported, error);

    if (!status)
        status = tam_json_print(type, JSON_COMPACT, out, error);
    json_decref(type);
    return status;
}
