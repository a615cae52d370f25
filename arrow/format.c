/* Parses the format strings of the C Data Interface, such as "i" or "tsu:UTC". */
#include "arrow/field.h"

#include <string.h>

#include "base/utf8.h"

static const struct {
    char format[4];
    uint8_t type, layout, width, unit;
} plain_formats[] = {
    {"i", TAM_TYPE_INT, TAM_LAYOUT_FIXED, 4, 0},
    {"l", TAM_TYPE_INT, TAM_LAYOUT_FIXED, 8, 0},
    {"g", TAM_TYPE_FLOAT, TAM_LAYOUT_FIXED, 8, 0},
    {"f", TAM_TYPE_FLOAT, TAM_LAYOUT_FIXED, 4, 0},
    {"e", TAM_TYPE_FLOAT, TAM_LAYOUT_FIXED, 2, 0},
    {"u", TAM_TYPE_STRING, TAM_LAYOUT_BYTES, 4, 0},
    {"U", TAM_TYPE_STRING, TAM_LAYOUT_BYTES, 8, 0},
    {"vu", TAM_TYPE_STRING, TAM_LAYOUT_VIEW, 16, 0},
    {"z", TAM_TYPE_BINARY, TAM_LAYOUT_BYTES, 4, 0},
    {"Z", TAM_TYPE_BINARY, TAM_LAYOUT_BYTES, 8, 0},
    {"vz", TAM_TYPE_BINARY, TAM_LAYOUT_VIEW, 16, 0},
    {"b", TAM_TYPE_BOOL, TAM_LAYOUT_BITS, 0, 0},
    {"n", TAM_TYPE_NULL, TAM_LAYOUT_NULL, 0, 0},
    {"c", TAM_TYPE_INT, TAM_LAYOUT_FIXED, 1, 0},
    {"s", TAM_TYPE_INT, TAM_LAYOUT_FIXED, 2, 0},
    {"C", TAM_TYPE_UINT, TAM_LAYOUT_FIXED, 1, 0},
    {"S", TAM_TYPE_UINT, TAM_LAYOUT_FIXED, 2, 0},
    {"I", TAM_TYPE_UINT, TAM_LAYOUT_FIXED, 4, 0},
    {"L", TAM_TYPE_UINT, TAM_LAYOUT_FIXED, 8, 0},
    {"tdD", TAM_TYPE_DATE, TAM_LAYOUT_FIXED, 4, 0},
    {"tdm", TAM_TYPE_DATE, TAM_LAYOUT_FIXED, 8, TAMIS_UNIT_MILLISECONDS},
    {"tts", TAM_TYPE_TIME, TAM_LAYOUT_FIXED, 4, TAMIS_UNIT_SECONDS},
    {"ttm", TAM_TYPE_TIME, TAM_LAYOUT_FIXED, 4, TAMIS_UNIT_MILLISECONDS},
    {"ttu", TAM_TYPE_TIME, TAM_LAYOUT_FIXED, 8, TAMIS_UNIT_MICROSECONDS},
    {"ttn", TAM_TYPE_TIME, TAM_LAYOUT_FIXED, 8, TAMIS_UNIT_NANOSECONDS},
    {"tDs", TAM_TYPE_DURATION, TAM_LAYOUT_FIXED, 8, TAMIS_UNIT_SECONDS},
    {"tDm", TAM_TYPE_DURATION, TAM_LAYOUT_FIXED, 8, TAMIS_UNIT_MILLISECONDS},
    {"tDu", TAM_TYPE_DURATION, TAM_LAYOUT_FIXED, 8, TAMIS_UNIT_MICROSECONDS},
    {"tDn", TAM_TYPE_DURATION, TAM_LAYOUT_FIXED, 8, TAMIS_UNIT_NANOSECONDS},
    {"tiM", TAM_TYPE_INTERVAL, TAM_LAYOUT_FIXED, 4, 0},
    {"tiD", TAM_TYPE_INTERVAL, TAM_LAYOUT_FIXED, 8, 0},
    {"tin", TAM_TYPE_INTERVAL, TAM_LAYOUT_FIXED, 16, 0},
    {"+s", TAM_TYPE_STRUCT, TAM_LAYOUT_STRUCT, 0, 0},
    {"+l", TAM_TYPE_LIST, TAM_LAYOUT_LIST, 4, 0},
    {"+L", TAM_TYPE_LIST, TAM_LAYOUT_LIST, 8, 0},
    {"+vl", TAM_TYPE_LIST, TAM_LAYOUT_LIST_VIEW, 4, 0},
    {"+vL", TAM_TYPE_LIST, TAM_LAYOUT_LIST_VIEW, 8, 0},
    {"+m", TAM_TYPE_MAP, TAM_LAYOUT_LIST, 4, 0},
    {"+r", TAM_TYPE_RUN_END, TAM_LAYOUT_RUN_END, 0, 0},
};

static bool take(const char **text, const char *prefix)
{
    const size_t size = strlen(prefix);

    if (strncmp(*text, prefix, size) != 0)
        return false;
    *text += size;
    return true;
}

static bool take_int(const char **text, int32_t least, int32_t most, int32_t *out)
{
    const bool negative = take(text, "-");
    int64_t value = 0;

    if (!tam_is_digit(**text))
        return false;
    while (tam_is_digit(**text) && value <= INT32_MAX)
        value = value * 10 + *(*text)++ - '0';
    value = negative ? -value : value;
    *out = (int32_t)value;
    return value >= least && value <= most;
}

