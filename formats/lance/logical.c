#include "formats/lance/logical.h"

#include <stdio.h>

#include "arrow/metadata.h"

static const struct {
    const char *type, *format;
} plain_types[] = {
    {"null", "n"},          {"bool", "b"},
    {"int8", "c"},          {"uint8", "C"},
    {"int16", "s"},         {"uint16", "S"},
    {"int32", "i"},         {"uint32", "I"},
    {"int64", "l"},         {"uint64", "L"},
    {"halffloat", "e"},     {"float", "f"},
    {"double", "g"},        {"string", "u"},
    {"large_string", "U"},  {"binary", "z"},
    {"large_binary", "Z"},  {"date32:day", "tdD"},
    {"date64:ms", "tdm"},   {"time32:s", "tts"},
    {"time32:ms", "ttm"},   {"time64:us", "ttu"},
    {"time64:ns", "ttn"},   {"duration:s", "tDs"},
    {"duration:ms", "tDm"}, {"duration:us", "tDu"},
    {"duration:ns", "tDn"}, {"struct", "+s"},
    {"list", "+l"},         {"list.struct", "+l"},
    {"large_list", "+L"},   {"large_list.struct", "+L"},
    {"map", "+m"},
};

static const struct {
    const char *prefix, *format;
} timestamps[] = {
    {"timestamp:s:", "tss:"},
    {"timestamp:ms:", "tsm:"},
    {"timestamp:us:", "tsu:"},
    {"timestamp:ns:", "tsn:"},
};

/* The parts of a type are cut out of one copy of it. */
struct parser {
    struct tam_arena *arena;
    tamis_error *error;
};

static int parse(const struct parser *p, char *type, int depth, struct tam_field *field);

static bool take(char **text, const char *prefix)
{
    const size_t size = strlen(prefix);

    if (strncmp(*text, prefix, size) != 0)
        return false;
    *text += size;
    return true;
}

/* Ends the text at its last colon, and returns what followed; NULL if there is none. */
static char *cut_last(char *text)
{
    char *colon = strrchr(text, ':');

    if (!colon)
        return NULL;
    *colon = '\0';
    return colon + 1;
}

static int unknown(const struct parser *p)
{
    return TAM_FAIL(p->error, ENOTSUP, "the type is unknown");
}

static int set_format(const struct parser *p, struct tam_field *field, const char *start,
                      const char *middle, const char *end)
{
    const size_t size = strlen(start) + strlen(middle) + strlen(end) + 1;
    char *format = tam_arena_alloc(p->arena, size, 1);

    if (!format)
        return tam_out_of_memory(p->error);
    snprintf(format, size, "%s%s%s", start, middle, end);
    field->format = format;
    return tam_field_parse_format(p->arena, field, p->error);
}

static int parse_decimal(const struct parser *p, char *digits, const char *bits,
                         struct tam_field *field)
{
    char *colon = strchr(digits, ':');

    if (!colon || strchr(digits, ','))
        return unknown(p);
    *colon = ',';
    return set_format(p, field, "d:", digits, bits);
}

static int parse_below(const struct parser *p, char *type, const char *name, int depth,
                       struct tam_field **out)
{
    struct tam_field *field = *out = tam_arena_alloc(p->arena, 1, sizeof *field);

    if (!field)
        return tam_out_of_memory(p->error);
    *field = (struct tam_field){.name = name, .flags = ARROW_FLAG_NULLABLE};
    if (strcmp(type, "lance.bfloat16") != 0)
        return parse(p, type, depth + 1, field);
    TAM_TRY(tam_metadata_set(p->arena, field, "ARROW:extension:name", type, p->error));
    TAM_TRY(tam_metadata_set(p->arena, field, "ARROW:extension:metadata", "", p->error));
    return set_format(p, field, "w:2", "", "");
}

/* <item>:<size>. Only an item that has fields of its own is listed as a child. */
static int parse_fixed_list(const struct parser *p, char *item, int depth, struct tam_field *field)
{
    const char *size = cut_last(item);

    if (!size)
        return unknown(p);
    if (!field->n_children) {
        TAM_TRY(parse_below(p, item, "item", depth, &field->children));
        field->n_children = 1;
    }
    return set_format(p, field, "+w:", size, "");
}

/* <values>:<codes>:<ordered> */
static int parse_dictionary(const struct parser *p, char *values, int depth,
                            struct tam_field *field)
{
    char *codes = cut_last(values) ? cut_last(values) : NULL;

    if (!codes)
        return unknown(p);
    TAM_TRY(parse_below(p, values, "", depth, &field->dictionary));
    return parse(p, codes, depth, field);
}

static int parse(const struct parser *p, char *type, int depth, struct tam_field *field)
{
    if (depth > TAM_MAX_TYPE_DEPTH)
        return TAM_FAIL(p->error, EOVERFLOW, "a field is nested more than %d types deep",
                        TAM_MAX_TYPE_DEPTH);
    for (size_t i = 0; i < TAM_COUNT(plain_types); i++)
        if (!strcmp(type, plain_types[i].type))
            return set_format(p, field, plain_types[i].format, "", "");
    for (size_t i = 0; i < TAM_COUNT(timestamps); i++)
        if (take(&type, timestamps[i].prefix))
            return set_format(p, field, timestamps[i].format, strcmp(type, "-") ? type : "", "");
    if (take(&type, "decimal:128:"))
        return parse_decimal(p, type, "", field);
    if (take(&type, "decimal:256:"))
        return parse_decimal(p, type, ",256", field);
    if (take(&type, "fixed_size_binary:"))
        return set_format(p, field, "w:", type, "");
    if (take(&type, "fixed_size_list:"))
        return parse_fixed_list(p, type, depth, field);
    if (take(&type, "dict:"))
        return parse_dictionary(p, type, depth, field);
    return unknown(p);
}

int tam_lance_type_parse(struct tam_arena *arena, const char *type, int depth,
                         struct tam_field *field, tamis_error *error)
{
    char *copy = tam_arena_copy(arena, type, strlen(type));

    if (!copy)
        return tam_out_of_memory(error);
    return parse(&(struct parser){arena, error}, copy, depth, field);
}
