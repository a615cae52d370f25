/* Parses the JSON of a Spark StructType into an Arrow schema. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "formats/descriptor/spark.h"
#include "vector/type.h"

#define BYTEWISE_COLLATION "UTF8_BINARY"

/* A name that ends in a space or a parenthesis matches whatever follows. The formats are those of
 * Spark's own conversion to Arrow. */
static const struct {
    const char *name, *format;
} plain_types[] = {
    {"void", "n"},
    {"null", "n"},
    {"boolean", "b"},
    {"byte", "c"},
    {"short", "s"},
    {"integer", "i"},
    {"long", "l"},
    {"float", "f"},
    {"double", "g"},
    {"decimal", "d:10,0"},
    {"string", "u"},
    {"string collate ", "u"},
    {"char(", "u"},
    {"varchar(", "u"},
    {"binary", "z"},
    {"date", "tdD"},
    {"time(", "ttn"},
    {"timestamp", "tsu:UTC"},
    {"timestamp_ltz", "tsu:UTC"},
    {"timestamp_ntz", "tsu:"},
    {"interval", "tin"},
    {"interval year", "tiM"},
    {"interval year to month", "tiM"},
    {"interval month", "tiM"},
    {"interval ", "tDu"},
};

struct reader {
    struct tam_arena *arena;
    tamis_error *error;
};

static int read_type(const struct reader *r, const json_t *type, int depth, struct tam_field *out);

static int keep(const struct reader *r, const char *text, const char **out)
{
    *out = tam_arena_copy(r->arena, text, strlen(text));
    return *out ? 0 : tam_out_of_memory(r->error);
}

static bool starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

/* Reads digits, and the character that must follow them. -1 if either is missing. */
static long take_number(const char **text, char after)
{
    char *end;
    const long number = strtol(*text, &end, 10);
    const char *next = end + strspn(end, " ");

    if (end == *text || *next != after)
        return -1;
    *text = next + 1;
    return number;
}

static int read_decimal(const struct reader *r, const char *name, struct tam_field *out)
{
    const char *rest = strchr(name, '(') + 1;
    const long precision = take_number(&rest, ','), scale = take_number(&rest, ')');
    char format[48];

    if (*rest || precision < 1 || precision > TAM_SPARK_MOST_DIGITS || scale < 0 ||
        scale > precision)
        return TAM_FAIL(r->error, ENOTSUP, "'%.80s' is no decimal type of Spark", name);
    (void)snprintf(format, sizeof format, "d:%ld,%ld", precision, scale);
    return keep(r, format, &out->format);
}

static int read_plain(const struct reader *r, const char *name, struct tam_field *out)
{
    for (size_t i = 0; i < TAM_COUNT(plain_types); i++) {
        const char *known = plain_types[i].name;

        if (strchr(" (", known[strlen(known) - 1]) ? starts_with(name, known)
                                                   : !strcmp(name, known)) {
            out->format = plain_types[i].format;
            return 0;
        }
    }
    if (starts_with(name, "decimal("))
        return read_decimal(r, name, out);
    return TAM_FAIL(r->error, ENOTSUP, "Spark's type '%.80s' is not supported", name);
}

static int give_children(const struct reader *r, struct tam_field *field, const char *format,
                         size_t n)
{
    field->format = format;
    field->n_children = n;
    field->children = tam_arena_alloc(r->arena, n, sizeof *field);
    return field->children ? 0 : tam_out_of_memory(r->error);
}

static int read_nullable(const struct reader *r, const json_t *object, const char *key,
                         struct tam_field *out)
{
    bool is_nullable = true;

    TAM_TRY(tam_json_boolean(object, key, &is_nullable, r->error));
    out->flags = is_nullable ? ARROW_FLAG_NULLABLE : 0;
    return 0;
}

/* Turns a list that its metadata marks as a vector into one of a fixed size. */
static int read_dimension(const struct reader *r, const json_t *metadata, struct tam_field *out)
{
    const json_t *size = tam_json_get(metadata, TAM_DIMENSION_KEY);
    const char *digits = tam_json_text(size);
    const char *hudi = tam_json_text(json_object_get(metadata, TAM_DESCRIPTOR_KEY));
    tamis_element unused;
    int64_t dimension = -1;
    char format[32];

    if (strcmp(out->format, "+l") != 0 ||
        (!size && (!hudi || tamis_vector_parse(hudi, &dimension, &unused, NULL))))
        return 0;
    if (digits)
        dimension = take_number(&digits, '\0');
    else if (size)
        tam_json_whole(size, &dimension);
    if (dimension < 0 || dimension > INT32_MAX)
        return TAM_FAIL(r->error, EINVAL, "\"%s\" is no size of a list", TAM_DIMENSION_KEY);
    (void)snprintf(format, sizeof format, "+w:%" PRId64, dimension);
    return keep(r, format, &out->format);
}

static int read_field(const struct reader *r, const json_t *object, int depth,
                      struct tam_field *out)
{
    const char *name = NULL;
    int status;

