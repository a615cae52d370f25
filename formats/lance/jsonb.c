/* Decodes JSONB. A container starts with a header that holds its kind and its count. Then comes an
 * entry with the kind and size of each value; in an object, entries for the keys come first. The
 * bytes of the keys and values follow. All numbers are big-endian. */
#include "formats/lance/jsonb.h"

#include <stdlib.h>

#include "arrow/print.h"
#include "arrow/view.h"
#include "base/stack.h"
#include "base/utf8.h"

enum { WORD_SIZE = 4, COUNT_BITS = 29, SIZE_BITS = 28 };

enum container { SCALAR = 1, OBJECT = 2, ARRAY = 4 };
enum entry { IS_NULL, IS_STRING, IS_NUMBER, IS_FALSE, IS_TRUE, IS_CONTAINER };
enum number {
    ZERO = 0x00,
    NOT_A_NUMBER = 0x10,
    PLUS_INFINITY = 0x20,
    MINUS_INFINITY = 0x30,
    SIGNED = 0x40,
    UNSIGNED = 0x50,
    FLOAT = 0x60,
};

struct printer {
    struct tam_text text;
    struct tam_powers powers;
    struct tam_stack levels; /* not the call stack, as JSON nests without limit */
    tamis_error *error;
};

/* Some entries, and the bytes from those of the first on. */
struct cursor {
    const uint8_t *entry;
    struct tam_bytes rest;
};

/* A container that is being printed. */
struct level {
    enum container kind;
    struct cursor keys, values;
    size_t count, done;
};

