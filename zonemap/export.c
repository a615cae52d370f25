/* A column's zones as Arrow rows. */
#include <stdlib.h>

#include "column/array.h"
#include "column/utf8.h"
#include "zonemap/zonemap.h"

enum { FRAGMENT_ID, ZONE_START, ZONE_LENGTH, MIN, MAX, NULL_COUNT, NAN_COUNT, COLUMNS };

/* Raising a character may make it a byte longer. */
enum { BOUND_ROOM = TAM_BOUND_BYTES + 1 };

/* The stream's state: its schema and its one batch. */
struct table {
    struct tam_arena arena;
    struct tam_field schema, columns[COLUMNS];
    struct ArrowArray batch;
    tamis_error error;
};

/* Where the character that ends a string starts. */
static size_t last_character(struct tam_bytes text)
{
    size_t start = text.size - 1;

    while (start && tam_utf8_is_continuation(text.data[start]))
        start--;
    return start;
}

/* A cut may have split a character, which a string must not show. */
static struct tam_bytes whole_characters(struct tam_bytes text)
{
    const size_t last = last_character(text);
    uint32_t code_point;

    if (!tam_utf8_decode(text.data + last, text.size - last, &code_point))
        text.size = last;
    return text;
}

/* A string above all that start with `prefix`; `data` is NULL if there is none. */
static struct tam_bytes above(struct tam_bytes prefix, bool is_text, uint8_t room[BOUND_ROOM])
{
    memcpy(room, prefix.data, prefix.size);
    for (size_t last; prefix.size; prefix.size = last) {
        uint32_t code_point;

        last = is_text ? last_character(prefix) : prefix.size - 1;
        if (!is_text && room[last] < 0xff) {
            room[last]++;
            return (struct tam_bytes){room, prefix.size};
        }
        if (is_text && tam_utf8_decode(room + last, prefix.size - last, &code_point) &&
            code_point < 0x10ffff) {
            code_point = code_point == 0xd7ff ? 0xe000 : code_point + 1;
            return (struct tam_bytes){room, last + tam_utf8_encode(room + last, code_point)};
        }
    }
    return TAM_NO_KEY;
}

static struct tam_bytes shown_bound(const struct tam_field *type, struct tam_bytes bound,
                                    bool is_max, uint8_t room[BOUND_ROOM])
{
    const bool is_text = type->type == TAM_TYPE_STRING;

    if (bound.size < TAM_BOUND_BYTES)
        return bound;
    if (is_text)
        bound = whole_characters(bound);
    return is_max ? above(bound, is_text, room) : bound;
}

/* The buffers are this file's own, so writing to them is safe. */
static void *buffer_of(const struct ArrowArray *array, size_t index)
{
    return (void *)array->buffers[index];
}

static void put_bound(const struct tam_field *field, struct ArrowArray *array, size_t row,
                      struct tam_bytes bound)
{
    uint8_t *values = buffer_of(array, 1);
    const size_t start = field->layout == TAM_LAYOUT_BYTES ? tam_offset_at(field, array, row) : 0;

    if (field->layout == TAM_LAYOUT_BYTES)
        tam_store_int(values, row + 1, field->width, (int64_t)(start + bound.size));
    if (!bound.data) {
        array->null_count++;
        return;
    }
    tam_set_bit(buffer_of(array, 0), row);
    if (field->layout == TAM_LAYOUT_BYTES)
        memcpy((uint8_t *)buffer_of(array, 2) + start, bound.data, bound.size);
    else if (field->layout == TAM_LAYOUT_FIXED)
        memcpy(values + row * field->width, bound.data, bound.size);
    else if (*bound.data)
        tam_set_bit(buffer_of(array, 1), row);
}

static void put_zone(struct table *table, size_t row, int64_t id, struct tam_zone zone)
{
    const int64_t numbers[COLUMNS] = {[FRAGMENT_ID] = id,
                                      [ZONE_START] = zone.start,
                                      [ZONE_LENGTH] = zone.length,
                                      [NULL_COUNT] = zone.null_count,
                                      [NAN_COUNT] = zone.nan_count};
    uint8_t room[BOUND_ROOM];

    for (size_t i = 0; i < COLUMNS; i++) {
        const struct tam_field *field = &table->columns[i];
        struct ArrowArray *array = table->batch.children[i];

        if (i == MIN || i == MAX)
            put_bound(field, array, row,
                      shown_bound(field, i == MIN ? zone.min : zone.max, i == MAX, room));
        else
            tam_store_int(buffer_of(array, 1), row, 8, numbers[i]);
    }
}

