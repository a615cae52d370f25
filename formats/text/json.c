#include "formats/text/json.h"

#include "arrow/print.h"
#include "base/utf8.h"

static const char hex_digits[] = "0123456789abcdef";

/* The JSON of one row is mostly punctuation, which a call for each mark would slow down. */
static void put(struct tam_text *text, char c)
{
    if (text->size + 1 < text->capacity) {
        text->data[text->size++] = c;
        text->data[text->size] = '\0';
    } else {
        tam_text_append(text, &c, 1);
    }
}

static bool is_plain(uint8_t byte)
{
    return byte >= ' ' && byte < 0x7f && byte != '"' && byte != '\\';
}

/* Appends one character that is not plain, and returns its length. */
static size_t put_character(struct tam_text *text, const uint8_t *bytes, size_t size)
{
    char shown[TAM_PRINTABLE_MAX];
    size_t used;
    const size_t length = tam_utf8_printable(shown, bytes, size, &used);
    uint32_t c;

    if (bytes[0] == '"' || bytes[0] == '\\')
        put(text, '\\');
    /* Of a terminal's escapes, JSON lacks only \x. */
    if (length > 1 && shown[0] == '\\' && shown[1] == 'x')
        tam_text_printf(text, "\\u%04x", tam_utf8_decode(bytes, size, &c) ? c : 0xfffd);
    else
        tam_text_append(text, shown, length);
    return used;
}

static void put_string(struct tam_text *text, struct tam_bytes string)
{
    put(text, '"');
    for (size_t at = 0; at < string.size;) {
        const size_t start = at;

        while (at < string.size && is_plain(string.data[at]))
            at++;
        tam_text_append(text, string.data + start, at - start);
        if (at < string.size)
            at += put_character(text, string.data + at, string.size - at);
    }
    put(text, '"');
}

static void put_binary(struct tam_text *text, struct tam_bytes bytes)
{
    put(text, '"');
    for (size_t i = 0; i < bytes.size; i++) {
        put(text, hex_digits[bytes.data[i] >> 4]);
        put(text, hex_digits[bytes.data[i] & 15]);
    }
    put(text, '"');
}

static void put_scalar(struct tam_json *json, const struct tam_cell *cell)
{
    char scalar[TAM_SCALAR_MAX];
    const uint8_t *value = tam_value_at(cell->field, cell->array, cell->slot);
    const size_t size =
        (size_t)(tam_print_scalar(scalar, &json->powers, cell->field, value) - scalar);
    const bool is_number = tam_type_is_number(cell->field->type) && tam_is_digit(scalar[size - 1]);

    if (is_number)
        tam_text_append(&json->text, scalar, size);
    else
        put_string(&json->text, (struct tam_bytes){(const uint8_t *)scalar, size});
}

/* The fields of a struct: as an object, or without their names as an array. */
static void put_fields(struct tam_json *json, const struct tam_cell *cell, bool named)
{
    put(&json->text, named ? '{' : '[');
    for (size_t i = 0; i < cell->field->n_children; i++) {
        const struct tam_field *child = &cell->field->children[i];

        if (i)
            put(&json->text, ',');
        if (named) {
            put_string(&json->text, tam_bytes_of(child->name));
            put(&json->text, ':');
        }
        tam_json_value(json, child, cell->array->children[child->position], cell->slot);
    }
    put(&json->text, named ? '}' : ']');
}

/* A map is a list of pairs: an object could hold neither keys of other types nor repeated ones. */
static void put_items(struct tam_json *json, const struct tam_cell *cell)
{
    const struct tam_span span = tam_items_at(cell->field, cell->array, cell->slot);
    const struct tam_field *field = &cell->field->children[0];
    const struct ArrowArray *items = cell->array->children[0];

    put(&json->text, '[');
    for (size_t i = 0; i < span.length && tam_json_make_room(json); i++) {
        struct tam_cell entry;

        if (i)
            put(&json->text, ',');
        if (cell->field->type == TAM_TYPE_MAP &&
            tam_cell_find(field, items, span.start + i, &entry))
            put_fields(json, &entry, false);
        else
            tam_json_value(json, field, items, span.start + i);
    }
    put(&json->text, ']');
}

void tam_json_value(struct tam_json *json, const struct tam_field *field,
                    const struct ArrowArray *array, size_t row)
{
    struct tam_cell cell;

    if (!tam_cell_find(field, array, row, &cell)) {
        tam_text_puts(&json->text, "null");
        return;
    }
    switch (cell.field->type) {
    case TAM_TYPE_BOOL:
        tam_text_puts(&json->text, tam_bit(cell.array->buffers[1], cell.slot) ? "true" : "false");
        break;
    case TAM_TYPE_STRING:
        put_string(&json->text, tam_bytes_at(cell.field, cell.array, cell.slot));
        break;
    case TAM_TYPE_BINARY:
        put_binary(&json->text, tam_bytes_at(cell.field, cell.array, cell.slot));
        break;
    case TAM_TYPE_LIST:
    case TAM_TYPE_MAP:
        put_items(json, &cell);
        break;
    case TAM_TYPE_STRUCT:
        put_fields(json, &cell, true);
        break;
    default:
        put_scalar(json, &cell);
    }
}

void tam_json_flush(struct tam_json *json)
{
    if (!json->text.failed)
        tam_output_write(json->output, tam_text_string(&json->text), json->text.size);
    json->text.size = 0;
}

bool tam_json_make_room(struct tam_json *json)
{
    if (json->text.size <= json->limit)
        return !json->text.failed;
    if (!json->output)
        return false;
    tam_json_flush(json);
    return !tam_output_status(json->output, NULL);
}
