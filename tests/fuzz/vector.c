/* The input has a line for each part of a schema with a vector column. */
#include <stdlib.h>

#include "arrow/array.h"
#include "base/bits.h"
#include "tests/fuzz/fuzz.h"

enum line { DESCRIPTOR, FOOTER, DIMENSION, NAME, FORMAT, ITEM_FORMAT, EXTENSION, NESTED, LINES };
enum { ROWS = 3, LIST_SIZE = 2, MOST_BYTES = 1 << 12 };

static void check_descriptor(const char *text)
{
    char printed[TAMIS_VECTOR_DESCRIPTOR_SIZE];
    int64_t dimensions[2];
    tamis_element elements[2];

    if (!accepted(tamis_vector_parse(text, &dimensions[0], &elements[0], &failure)))
        return;
    REQUIRE(!tamis_vector_print(dimensions[0], elements[0], printed, &failure));
    REQUIRE(!tamis_vector_parse(printed, &dimensions[1], &elements[1], &failure));
    REQUIRE(dimensions[0] == dimensions[1] && elements[0] == elements[1]);
}

/* An empty value leaves the key out. */
static void add_pair(struct tam_text *metadata, const char *key, struct tam_bytes value)
{
    if (!value.size)
        return;
    if (!metadata->size)
        tam_text_append(metadata, &(int32_t){0}, sizeof(int32_t));
    ++*metadata->data;
    tam_text_append(metadata, &(int32_t){(int32_t)strlen(key)}, sizeof(int32_t));
    tam_text_puts(metadata, key);
    tam_text_append(metadata, &(int32_t){(int32_t)value.size}, sizeof(int32_t));
    tam_text_append(metadata, value.data, value.size);
}

/* False for a layout that holds no vector, or an array that would be large. */
static bool make_zeros(struct tam_pool *pool, const struct tam_field *field, size_t rows,
                       struct ArrowArray *out)
{
    const size_t size = (rows + 1) * field->width;
    size_t items = rows;

    REQUIRE(!tam_array_new(field, rows, 0, out, &failure));
    if (size > MOST_BYTES)
        return false;
    if (field->layout == TAM_LAYOUT_FIXED) {
        memset(tam_array_alloc(out, 1, pool, size), 0, size);
    } else if (field->layout == TAM_LAYOUT_LIST) {
        void *offsets = tam_array_alloc(out, 1, pool, size);

        for (size_t i = 0; i <= rows; i++)
            tam_store_int(offsets, i, field->width, (int64_t)(items = i * LIST_SIZE));
    } else if (field->layout == TAM_LAYOUT_FIXED_LIST) {
        items *= field->width;
    } else if (field->layout != TAM_LAYOUT_STRUCT) {
        return false;
    }
    for (size_t i = 0; i < field->n_children; i++)
        if (!make_zeros(pool, &field->children[i], items, out->children[i]))
            return false;
    return true;
}

static void decode(const struct ArrowSchema *schema, const struct ArrowArray *batch)
{
    tamis_matrix *matrix;

    if (!accepted(tamis_vector_decode(schema, batch, 1, NULL, &matrix, &failure)))
        return;
    REQUIRE(matrix->rows == ROWS);
    for (int64_t i = 0; i < ROWS * matrix->dimension; i++)
        REQUIRE(((const float *)matrix->values)[i] == 0);
    tamis_free(matrix);
}

