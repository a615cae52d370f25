#include "formats/lance/reader.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "formats/io/path.h"
#include "formats/lance/jsonb.h"

/* The most parsed metadata that a source keeps between runs. */
#define MOST_IDLE_BYTES ((size_t)32 << 20)

struct open_file {
    struct tam_lance_file shared; /* first, as a place points to it */
    const char *path;
    bool is_checked;
    struct tam_file_info info; /* once it is checked */
};

/* A column, opened for one choice of its fields: a filter's and a projection's may differ. */
struct open_column {
    struct open_column *next;
    struct tam_arena arena;
    struct tam_field field; /* as it is stored */
    struct tam_lance_column stored;
    const struct tam_lance_format *format; /* NULL if no file holds any of it */
    const char *path;                      /* of the first file that does */
    void *state;
    bool has_json; /* among the wanted fields */
};

struct tam_lance_reader {
    const struct tam_lance_fragment *fragment;
    int64_t rows;
    pthread_mutex_t lock; /* over all below */
    struct tam_arena arena;
    struct open_file *files;
    struct open_column **columns;
    size_t size; /* of all its arenas */
};

static size_t count_columns(const struct tam_lance_dataset *dataset)
{
    return dataset->schema.root.n_children + dataset->has_stable_row_ids;
}

static const struct tam_field *column_at(const struct tam_lance_dataset *dataset, size_t position)
{
    const struct tam_lance_schema *schema = &dataset->schema;

    return position < schema->root.n_children ? &schema->root.children[position] : &schema->row_ids;
}

static int check_file(struct tam_lance_reader *reader, const struct tam_lance_file *file,
                      uint64_t size, tamis_error *error)
{
    struct tam_arena arena = {0};
    TamLance__FileDescriptor *descriptor;

    if (size && size != file->size)
        return TAM_FAIL(error, EINVAL, "it has %" PRIu64 " bytes, but the manifest says %" PRIu64,
                        file->size, size);

    const int status = tam_lance_file_describe(file, &arena, &descriptor, error);
    const uint64_t rows = status ? 0 : descriptor->rows;

    tam_arena_free(&arena);
    TAM_TRY(status);
    if (rows > (uint64_t)TAM_LANCE_MOST_ROWS)
        return TAM_FAIL(error, EINVAL, "it claims %" PRIu64 " rows", rows);
    if (reader->rows == TAMIS_UNKNOWN)
        reader->rows = (int64_t)rows;
    if (rows != (uint64_t)reader->rows)
        return TAM_FAIL(error, EINVAL, "it has %" PRIu64 " rows, but its fragment has %" PRId64,
                        rows, reader->rows);
    return 0;
}

static int open_file(struct tam_lance_reader *reader, size_t index, tamis_error *error)
{
    const struct tam_lance_context *context = &reader->fragment->dataset->context;
    const struct tam_lance_data_file *listed = &reader->fragment->files[index];
    struct open_file *file = &reader->files[index];
    struct tam_file *stored;

    if (file->shared.stored)
        return 0;
    if (!file->path && !(file->path = tam_path_join(&reader->arena, listed->folder, listed->name)))
        return tam_out_of_memory(error);
    TAM_TRY(tam_storage_open(context->storage, file->path, file->is_checked ? &file->info : NULL,
                             &stored, error));
    file->shared.stored = stored;

    int status = tam_lance_pin(reader->fragment, index, file->path, &stored->info, error);

    if (!status && !file->is_checked &&
        ((status = tam_lance_file_open(&file->shared, stored, context->pool, error)) ||
         (status = check_file(reader, &file->shared, listed->size, error))))
        tam_error_prefix(error, "%s", file->path);
    if (tam_file_status(status, error))
        tam_lance_file_close(&file->shared);
    else
        file->info = stored->info;
    file->is_checked |= !status;
    return status;
}

