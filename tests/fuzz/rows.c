/* Reads arrays as a consumer may, so that the sanitizers see what is wrong with them. */
#include <stdio.h>

#include "arrow/view.h"
#include "tests/fuzz/fuzz.h"

/* Nulls, runs and shared items take no room, so a small file may validly hold vast arrays. */
enum { MOST_VALUES = 20000, MOST_SLOTS = 1 << 16, BYTES_A_VALUE = 64 };

struct reader {
    uint64_t hash;
    int64_t values_left;
};

static void mix(struct reader *reader, uint64_t word)
{
    reader->hash = (reader->hash ^ word) * UINT64_C(0x100000001b3) + 1;
}

static void read_value(struct reader *reader, const struct tam_field *field,
                       const struct ArrowArray *array, size_t row)
{
    struct tam_cell cell;

    REQUIRE(row < (size_t)array->length);
    reader->values_left--;
    if (!tam_cell_find(field, array, row, &cell)) {
        mix(reader, UINT64_MAX);
        return;
    }
    field = cell.field;
    array = cell.array;
    REQUIRE(cell.slot < (size_t)(array->offset + array->length));
    if (field->type == TAM_TYPE_BOOL) {
        mix(reader, tam_bit(array->buffers[1], cell.slot));
    } else if (field->type == TAM_TYPE_LIST || field->type == TAM_TYPE_MAP) {
        const struct tam_span items = tam_items_at(field, array, cell.slot);

        mix(reader, items.length);
        for (size_t i = 0; i < items.length && reader->values_left > 0; i++)
            read_value(reader, field->children, array->children[0], items.start + i);
    } else if (field->type == TAM_TYPE_STRUCT) {
        for (size_t i = 0; i < field->n_children; i++)
            read_value(reader, &field->children[i], array->children[i], cell.slot);
    } else {
        const struct tam_bytes bytes = tam_bytes_at(field, array, cell.slot);

        mix(reader, bytes.size);
        reader->values_left -= (int64_t)(bytes.size / BYTES_A_VALUE);
        for (size_t i = 0; i < bytes.size; i++)
            mix(reader, bytes.data[i]);
    }
}

/* What holds for each slot of each node, also for one that no parent refers to. */
static void check_slots(const struct tam_field *field, const struct ArrowArray *array)
{
    const size_t first = (size_t)array->offset, n = TAM_MIN((size_t)array->length, MOST_SLOTS);
    const void *validity = tam_field_has_validity(field) ? array->buffers[0] : NULL;
    const bool has_offsets = field->layout == TAM_LAYOUT_BYTES || field->layout == TAM_LAYOUT_LIST;
    int64_t nulls = 0;

    for (size_t slot = first; slot < first + n; slot++) {
        const bool is_null = validity && !tam_bit(validity, slot);

        nulls += is_null;
        if (has_offsets) {
            const int64_t start = tam_load_int(array->buffers[1], slot, field->width);

            REQUIRE(start >= 0 && start <= tam_load_int(array->buffers[1], slot + 1, field->width));
        }
        if (field->dictionary && !is_null)
            REQUIRE((uint64_t)tam_int_at(field, array, slot) < (uint64_t)array->dictionary->length);
    }
    if (validity && n == (size_t)array->length && array->null_count >= 0)
        REQUIRE(array->null_count == nulls);
    for (size_t i = 0; i < field->n_children; i++)
        check_slots(&field->children[i], array->children[i]);
    if (field->dictionary)
        check_slots(field->dictionary, array->dictionary);
}

struct rows read_rows(struct ArrowArrayStream *stream)
{
    struct reader reader = {.values_left = MOST_VALUES};
    struct tam_arena arena = {0};
    struct ArrowSchema schema;
    struct ArrowArray batch;
    struct tam_field *root;
    int64_t count = 0;
    int status = 0;

    REQUIRE(!stream->get_schema(stream, &schema));
    REQUIRE(!tam_schema_import(&arena, &schema, &root, &failure));
    while (reader.values_left > 0 && !(status = stream->get_next(stream, &batch)) &&
           batch.release) {
        REQUIRE(!tam_array_check(root, &batch, (size_t)batch.length, &failure));
        check_slots(root, &batch);
        for (size_t row = 0; row < (size_t)batch.length && reader.values_left > 0; row++)
            read_value(&reader, root, &batch, row);
        count += batch.length;
        batch.release(&batch);
    }
    if (status)
        snprintf(failure.message, sizeof failure.message, "%s", stream->get_last_error(stream));
    schema.release(&schema);
    stream->release(stream);
    tam_arena_free(&arena);
    return (struct rows){accepted(status) && reader.values_left > 0, count, reader.hash};
}