static bool parse_decimal(struct tam_field *field, const char *text)
{
    int32_t bits = 128;

    if (!take_int(&text, 1, INT32_MAX, &field->precision) || !take(&text, ",") ||
        !take_int(&text, -INT32_MAX, INT32_MAX, &field->scale) ||
        (take(&text, ",") && !take_int(&text, 32, 256, &bits)))
        return false;
    field->type = TAM_TYPE_DECIMAL;
    field->layout = TAM_LAYOUT_FIXED;
    field->width = (size_t)bits / 8;
    return !*text && !(bits & (bits - 1));
}

static bool parse_sized(struct tam_field *field, const char *text, enum tam_type type,
                        enum tam_layout layout)
{
    int32_t size;

    if (!take_int(&text, 0, INT32_MAX, &size))
        return false;
    field->type = type;
    field->layout = layout;
    field->width = (size_t)size;
    return !*text;
}

static bool parse_timestamp(struct tam_field *field, const char *text)
{
    static const char units[] = "smun";
    const char *unit = *text ? strchr(units, *text) : NULL;

    if (!unit || text[1] != ':')
        return false;
    field->type = TAM_TYPE_TIMESTAMP;
    field->layout = TAM_LAYOUT_FIXED;
    field->width = 8;
    field->unit = (tamis_time_unit)(unit - units);
    field->zone = text + 2;
    return true;
}

static bool parse_tags(const struct tam_field *field, const char *text, int8_t child_of_tag[128])
{
    memset(child_of_tag, -1, 128);
    for (size_t i = 0; i < field->n_children; i++) {
        int32_t tag;

        if ((i && !take(&text, ",")) || !take_int(&text, 0, 127, &tag) || child_of_tag[tag] >= 0)
            return false;
        child_of_tag[tag] = (int8_t)i;
    }
    return !*text;
}

static bool parse_plain(struct tam_field *field)
{
    const char *format = field->format;

    for (size_t i = 0; i < TAM_COUNT(plain_formats); i++) {
        if (plain_formats[i].format[0] == format[0] && !strcmp(plain_formats[i].format, format)) {
            field->type = plain_formats[i].type;
            field->layout = plain_formats[i].layout;
            field->width = plain_formats[i].width;
            field->unit = plain_formats[i].unit;
            return true;
        }
    }
    return false;
}

/* What is wrong with the children or the dictionary, or NULL. */
static const char *shape_fault(const struct tam_field *field)
{
    const struct tam_field *first = field->children;

    if (field->dictionary && field->type != TAM_TYPE_INT && field->type != TAM_TYPE_UINT)
        return "the codes of a dictionary must be integers";
    switch (field->type) {
    case TAM_TYPE_STRUCT:
    case TAM_TYPE_UNION:
        return NULL;
    case TAM_TYPE_LIST:
        return field->n_children == 1 ? NULL : "a list must have one child";
    case TAM_TYPE_MAP:
        return field->n_children == 1 && first->type == TAM_TYPE_STRUCT && first->n_children == 2
                   ? NULL
                   : "a map must have one child, a struct of key and value";
    case TAM_TYPE_RUN_END:
        return field->n_children == 2 && first->type == TAM_TYPE_INT && first->width > 1 &&
                       !first->dictionary
                   ? NULL
                   : "run-end encoding needs run ends of int16, int32 or int64, then values";
    default:
        return field->n_children ? "its type cannot have children" : NULL;
    }
}

int tam_field_parse_format(struct tam_arena *arena, struct tam_field *field, tamis_error *error)
{
    const char *text = field->format;
    bool well_formed;

    if (parse_plain(field)) {
        well_formed = true;
    } else if (take(&text, "d:")) {
        well_formed = parse_decimal(field, text);
    } else if (take(&text, "ts")) {
        well_formed = parse_timestamp(field, text);
    } else if (take(&text, "w:")) {
        well_formed = parse_sized(field, text, TAM_TYPE_BINARY, TAM_LAYOUT_FIXED);
    } else if (take(&text, "+w:")) {
        well_formed = parse_sized(field, text, TAM_TYPE_LIST, TAM_LAYOUT_FIXED_LIST);
    } else if (take(&text, "+ud:") || take(&text, "+us:")) {
        int8_t *child_of_tag = tam_arena_alloc(arena, 128, 1);

        if (!child_of_tag)
            return tam_out_of_memory(error);
        field->type = TAM_TYPE_UNION;
        field->layout = field->format[2] == 'd' ? TAM_LAYOUT_DENSE_UNION : TAM_LAYOUT_SPARSE_UNION;
        field->child_of_tag = child_of_tag;
        well_formed = parse_tags(field, text, child_of_tag);
    } else {
        return TAM_FAIL(error, ENOTSUP, "field '%s' has the unknown Arrow format '%s'", field->name,
                        field->format);
    }

    const char *fault = well_formed ? shape_fault(field) : "the format is malformed";

    if (fault)
        return TAM_FAIL(error, EINVAL, "field '%s' with the Arrow format '%s': %s", field->name,
                        field->format, fault);
    return 0;
}

size_t tam_field_buffers(const struct tam_field *field)
{
    static const uint8_t buffers[] = {
        [TAM_LAYOUT_NULL] = 0,         [TAM_LAYOUT_BITS] = 2,        [TAM_LAYOUT_FIXED] = 2,
        [TAM_LAYOUT_BYTES] = 3,        [TAM_LAYOUT_VIEW] = 3,        [TAM_LAYOUT_LIST] = 2,
        [TAM_LAYOUT_LIST_VIEW] = 3,    [TAM_LAYOUT_FIXED_LIST] = 1,  [TAM_LAYOUT_STRUCT] = 1,
        [TAM_LAYOUT_SPARSE_UNION] = 1, [TAM_LAYOUT_DENSE_UNION] = 2, [TAM_LAYOUT_RUN_END] = 0,
    };

    return buffers[field->layout];
}
