/* Formats types and schemas as text for people, such as `list<decimal128(15, 2)>`. */
#include <stdio.h>
#include <string.h>

#include <tamis/schema.h>

#include "arrow/field.h"
#include "base/utf8.h"

static void print_field(struct tam_text *text, const struct tam_field *field)
{
    tam_text_printable(text, field->name, strlen(field->name));
    tam_text_puts(text, ": ");
    tam_type_print(text, field);
}

static void print_members(struct tam_text *text, const char *kind, const struct tam_field *parent,
                          bool named)
{
    tam_text_printf(text, "%s<", kind);
    for (size_t i = 0; i < parent->n_children; i++) {
        tam_text_puts(text, i ? ", " : "");
        (named ? print_field : tam_type_print)(text, &parent->children[i]);
    }
    tam_text_puts(text, ">");
}

/* Strings, binary and lists come in the same variants. */
static void print_variant(struct tam_text *text, const struct tam_field *field, const char *kind)
{
    const bool fixed = field->layout == TAM_LAYOUT_FIXED || field->layout == TAM_LAYOUT_FIXED_LIST;
    const bool view = field->layout == TAM_LAYOUT_VIEW || field->layout == TAM_LAYOUT_LIST_VIEW;

    tam_text_puts(text, fixed ? "fixed_size_" : field->width == 8 ? "large_" : "");
    tam_text_printf(text, "%s%s", kind, view ? "_view" : "");
    if (field->n_children)
        print_members(text, "", field, false);
    if (fixed)
        tam_text_printf(text, "[%zu]", field->width);
}

static void print_storage(struct tam_text *text, const struct tam_field *field)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    static const char *const intervals[] = {"month", "day_time", "month_day_nano"};
    const char *unit = units[field->unit];
    const size_t bits = 8 * field->width;

    switch (field->type) {
    case TAM_TYPE_NULL:
        tam_text_puts(text, "null");
        break;
    case TAM_TYPE_BOOL:
        tam_text_puts(text, "bool");
        break;
    case TAM_TYPE_INT:
        tam_text_printf(text, "int%zu", bits);
        break;
    case TAM_TYPE_UINT:
        tam_text_printf(text, "uint%zu", bits);
        break;
    case TAM_TYPE_FLOAT:
        tam_text_printf(text, "float%zu", bits);
        break;
    case TAM_TYPE_DECIMAL:
        tam_text_printf(text, "decimal%zu(%d, %d)", bits, field->precision, field->scale);
        break;
    case TAM_TYPE_DATE:
        tam_text_printf(text, "date%zu", bits);
        break;
    case TAM_TYPE_TIME:
        tam_text_printf(text, "time%zu[%s]", bits, unit);
        break;
    case TAM_TYPE_TIMESTAMP:
        tam_text_printf(text, "timestamp[%s%s", unit, *field->zone ? ", tz=" : "");
        tam_text_printable(text, field->zone, strlen(field->zone));
        tam_text_puts(text, "]");
        break;
    case TAM_TYPE_DURATION:
        tam_text_printf(text, "duration[%s]", unit);
        break;
    case TAM_TYPE_INTERVAL:
        tam_text_printf(text, "%s_interval", intervals[field->width / 8]);
        break;
    case TAM_TYPE_STRING:
        print_variant(text, field, "string");
        break;
    case TAM_TYPE_BINARY:
        print_variant(text, field, "binary");
        break;
    case TAM_TYPE_LIST:
        print_variant(text, field, "list");
        break;
    case TAM_TYPE_MAP:
        print_members(text, "map", field->children, false);
        break;
    case TAM_TYPE_STRUCT:
        print_members(text, "struct", field, true);
        break;
    case TAM_TYPE_UNION:
        print_members(text,
                      field->layout == TAM_LAYOUT_DENSE_UNION ? "dense_union" : "sparse_union",
                      field, true);
        break;
    case TAM_TYPE_RUN_END:
        print_members(text, "run_end_encoded", field, false);
        break;
    }
}

void tam_type_print(struct tam_text *text, const struct tam_field *field)
{
    if (!field->dictionary) {
        print_storage(text, field);
        return;
    }
    tam_text_puts(text, "dictionary<");
    print_storage(text, field);
    tam_text_puts(text, ", ");
    tam_type_print(text, field->dictionary);
    tam_text_puts(text, ">");
}

struct tam_type_name tam_type_name(const struct tam_field *field)
{
    struct tam_type_name name;
    struct tam_text text = {0};

    tam_type_print(&text, field);

    size_t size = TAM_MIN(text.size, sizeof name.text - sizeof "...");

    while (size && tam_utf8_is_continuation((uint8_t)text.data[size]))
        size--;
    snprintf(name.text, sizeof name.text, "%.*s%s", (int)size, tam_text_string(&text),
             size < text.size ? "..." : "");
    tam_text_free(&text);
    return name;
}

int tamis_schema_describe(const struct ArrowSchema *schema, char **text, tamis_error *error)
{
    struct tam_arena arena = {0};
    struct tam_text lines = {0};
    struct tam_field *root;
    int status = tam_schema_import(&arena, schema, &root, error);

    if (status)
        goto done;
    for (size_t i = 0; i < root->n_children; i++) {
        print_field(&lines, &root->children[i]);
        tam_text_puts(&lines, root->children[i].flags & ARROW_FLAG_NULLABLE ? "\n" : " not null\n");
    }
    status = tam_text_finish(&lines, text, error);
done:
    tam_arena_free(&arena);
    return status;
}