static uint64_t load_big_endian(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;

    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

static int malformed(struct printer *p)
{
    return TAM_FAIL(p->error, EINVAL, "a JSON value is malformed");
}

static int take(struct printer *p, struct cursor *from, enum entry *kind, struct tam_bytes *value)
{
    const uint64_t entry = load_big_endian(from->entry, WORD_SIZE);
    const size_t size = entry & tam_low_bits(SIZE_BITS);

    if (size > from->rest.size)
        return malformed(p);
    *kind = (enum entry)(entry >> SIZE_BITS);
    *value = (struct tam_bytes){from->rest.data, size};
    *from = (struct cursor){from->entry + WORD_SIZE, {value->data + size, from->rest.size - size}};
    return 0;
}

static void print_string(struct tam_text *text, struct tam_bytes string)
{
    static const char escaped[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    size_t start = 0;

    tam_text_puts(text, "\"");
    for (size_t i = 0; i < string.size; i++) {
        const uint8_t c = string.data[i];

        if (c >= ' ' && c != '"' && c != '\\')
            continue;

        const char *found = c ? strchr(escaped, c) : NULL;

        tam_text_append(text, string.data + start, i - start);
        if (found)
            tam_text_append(text, (char[]){'\\', letters[found - escaped]}, 2);
        else
            tam_text_printf(text, "\\u%04x", c);
        start = i + 1;
    }
    tam_text_append(text, string.data + start, string.size - start);
    tam_text_puts(text, "\"");
}

/* Lance's exponents have no zero in front, and begin one power of ten below ours. */
static void print_float(struct printer *p, uint64_t bits)
{
    char digits[TAM_SCALAR_MAX + 1];
    char *end = tam_print_float(digits, &p->powers, bits, sizeof bits);

    *end = '\0';

    char *e = strchr(digits, 'e'), *first = digits + (*digits == '-');

    if (*first == 'N' || *first == 'I') {
        tam_text_puts(&p->text, "null");
    } else if (!e) {
        tam_text_puts(&p->text, digits);
    } else {
        const long exponent = strtol(e + 1, NULL, 10);

        *e = '\0';
        if (exponent == -5)
            tam_text_printf(&p->text, "%s0.0000%c%s", first > digits ? "-" : "", *first,
                            first[1] ? first + 2 : "");
        else
            tam_text_printf(&p->text, "%se%+ld", digits, exponent);
    }
}

static int print_number(struct printer *p, struct tam_bytes number)
{
    if (!number.size)
        return malformed(p);

    const enum number kind = number.data[0];
    const size_t size = number.size - 1;
    const uint64_t bits = load_big_endian(number.data + 1, size);
    char digits[TAM_SCALAR_MAX], *end;

    switch (kind) {
    case ZERO:
        tam_text_puts(&p->text, "0");
        return 0;
    case NOT_A_NUMBER:
    case PLUS_INFINITY:
    case MINUS_INFINITY:
        tam_text_puts(&p->text, "null");
        return 0;
    case SIGNED:
    case UNSIGNED:
        if (!size || size > sizeof bits)
            return malformed(p);
        end = tam_print_wide(digits, &bits, size, kind == SIGNED);
        tam_text_append(&p->text, digits, (size_t)(end - digits));
        return 0;
    case FLOAT:
        if (size != sizeof bits)
            return malformed(p);
        print_float(p, bits);
        return 0;
    }
    return TAM_FAIL(p->error, ENOTSUP, "JSONB numbers of kind %#x are not supported", kind);
}

static int enter(struct printer *p, struct tam_bytes bytes)
{
    if (bytes.size < WORD_SIZE)
        return malformed(p);

    const uint64_t header = load_big_endian(bytes.data, WORD_SIZE), kind = header >> COUNT_BITS;
    const size_t count = kind == SCALAR ? 1 : header & tam_low_bits(COUNT_BITS);
    const size_t n_keys = kind == OBJECT ? count : 0;
    const size_t start = (1 + n_keys + count) * WORD_SIZE;

    if (start > bytes.size || (kind != SCALAR && kind != OBJECT && kind != ARRAY))
        return malformed(p);

    const struct cursor first = {bytes.data + WORD_SIZE, {bytes.data + start, bytes.size - start}};
    struct level *level = tam_stack_push(&p->levels, sizeof *level);

    if (!level)
        return tam_out_of_memory(p->error);
    *level = (struct level){(enum container)kind, first, first, count, 0};
    for (size_t i = 0; i < n_keys; i++) {
        struct tam_bytes key;
        enum entry key_kind;

        TAM_TRY(take(p, &level->values, &key_kind, &key));
        if (key_kind != IS_STRING)
            return malformed(p);
    }
    if (kind != SCALAR)
        tam_text_puts(&p->text, kind == OBJECT ? "{" : "[");
    return 0;
}

/* A container is only entered, which may move the levels. */
static int print_next(struct printer *p, struct cursor *from)
{
    struct tam_bytes value;
    enum entry kind;

    TAM_TRY(take(p, from, &kind, &value));
    switch (kind) {
    case IS_NULL:
    case IS_FALSE:
    case IS_TRUE:
        tam_text_puts(&p->text, kind == IS_NULL ? "null" : kind == IS_TRUE ? "true" : "false");
        return 0;
    case IS_STRING:
        print_string(&p->text, value);
        return 0;
    case IS_NUMBER:
        return print_number(p, value);
    case IS_CONTAINER:
        return enter(p, value);
    }
    return TAM_FAIL(p->error, ENOTSUP, "JSONB values of kind %d are not supported", kind);
}

static int print_document(struct printer *p, struct tam_bytes bytes)
{
    TAM_TRY(enter(p, bytes));
    while (p->levels.count) {
        struct level *level = (struct level *)p->levels.items + p->levels.count - 1;

        if (level->done == level->count) {
            if (level->kind != SCALAR)
                tam_text_puts(&p->text, level->kind == OBJECT ? "}" : "]");
            p->levels.count--;
            continue;
        }
        if (level->done++)
            tam_text_puts(&p->text, ",");
        if (level->kind == OBJECT) {
            TAM_TRY(print_next(p, &level->keys));
            tam_text_puts(&p->text, ":");
        }
        TAM_TRY(print_next(p, &level->values));
    }
    return 0;
}

/* Older writers left JSON within a struct or a list as text. JSONB always has a zero byte, or
 * starts with one that no UTF-8 starts with. */
static bool is_text(struct tam_bytes value)
{
    return !memchr(value.data, 0, value.size) && tam_is_utf8((const char *)value.data, value.size);
}

static int print_rows(struct printer *p, struct tam_pool *pool, const struct ArrowArray *array,
                      struct ArrowArray *out)
{
    const struct tam_field stored = {
        .type = TAM_TYPE_BINARY, .layout = TAM_LAYOUT_BYTES, .width = 8};
    const size_t rows = (size_t)array->length;
    int32_t *offsets = tam_array_alloc(out, 1, pool, (rows + 1) * sizeof *offsets);
    uint64_t *valid = tam_array_alloc(out, 0, pool, tam_words(rows) * sizeof *valid);

    if (!offsets || !valid)
        return tam_out_of_memory(p->error);
    memset(valid, 0, tam_words(rows) * sizeof *valid);
    offsets[0] = 0;
    for (size_t row = 0; row < rows; row++) {
        struct tam_cell cell;

        if (tam_cell_find(&stored, array, row, &cell)) {
            const struct tam_bytes value = tam_bytes_at(&stored, array, cell.slot);

            /* What lies under a null parent is empty. */
            if (!value.size)
                tam_text_puts(&p->text, "null");
            else if (is_text(value))
                tam_text_append(&p->text, value.data, value.size);
            else
                TAM_TRY(print_document(p, value));
            valid[row / 64] |= UINT64_C(1) << row % 64;
        } else {
            out->null_count++;
        }
        if (p->text.size > INT32_MAX)
            return TAM_FAIL(p->error, EOVERFLOW, "a batch has more than 2 GiB of JSON");
        offsets[row + 1] = (int32_t)p->text.size;
    }

    char *data = p->text.failed ? NULL : tam_array_alloc(out, 2, pool, p->text.size);

    if (!data)
        return tam_out_of_memory(p->error);
    memcpy(data, tam_text_string(&p->text), p->text.size);
    return 0;
}

int tam_lance_jsonb_to_text(struct tam_pool *pool, const struct tam_field *field,
                            struct ArrowArray *array, tamis_error *error)
{
    struct printer printer = {.error = error};
    struct ArrowArray text;

    TAM_TRY(tam_array_new(field, (size_t)array->length, 0, &text, error));

    const int status = print_rows(&printer, pool, array, &text);

    tam_text_free(&printer.text);
    free(printer.levels.items);
    tam_array_release(array);
    *array = text;
    return status;
}