static int new_column(const struct tam_field *field, size_t rows, struct tam_pool *pool,
                      struct ArrowArray *out, tamis_error *error)
{
    const size_t sizes[] = {tam_words(rows) * 8, TAM_MAX(field->width, 1) * (rows + 1),
                            rows * BOUND_ROOM};

    TAM_TRY(tam_array_new(field, rows, 0, out, error));
    for (size_t i = !field->flags; i < TAM_MIN((size_t)out->n_buffers, TAM_COUNT(sizes)); i++) {
        void *buffer = tam_array_alloc(out, i, pool, sizes[i]);

        if (!buffer)
            return tam_out_of_memory(error);
        memset(buffer, 0, sizes[i]);
    }
    return 0;
}

static const char *bound_format(const struct tam_field *type, size_t rows)
{
    const bool is_large = rows > INT32_MAX / BOUND_ROOM;

    if (type->type == TAM_TYPE_STRING)
        return is_large ? "U" : "u";
    if (type->type == TAM_TYPE_BINARY)
        return is_large ? "Z" : "z";
    return type->format;
}

static int new_table(struct table *table, const struct tam_field *type, size_t rows,
                     struct tam_pool *pool, tamis_error *error)
{
    static const char *const names[] = {"fragment_id", "zone_start", "zone_length", "min",
                                        "max",         "null_count", "nan_count"};
    const char *format = bound_format(type, rows);

    if (!(format = tam_arena_copy(&table->arena, format, strlen(format))))
        return tam_out_of_memory(error);
    table->schema = (struct tam_field){
        .name = "", .format = "+s", .children = table->columns, .n_children = COLUMNS};
    TAM_TRY(tam_field_parse_format(&table->arena, &table->schema, error));
    TAM_TRY(tam_array_new(&table->schema, rows, 0, &table->batch, error));
    for (size_t i = 0; i < COLUMNS; i++) {
        const bool is_bound = i == MIN || i == MAX;

        table->columns[i] = (struct tam_field){.name = names[i],
                                               .format = is_bound ? format : "l",
                                               .flags = is_bound ? ARROW_FLAG_NULLABLE : 0};
        TAM_TRY(tam_field_parse_format(&table->arena, &table->columns[i], error));
        TAM_TRY(new_column(&table->columns[i], rows, pool, table->batch.children[i], error));
    }
    return 0;
}

static int fill_table(struct table *table, const struct tam_index *index, tamis_error *error)
{
    struct tam_pool *pool;
    size_t rows = 0;

    for (size_t i = 0; i < index->n_fragments; i++)
        rows += index->fragments[i].zones.count;
    TAM_TRY(tam_pool_new(NULL, &pool, error));

    const int status = new_table(table, tam_column_values(&index->column), rows, pool, error);

    tam_pool_close(pool);
    TAM_TRY(status);
    for (size_t i = 0, row = 0; i < index->n_fragments; i++) {
        const struct tam_covered *fragment = &index->fragments[i];

        for (size_t j = 0; j < fragment->zones.count; j++)
            put_zone(table, row++, fragment->id, tam_zone_at(&fragment->zones, j));
    }
    return 0;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    struct table *table = stream->private_data;

    return tam_field_export(&table->schema, out, &table->error);
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    struct table *table = stream->private_data;

    *out = table->batch;
    table->batch.release = NULL;
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    return ((const struct table *)stream->private_data)->error.message;
}

static void release(struct ArrowArrayStream *stream)
{
    struct table *table = stream->private_data;

    tam_array_release(&table->batch);
    tam_arena_free(&table->arena);
    free(table);
    stream->release = NULL;
}

int tamis_zonemap_zones(const tamis_zonemap *zonemap, const char *column,
                        struct ArrowArrayStream *out, tamis_error *error)
{
    const struct tam_index *index;

    TAM_TRY(tam_zonemap_index(zonemap, column, &index, error));

    struct table *table = calloc(1, sizeof *table);

    if (!table)
        return tam_out_of_memory(error);
    *out = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release, table};

    const int status = fill_table(table, index, error);

    if (status)
        release(out);
    return status;
}