static void use_rows(const struct ArrowSchema *schema, const struct ArrowSchema *stored)
{
    struct tam_arena arena = {0};
    struct ArrowArray batch;
    struct tam_field *root;
    struct tam_pool *pool;
    tamis_source *source;

    REQUIRE(!tam_pool_new(NULL, &pool, &failure));
    REQUIRE(!tam_schema_import(&arena, schema, &root, &failure));
    if (make_zeros(pool, root, ROWS, &batch)) {
        decode(schema, &batch);
        if (accepted(tamis_vector_convert(schema, &batch, stored, NULL, &batch, &failure))) {
            REQUIRE(!tamis_array_validate(stored, &batch, &failure));
            decode(stored, &batch);
            REQUIRE(!tamis_source_from_batches(stored, &batch, 1, NULL, &source, &failure));
            scan_rows(source, (tamis_scan_options){.vectors_as_lists = true,
                                                   .vector_element = TAMIS_ELEMENT_FLOAT64});
            tamis_source_free(source);
        }
    }
    tam_array_release(&batch);
    tam_pool_close(pool);
    tam_arena_free(&arena);
}

static bool store_as(const struct ArrowSchema *schema, tamis_vector_target target)
{
    struct ArrowSchema stored, again;

    if (!accepted(tamis_vector_prepare_schema(schema, target, &stored, &failure)))
        return false;
    REQUIRE(!tamis_vector_restore_schema(&stored, &again, &failure));
    again.release(&again);
    REQUIRE(!tamis_vector_prepare_schema(&stored, target, &again, &failure));
    REQUIRE(!tamis_schema_check(&stored, &again, &failure));
    again.release(&again);
    use_rows(schema, &stored);
    stored.release(&stored);
    return true;
}

static bool use_schema(const struct ArrowSchema *schema)
{
    struct ArrowSchema other;

    if (!accepted(tamis_schema_copy(schema, &other, &failure)))
        return false;
    other.release(&other);
    if (accepted(tamis_vector_restore_schema(schema, &other, &failure)))
        other.release(&other);
    use_rows(schema, schema);
    store_as(schema, TAMIS_VECTOR_LANCE);
    return store_as(schema, TAMIS_VECTOR_PARQUET);
}

static void leave(struct ArrowSchema *schema)
{
    schema->release = NULL;
}

static struct ArrowSchema node(const char *name, const char *format, struct tam_text metadata,
                               struct ArrowSchema **child)
{
    return (struct ArrowSchema){.format = format,
                                .name = name,
                                .metadata = metadata.data,
                                .flags = ARROW_FLAG_NULLABLE,
                                .n_children = child && *format == '+',
                                .children = child,
                                .release = leave};
}

bool fuzz_vector(struct tam_bytes input)
{
    struct tam_text of_root = {0}, of_column = {0}, of_item = {0};
    struct tam_bytes lines[LINES];
    char *texts[LINES];

    for (size_t i = 0, start = 0; i < LINES; i++) {
        size_t end = start;

        while (end < input.size && input.data[end] != '\n')
            end++;
        lines[i] = (struct tam_bytes){input.data + start, end - start};
        texts[i] = copy_text(lines[i]);
        start = TAM_MIN(end + 1, input.size);
    }
    check_descriptor(texts[DESCRIPTOR]);
    add_pair(&of_root, "hoodie.vector.columns", lines[FOOTER]);
    add_pair(&of_column, "arrow.fixed-size-list.size", lines[DIMENSION]);
    add_pair(&of_column, "hudi_type", lines[DESCRIPTOR]);
    add_pair(&of_item, "ARROW:extension:name", lines[EXTENSION]);

    struct ArrowSchema item = node("item", texts[ITEM_FORMAT], of_item, NULL), *items = &item;
    struct ArrowSchema column = node(texts[NAME], texts[FORMAT], of_column, &items);
    struct ArrowSchema *inner = &column;
    struct ArrowSchema parent = node("parent", texts[NESTED], (struct tam_text){0}, &inner);
    struct ArrowSchema *outer = *texts[NESTED] ? &parent : &column;
    const struct ArrowSchema root = node("", "+s", of_root, &outer);
    const bool is_stored = use_schema(&root);

    for (size_t i = 0; i < LINES; i++)
        free(texts[i]);
    tam_text_free(&of_root);
    tam_text_free(&of_column);
    tam_text_free(&of_item);
    return is_stored;
}
