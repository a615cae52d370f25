#include "vector/type.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arrow/metadata.h"
#include "base/utf8.h"

/* The element types as vector descriptors spell them. */
static const char *const hudi_names[TAM_ELEMENTS] = {[TAMIS_ELEMENT_FLOAT32] = "FLOAT",
                                                     [TAMIS_ELEMENT_FLOAT64] = "DOUBLE",
                                                     [TAMIS_ELEMENT_INT8] = "INT8"};

const char *tam_element_name(tamis_element element)
{
    static const char *const names[TAM_ELEMENTS] = {"unknown", "float32",  "float64",
                                                    "float16", "bfloat16", "int8"};

    return names[(unsigned)element < TAM_ELEMENTS ? element : 0];
}

int tam_dimension_check(uint64_t dim, tamis_error *error)
{
    if (!dim)
        return TAM_FAIL(error, EINVAL, "a vector cannot have the dimension zero");
    if (dim > TAM_MAX_DIMENSION)
        return TAM_FAIL(error, EOVERFLOW, "the dimension is past the limit of %d",
                        TAM_MAX_DIMENSION);
    return 0;
}

static void skip(struct tam_bytes *text, size_t size)
{
    text->data += size;
    text->size -= size;
}

static struct tam_bytes trimmed(struct tam_bytes text)
{
    while (text.size && tam_is_space(*text.data))
        skip(&text, 1);
    while (text.size && tam_is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

/* Takes a word or a sign, in any case, and the spaces around it. */
static bool take(struct tam_bytes *text, const char *word)
{
    const size_t size = strlen(word);

    *text = trimmed(*text);
    if (text->size < size || !tam_equal_ignoring_case((const char *)text->data, size, word))
        return false;
    skip(text, size);
    *text = trimmed(*text);
    return true;
}

/* A number too large to hold comes out as some number past the limit. */
static bool take_number(struct tam_bytes *text, size_t *out)
{
    (void)take(text, "+");

    const size_t size = text->size;

    for (*out = 0; text->size && tam_is_digit(*text->data); skip(text, 1))
        *out = TAM_MIN(*out, TAM_MAX_DIMENSION) * 10 + (size_t)(*text->data - '0');
    return text->size < size;
}

static bool take_element(struct tam_bytes *text, tamis_element *out)
{
    for (tamis_element element = 0; element < (tamis_element)TAM_ELEMENTS; element++) {
        if (hudi_names[element] && take(text, hudi_names[element])) {
            *out = element;
            return true;
        }
    }
    return false;
}

/* Java drops empty parameters at the end, so Hudi lets a last comma through. */
static bool take_descriptor(struct tam_bytes *text, struct tam_vector_type *out)
{
    *out = (struct tam_vector_type){.element = TAMIS_ELEMENT_FLOAT32, .has_descriptor = true};
    if (!take(text, "VECTOR") || !take(text, "(") || !take_number(text, &out->dim))
        return false;
    if (take(text, ",") && take_element(text, &out->element) && take(text, ",") &&
        take(text, "FIXED_BYTES"))
        (void)take(text, ",");
    return take(text, ")") && !text->size;
}

static int parse(struct tam_bytes text, struct tam_vector_type *out, tamis_error *error)
{
    struct tam_bytes rest = text;

    if (!take_descriptor(&rest, out))
        return TAM_FAIL(error, EINVAL,
                        "the descriptor '%.*s' is not of the form "
                        "VECTOR(dimension[, FLOAT|DOUBLE|INT8[, FIXED_BYTES]])",
                        (int)TAM_MIN(text.size, 80), (const char *)text.data);
    return tam_dimension_check(out->dim, error);
}

int tamis_vector_parse(const char *descriptor, int64_t *dimension, tamis_element *element,
                       tamis_error *error)
{
    struct tam_vector_type type;

    TAM_TRY(parse(tam_bytes_of(descriptor ? descriptor : ""), &type, error));
    *dimension = (int64_t)type.dim;
    *element = type.element;
    return 0;
}

int tamis_vector_print(int64_t dimension, tamis_element element,
                       char descriptor[TAMIS_VECTOR_DESCRIPTOR_SIZE], tamis_error *error)
{
    const bool is_default = element == TAMIS_ELEMENT_DEFAULT || element == TAMIS_ELEMENT_FLOAT32;

    if (dimension < 0)
        return TAM_FAIL(error, EINVAL, "the dimension is negative: %" PRId64, dimension);
    TAM_TRY(tam_dimension_check((uint64_t)dimension, error));
    if (!is_default && ((unsigned)element >= TAM_ELEMENTS || !hudi_names[element]))
        return TAM_FAIL(error, ENOTSUP, "no descriptor has %s elements: convert them to float32",
                        tam_element_name(element));
    (void)snprintf(descriptor, TAMIS_VECTOR_DESCRIPTOR_SIZE, "VECTOR(%d%s%s)", (int)dimension,
                   is_default ? "" : ", ", is_default ? "" : hudi_names[element]);
    return 0;
}

/* Up to the first comma outside parentheses. */
static struct tam_bytes take_entry(struct tam_bytes *listed)
{
    struct tam_bytes entry = {listed->data, 0};

    for (int64_t depth = 0; entry.size < listed->size; entry.size++) {
        const uint8_t c = entry.data[entry.size];

        depth += (c == '(') - (c == ')');
        if (c == ',' && depth <= 0)
            break;
    }
    skip(listed, TAM_MIN(entry.size + 1, listed->size));
    return entry;
}

struct tam_vector_columns_entry {
    struct tam_bytes name, descriptor;
};

/* Of two entries with one name, the earlier counts. */
static int compare_entries(const void *a, const void *b)
{
    const struct tam_vector_columns_entry *x = a, *y = b;
    const int order = tam_bytes_compare(x->name, y->name);

    return order ? order : (x->name.data > y->name.data) - (x->name.data < y->name.data);
}

int tam_vector_columns_read(struct tam_arena *arena, const struct tam_field *schema,
                            struct tam_vector_columns *out, tamis_error *error)
{
    *out = (struct tam_vector_columns){0};
    for (struct tam_bytes rest = tam_metadata_get(schema, TAM_VECTOR_COLUMNS_KEY); rest.size;) {
        struct tam_bytes entry = take_entry(&rest);
        const uint8_t *colon = memchr(entry.data, ':', entry.size);
        const struct tam_bytes name = {entry.data, colon ? (size_t)(colon - entry.data) : 0};

        if (!name.size)
            continue;
        if (!(out->entries = tam_arena_grow(arena, out->entries, out->count, sizeof *out->entries)))
            return tam_out_of_memory(error);
        skip(&entry, name.size + 1);
        out->entries[out->count++] = (struct tam_vector_columns_entry){trimmed(name), entry};
    }
    if (out->count)
        qsort(out->entries, out->count, sizeof *out->entries, compare_entries);
    return 0;
}

struct tam_bytes tam_vector_columns_find(const struct tam_vector_columns *listed,
                                         const struct tam_field_chain *at)
{
    const struct tam_bytes name = tam_bytes_of(at->field->name);
    size_t low = 0, high = listed->count;

    if (!at->parent || at->parent->parent)
        return (struct tam_bytes){0};
    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (tam_bytes_compare(listed->entries[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < listed->count && !tam_bytes_compare(listed->entries[low].name, name)
               ? listed->entries[low].descriptor
               : (struct tam_bytes){0};
}

static tamis_element element_of(const struct tam_field *item)
{
    const struct tam_bytes extension = tam_metadata_get(item, "ARROW:extension:name");

    if (item->type == TAM_TYPE_FLOAT)
        return item->width == 2   ? TAMIS_ELEMENT_FLOAT16
               : item->width == 4 ? TAMIS_ELEMENT_FLOAT32
                                  : TAMIS_ELEMENT_FLOAT64;
    if (item->type == TAM_TYPE_INT && item->width == 1 && !item->dictionary)
        return TAMIS_ELEMENT_INT8;
    if (tam_is_fixed_binary(item) && item->width == 2 && extension.data &&
        !tam_bytes_compare(extension, tam_bytes_of("lance.bfloat16")))
        return TAMIS_ELEMENT_BFLOAT16;
    return TAMIS_ELEMENT_DEFAULT;
}

/* Adds what a descriptor says to what is known. */
static int agree(const struct tam_field *field, struct tam_bytes descriptor,
                 struct tam_vector_type *known, tamis_error *error)
{
    const int shown = (int)TAM_MIN(descriptor.size, 80);
    struct tam_vector_type said;

    TAM_TRY(parse(descriptor, &said, error));

    const size_t bytes = said.dim * tam_element_width(said.element);

    if (tam_is_fixed_binary(field) && field->width != bytes)
        return TAM_FAIL(error, EINVAL, "its values have %zu bytes, but %.*s has %zu", field->width,
                        shown, (const char *)descriptor.data, bytes);
    if (field->type != TAM_TYPE_BINARY && !known->element)
        return TAM_FAIL(error, EINVAL, "it is %s, which cannot hold %.*s",
                        tam_type_name(field).text, shown, (const char *)descriptor.data);
    if (known->element && known->element != said.element)
        return TAM_FAIL(error, EINVAL, "its elements are %s, but those of %.*s are %s",
                        tam_element_name(known->element), shown, (const char *)descriptor.data,
                        tam_element_name(said.element));
    if (known->dim && known->dim != said.dim)
        return TAM_FAIL(error, EINVAL, "its dimension is %zu, but it is described as %.*s",
                        known->dim, shown, (const char *)descriptor.data);
    *known = said;
    return 0;
}

static int find_dimension(const struct tam_field *field, size_t *dim, tamis_error *error)
{
    const struct tam_bytes text = tam_metadata_get(field, TAM_DIMENSION_KEY);
    const bool is_fixed = field->layout == TAM_LAYOUT_FIXED_LIST;
    struct tam_bytes rest = text;

    *dim = is_fixed ? field->width : 0;
    if (text.data && (!take_number(&rest, dim) || rest.size || (is_fixed && *dim != field->width)))
        return TAM_FAIL(error, EINVAL, "'%.*s', the value of %s, is not its dimension",
                        (int)TAM_MIN(text.size, 80), (const char *)text.data, TAM_DIMENSION_KEY);
    return text.data || is_fixed ? tam_dimension_check(*dim, error) : 0;
}

int tam_vector_type_of(const struct tam_field *field, struct tam_bytes descriptor,
                       struct tam_vector_type *out, tamis_error *error)
{
    const struct tam_bytes own = tam_metadata_get(field, TAM_DESCRIPTOR_KEY);
    struct tam_bytes rest = own;

    *out = (struct tam_vector_type){0};
    if (field->type == TAM_TYPE_LIST && (out->element = element_of(field->children)))
        TAM_TRY(find_dimension(field, &out->dim, error));
    /* The key also marks other types, such as BLOB. */
    if (take(&rest, "VECTOR"))
        TAM_TRY(agree(field, own, out, error));
    return descriptor.data ? agree(field, descriptor, out, error) : 0;
}

static void print_path(struct tam_text *text, const struct tam_field_chain *at)
{
    if (at->parent)
        print_path(text, at->parent);
    tam_text_puts(text, text->size ? "." : "");
    tam_text_puts(text, at->field->name);
}

int tam_error_prefix_column(int status, const struct tam_field_chain *at, int64_t row,
                            tamis_error *error)
{
    struct tam_text path = {0}, place = {0};

    if (!status || status == ENOMEM)
        return status;
    print_path(&path, at);
    if (path.size)
        tam_text_printf(&place, "column '%s'", tam_text_string(&path));
    if (row >= 0)
        tam_text_printf(&place, "%srow %" PRId64, place.size ? ", " : "", row);
    if (place.size)
        tam_error_prefix(error, "%s", tam_text_string(&place));
    tam_text_free(&path);
    tam_text_free(&place);
    return status;
}
