#include "arrow/table.h"

#include <stdlib.h>

#include "arrow/array.h"

enum { VALIDITY, VALUES, DATA, BUFFERS };

struct cells {
    struct tam_text buffers[BUFFERS];
    int64_t null_count;
};

/* The stream holds a reference, and so does each array of its batch. */
struct tam_table {
    struct tam_ref ref;
    struct tam_arena arena;
    struct tam_field schema;
    struct cells *columns;
    size_t n_cells;
    struct ArrowArray batch;
    tamis_error error;
};

static void destroy(struct tam_ref *ref)
{
    struct tam_table *table = (struct tam_table *)ref;

    for (size_t i = 0; i < table->schema.n_children; i++)
        for (size_t j = 0; j < BUFFERS; j++)
            tam_text_free(&table->columns[i].buffers[j]);
    tam_arena_free(&table->arena);
    free(table);
}

static void append_offset(const struct tam_field *field, struct cells *cells)
{
    tam_text_append(&cells->buffers[VALUES], &cells->buffers[DATA].size, field->width);
}

static int init_table(struct tam_table *table, const struct tam_table_column *columns, size_t n,
                      tamis_error *error)
{
    struct tam_arena *arena = &table->arena;
    struct tam_field *fields = tam_arena_alloc(arena, n, sizeof *fields);

    if (!fields || !(table->columns = tam_arena_alloc(arena, n, sizeof *table->columns)))
        return tam_out_of_memory(error);
    table->schema =
        (struct tam_field){.name = "", .format = "+s", .children = fields, .n_children = n};
    for (size_t i = 0; i < n; i++) {
        fields[i].name = tam_arena_copy(arena, columns[i].name, strlen(columns[i].name));
        fields[i].format = tam_arena_copy(arena, columns[i].format, strlen(columns[i].format));
        fields[i].flags = columns[i].nullable ? ARROW_FLAG_NULLABLE : 0;
        if (!fields[i].name || !fields[i].format)
            return tam_out_of_memory(error);
        TAM_TRY(tam_field_parse_format(arena, &fields[i], error));
        if (fields[i].layout == TAM_LAYOUT_BYTES)
            append_offset(&fields[i], &table->columns[i]);
    }
    return tam_field_parse_format(arena, &table->schema, error);
}

int tam_table_new(const struct tam_table_column *columns, size_t n_columns, struct tam_table **out,
                  tamis_error *error)
{
    struct tam_table *table = calloc(1, sizeof *table);

    if (!table)
        return tam_out_of_memory(error);
    tam_ref_init(&table->ref, destroy);

    const int status = init_table(table, columns, n_columns, error);

    if (status)
        tam_release(&table->ref);
    else
        *out = table;
    return status;
}

void tam_table_free(struct tam_table *table)
{
    tam_release(&table->ref);
}

static void append_bit(struct tam_text *bits, size_t index, bool value)
{
    if (index % 8 == 0)
        tam_text_append(bits, "", 1);
    if (value && !bits->failed)
        ((uint8_t *)bits->data)[index / 8] |= 1 << index % 8;
}

void tam_table_add(struct tam_table *table, struct tam_bytes value)
{
    static const uint8_t zeros[32];
    const size_t n_columns = table->schema.n_children, row = table->n_cells / n_columns;
    const size_t column = table->n_cells++ % n_columns;
    const struct tam_field *field = &table->schema.children[column];
    struct cells *cells = &table->columns[column];

    append_bit(&cells->buffers[VALIDITY], row, value.data);
    cells->null_count += !value.data;
    if (field->layout == TAM_LAYOUT_BITS) {
        append_bit(&cells->buffers[VALUES], row, value.data && *value.data);
    } else if (field->layout == TAM_LAYOUT_FIXED) {
        tam_text_append(&cells->buffers[VALUES], value.data ? value.data : zeros, field->width);
    } else {
        tam_text_append(&cells->buffers[DATA], value.data ? value.data : zeros, value.size);
        append_offset(field, cells);
    }
}

static int make_batch(struct tam_table *table, tamis_error *error)
{
    const size_t rows = table->n_cells / table->schema.n_children;

    TAM_TRY(tam_array_new(&table->schema, rows, 0, &table->batch, error));
    for (size_t i = 0; i < table->schema.n_children; i++) {
        struct ArrowArray *array = table->batch.children[i];
        const struct cells *cells = &table->columns[i];

        TAM_TRY(tam_array_new(&table->schema.children[i], rows, 0, array, error));
        tam_array_keep(array, &table->ref);
        array->null_count = cells->null_count;
        for (size_t j = 0; j < BUFFERS; j++) {
            if (cells->buffers[j].failed)
                return tam_out_of_memory(error);
            if (j < (size_t)array->n_buffers)
                array->buffers[j] = cells->buffers[j].data;
        }
    }
    return 0;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    struct tam_table *table = stream->private_data;

    return tam_field_export(&table->schema, out, &table->error);
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    struct tam_table *table = stream->private_data;

    *out = (struct ArrowArray){0};
    if (table->batch.length) {
        *out = table->batch;
        table->batch.release = NULL;
    }
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    return ((const struct tam_table *)stream->private_data)->error.message;
}

static void release(struct ArrowArrayStream *stream)
{
    struct tam_table *table = stream->private_data;

    tam_array_release(&table->batch);
    tam_release(&table->ref);
    stream->release = NULL;
}

int tam_table_finish(struct tam_table *table, struct ArrowArrayStream *out, tamis_error *error)
{
    const int status = make_batch(table, error);

    *out = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release, table};
    if (status)
        release(out);
    return status;
}