/* Reopens the files of a column whose metadata an earlier run has parsed. */
static int reopen_files(struct tam_lance_reader *reader, const struct open_column *column,
                        tamis_error *error)
{
    for (size_t i = 0; i < column->field.n_ids; i++) {
        const struct open_file *file = (const struct open_file *)column->stored.places[i].file;

        if (file && !file->shared.stored)
            TAM_TRY(open_file(reader, (size_t)(file - reader->files), error));
    }
    return 0;
}

static int add_place(struct tam_lance_reader *reader, struct open_column *column,
                     const struct tam_lance_holding *holding, struct tam_lance_place *place,
                     tamis_error *error)
{
    const struct open_file *file = &reader->files[holding->file];

    TAM_TRY(open_file(reader, holding->file, error));

    const struct tam_lance_format *format = tam_lance_format_of(file->shared.version);

    if (column->format && column->format != format)
        return TAM_FAIL(error, ENOTSUP,
                        "%s: a column that lies in files of both 2.0 and a later format is not "
                        "supported",
                        file->path);
    if (!column->format)
        column->path = file->path;
    column->format = format;
    *place = (struct tam_lance_place){&file->shared, holding->column};
    return 0;
}

/* Sets *is_stored if a file holds the field, or one below it. */
static int find_places(struct tam_lance_reader *reader, struct open_column *column,
                       const struct tam_field *field, struct tam_lance_place *places,
                       bool *is_stored, tamis_error *error)
{
    const struct tam_lance_fragment *fragment = reader->fragment;
    const int32_t id = fragment->dataset->schema.fields[field->id].id;
    const struct tam_lance_holding *holding = tam_lance_holding_of(fragment, id);
    bool is_stored_below = false;

    for (size_t i = 0; i < field->n_children; i++) {
        const struct tam_field *child = &field->children[i];

        TAM_TRY(find_places(reader, column, child, places + (child->id - field->id),
                            &is_stored_below, error));
    }
    *is_stored |= holding || is_stored_below;
    if (!holding)
        return 0;
    if (!is_stored_below && holding + 1 < fragment->holdings + fragment->n_holdings &&
        holding[1].field_id == id)
        return TAM_FAIL(error, EINVAL, "%s: the field \"%s\" is stored twice", fragment->name,
                        field->name);
    TAM_TRY(add_place(reader, column, holding, places, error));
    /* Early writers of 2.1 listed a parent with the column of its first leaf. */
    if (is_stored_below && places->file->version != TAM_LANCE_2_0)
        places->file = NULL;
    return 0;
}

/* Gives the JSON fields in a copy of a field their stored type, large binary. */
static int retype_json(struct tam_arena *arena, const struct tam_lance_field *fields,
                       struct tam_field *field, tamis_error *error)
{
    if (fields[field->id].is_json) {
        field->format = "Z";
        return tam_field_parse_format(arena, field, error);
    }
    field->children = tam_arena_copy(arena, field->children, field->n_children * sizeof *field);
    if (!field->children)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(retype_json(arena, fields, &field->children[i], error));
    return 0;
}

static int print_json(const struct tam_lance_dataset *dataset, const struct tam_field *field,
                      const uint8_t *wanted, struct ArrowArray *array, tamis_error *error)
{
    if (!*wanted)
        return 0;
    if (dataset->schema.fields[field->id].is_json)
        return tam_lance_jsonb_to_text(dataset->context.pool, field, array, error);
    for (size_t i = 0; i < field->n_children; i++) {
        const struct tam_field *child = &field->children[i];

        TAM_TRY(print_json(dataset, child, wanted + (child->id - field->id), array->children[i],
                           error));
    }
    return 0;
}

static int blame(const struct open_column *column, int status, tamis_error *error)
{
    if (status)
        tam_error_prefix(error, "%s: column \"%s\"", column->path, column->stored.field->name);
    return tam_file_status(status, error);
}