    TAM_TRY(tam_json_string(object, "name", &name, r->error));
    if (!name)
        return TAM_FAIL(r->error, EINVAL, "a field has no \"name\"");
    TAM_TRY(keep(r, name, &out->name));
    if (((status = read_nullable(r, object, "nullable", out)) ||
         (status = read_type(r, tam_json_get(object, "type"), depth, out)) ||
         (status = read_dimension(r, tam_json_get(object, "metadata"), out))) &&
        (status != EOVERFLOW || depth == 1))
        tam_error_prefix(r->error, "field '%s'", name);
    return status;
}

static int read_struct(const struct reader *r, const json_t *type, int depth, struct tam_field *out)
{
    const json_t *fields = tam_json_get(type, "fields");

    if (!json_is_array(fields))
        return TAM_FAIL(r->error, EINVAL, "a struct has no array of \"fields\"");
    TAM_TRY(give_children(r, out, "+s", json_array_size(fields)));
    for (size_t i = 0; i < out->n_children; i++)
        TAM_TRY(read_field(r, json_array_get(fields, i), depth + 1, &out->children[i]));
    return 0;
}

static int read_array(const struct reader *r, const json_t *type, int depth, struct tam_field *out)
{
    TAM_TRY(give_children(r, out, "+l", 1));
    out->children->name = "item";
    TAM_TRY(read_nullable(r, type, "containsNull", out->children));
    return read_type(r, tam_json_get(type, "elementType"), depth + 1, out->children);
}

static int read_map(const struct reader *r, const json_t *type, int depth, struct tam_field *out)
{
    TAM_TRY(give_children(r, out, "+m", 1));
    TAM_TRY(give_children(r, out->children, "+s", 2));

    struct tam_field *key = out->children->children, *value = key + 1;

    out->children->name = "entries";
    key->name = "key";
    value->name = "value";
    TAM_TRY(read_nullable(r, type, "valueContainsNull", value));
    TAM_TRY(read_type(r, tam_json_get(type, "keyType"), depth + 2, key));
    return read_type(r, tam_json_get(type, "valueType"), depth + 2, value);
}

static const char *kind_of(const json_t *type)
{
    const char *kind = tam_json_text(json_object_get(type, "type"));

    return kind ? kind : "";
}

static int read_type(const struct reader *r, const json_t *type, int depth, struct tam_field *out)
{
    while (!strcmp(kind_of(type), "udt"))
        type = tam_json_get(type, "sqlType");

    const char *kind = kind_of(type);

    if (depth > TAM_MAX_TYPE_DEPTH)
        return TAM_FAIL(r->error, EOVERFLOW, "types are nested more than %d deep",
                        TAM_MAX_TYPE_DEPTH);
    if (tam_json_text(type))
        return read_plain(r, tam_json_text(type), out);
    if (!strcmp(kind, "struct"))
        return read_struct(r, type, depth, out);
    if (!strcmp(kind, "array"))
        return read_array(r, type, depth, out);
    if (!strcmp(kind, "map"))
        return read_map(r, type, depth, out);
    if (*kind)
        return TAM_FAIL(r->error, ENOTSUP, "Spark's type '%.80s' is not supported", kind);
    return TAM_FAIL(r->error, EINVAL, "a type is missing");
}

int tam_spark_schema_read(struct tam_arena *arena, const json_t *schema, struct tam_field *out,
                          tamis_error *error)
{
    *out = (struct tam_field){.name = ""};
    if (strcmp(kind_of(schema), "struct") != 0)
        return TAM_FAIL(error, EINVAL, "its \"type\" is not \"struct\"");
    return read_struct(&(struct reader){arena, error}, schema, 0, out);
}

/* Spark writes a collation into the field's metadata, and also reads one in the type's name. */
static bool has_collation(const json_t *value, int depth)
{
    static const char *const types[] = {"type", "elementType", "keyType", "valueType", "sqlType"};
    const char *name = json_string_value(value), *key;
    json_t *collations = json_object_get(json_object_get(value, "metadata"), "__COLLATIONS"), *item;
    size_t i;

    if (name)
        return starts_with(name, "string collate ") && !strstr(name, " " BYTEWISE_COLLATION);
    if (!json_is_object(value) || depth > 2 * TAM_MAX_TYPE_DEPTH)
        return json_is_object(value);
    json_object_foreach(collations, key, item)
    {
        if (!json_is_string(item) ||
            strcmp(json_string_value(item), "spark." BYTEWISE_COLLATION) != 0)
            return true;
    }
    json_array_foreach(json_object_get(value, "fields"), i, item)
    {
        if (has_collation(item, depth + 1))
            return true;
    }
    for (i = 0; i < TAM_COUNT(types); i++)
        if (has_collation(json_object_get(value, types[i]), depth + 1))
            return true;
    return false;
}

bool tam_spark_is_collated(const json_t *column)
{
    return has_collation(column, 0);
}