static int open_column(struct tam_lance_reader *reader, const struct tam_field *field,
                       const uint8_t *wanted, struct open_column *column, tamis_error *error)
{
    const struct tam_lance_dataset *dataset = reader->fragment->dataset;
    const struct tam_lance_field *fields = &dataset->schema.fields[field->id];
    struct tam_lance_place *places = tam_arena_alloc(&column->arena, field->n_ids, sizeof *places);
    bool is_stored = false;

    column->path = reader->fragment->name;
    column->field = *field;
    column->stored = (struct tam_lance_column){
        .context = &dataset->context,
        .field = &column->field,
        .rows = (uint64_t)reader->rows,
        .places = places,
        .wanted = tam_arena_copy(&column->arena, wanted, field->n_ids),
    };
    if (!places || !column->stored.wanted)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < field->n_ids; i++) {
        if (wanted[i] && fields[i].refusal)
            return blame(column, TAM_FAIL(error, ENOTSUP, "%s is not supported", fields[i].refusal),
                         error);
        column->has_json |= wanted[i] && fields[i].is_json;
    }
    TAM_TRY(retype_json(&column->arena, dataset->schema.fields, &column->field, error));

    TAM_TRY(find_places(reader, column, field, places, &is_stored, error));
    if (is_stored)
        return blame(column,
                     column->format->open(&column->stored, &column->arena, &column->state, error),
                     error);
    if (field->flags & ARROW_FLAG_NULLABLE)
        return 0;
    return blame(column, TAM_FAIL(error, EINVAL, "no file holds it, and it cannot be null"), error);
}

static void free_column(struct open_column *column)
{
    tam_arena_free(&column->arena);
    free(column);
}

static int find_column(struct tam_lance_reader *reader, size_t position, const uint8_t *wanted,
                       struct open_column **out, tamis_error *error)
{
    const struct tam_field *field = column_at(reader->fragment->dataset, position);
    struct open_column *column;
    int status = 0;

    pthread_mutex_lock(&reader->lock);
    column = reader->columns[position];
    while (column && memcmp(column->stored.wanted, wanted, field->n_ids))
        column = column->next;
    if (column) {
        status = reopen_files(reader, column, error);
    } else if (!(column = calloc(1, sizeof *column))) {
        status = tam_out_of_memory(error);
    } else if ((status = open_column(reader, field, wanted, column, error))) {
        free_column(column);
        column = NULL;
    } else {
        column->next = reader->columns[position];
        reader->columns[position] = column;
        reader->size += sizeof *column + column->arena.total;
    }
    pthread_mutex_unlock(&reader->lock);
    *out = column;
    return status;
}

int tam_lance_reader_check(struct tam_lance_reader *reader, size_t column, const uint8_t *wanted,
                           tamis_error *error)
{
    struct open_column *unused;

    return find_column(reader, column, wanted, &unused, error);
}

static int read_column(const struct tam_lance_dataset *dataset, const struct open_column *column,
                       tamis_read_request request, struct ArrowArray *out, tamis_error *error)
{
    const struct tam_field *field = column_at(dataset, (size_t)request.column);
    const size_t rows = (size_t)(request.selection ? request.selected : request.rows);

    if (!column->format || !rows)
        return tam_lance_nulls(&dataset->context, field, rows, out, error);
    if (!column->has_json)
        return column->format->read(column->state, &request, out, error);
    request.accepts_codes = false;
    request.needed = NULL;
    TAM_TRY(column->format->read(column->state, &request, out, error));
    return print_json(dataset, field, request.wanted, out, error);
}

int tam_lance_reader_read(struct tam_lance_reader *reader, const tamis_read_request *request,
                          struct ArrowArray *out, tamis_error *error)
{
    struct open_column *column;

    *out = (struct ArrowArray){0};
    TAM_TRY(find_column(reader, (size_t)request->column, request->wanted, &column, error));

    const int status = read_column(reader->fragment->dataset, column, *request, out, error);

    if (status)
        tam_array_release(out);
    return blame(column, status, error);
}

int tam_lance_reader_read_blocks(struct tam_lance_reader *reader, const tamis_read_request *request,
                                 struct tam_block_request *blocks, tamis_error *error)
{
    struct open_column *column;

    TAM_TRY(find_column(reader, (size_t)request->column, request->wanted, &column, error));
    /* JSON is stored in a binary form, and tested as text. */
    if (!column->format || column->has_json)
        return 0;
    return blame(column, column->format->read_blocks(column->state, request, blocks, error), error);
}

const struct tam_lance_column *tam_lance_reader_column(struct tam_lance_reader *reader,
                                                       size_t column, const uint8_t *wanted)
{
    struct open_column *found;

    return find_column(reader, column, wanted, &found, NULL) ? NULL : &found->stored;
}

int64_t tam_lance_reader_rows(const struct tam_lance_reader *reader)
{
    return reader->rows;
}

/* Its files must be closed, and its columns hold no pages. */
static void free_reader(struct tam_lance_reader *reader)
{
    const size_t n_columns = count_columns(reader->fragment->dataset);

    for (size_t i = 0; reader->columns && i < n_columns; i++) {
        for (struct open_column *column = reader->columns[i], *next; column; column = next) {
            next = column->next;
            free_column(column);
        }
    }
    pthread_mutex_destroy(&reader->lock);
    tam_arena_free(&reader->arena);
    free(reader);
}

static int new_reader(const struct tam_lance_fragment *fragment, struct tam_lance_reader **out,
                      tamis_error *error)
{
    struct tam_lance_reader *reader = malloc(sizeof *reader);
    int status = 0;

    if (!reader)
        return tam_out_of_memory(error);
    *reader = (struct tam_lance_reader){
        .fragment = fragment, .rows = fragment->rows, .lock = PTHREAD_MUTEX_INITIALIZER};
    reader->files = tam_arena_alloc(&reader->arena, fragment->n_files, sizeof *reader->files);
    reader->columns =
        tam_arena_alloc(&reader->arena, count_columns(fragment->dataset), sizeof(void *));
    reader->size = sizeof *reader + reader->arena.total;
    if (!reader->files || !reader->columns)
        status = tam_out_of_memory(error);
    else if (reader->rows == TAMIS_UNKNOWN)
        status = open_file(reader, 0, error);

    if (status)
        free_reader(reader);
    else
        *out = reader;
    return status;
}

/* Taking the idle reader needs no lock, so a child of fork() can too. */
int tam_lance_reader_open(const struct tam_lance_fragment *fragment, struct tam_lance_reader **out,
                          tamis_error *error)
{
    struct tam_lance_reader *idle = atomic_exchange(&fragment->memo->idle_reader, NULL);

    if (!idle)
        return new_reader(fragment, out, error);
    *fragment->dataset->idle_bytes -= idle->size;
    *out = idle;
    return 0;
}

void tam_lance_reader_close(struct tam_lance_reader *reader)
{
    if (!reader)
        return;

    const struct tam_lance_fragment *fragment = reader->fragment;
    const struct tam_lance_dataset *dataset = fragment->dataset;
    struct tam_lance_reader *none = NULL;

    for (size_t i = 0; i < count_columns(dataset); i++)
        for (const struct open_column *column = reader->columns[i]; column; column = column->next)
            if (column->format)
                column->format->forget(column->state);
    for (size_t i = 0; i < fragment->n_files; i++)
        tam_lance_file_close(&reader->files[i].shared);
    if (atomic_fetch_add(dataset->idle_bytes, reader->size) + reader->size <= MOST_IDLE_BYTES &&
        atomic_compare_exchange_strong(&fragment->memo->idle_reader, &none, reader))
        return;
    *dataset->idle_bytes -= reader->size;
    free_reader(reader);
}

void tam_lance_free_idle_readers(const struct tam_lance_dataset *dataset)
{
    for (size_t i = 0; i < dataset->n_fragments; i++)
        if (dataset->fragments[i].memo->idle_reader)
            free_reader(dataset->fragments[i].memo->idle_reader);
}
