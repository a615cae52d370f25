#include "formats/ipc/source.h"

#include <stdlib.h>

#include "arrow/match.h"
#include "formats/io/local.h"
#include "formats/ipc/column.h"
#include "formats/ipc/reader.h"
#include "scan/reader.h"

struct source {
    struct tam_ipc_context context;
    const struct tam_storage *storage; /* NULL if the first reader keeps the only input open */
    struct tam_arena arena;
    struct tam_data_files data;
    /* Of the first file, for its schema. From a pipe it also yields the batches. */
    struct tam_ipc_reader *first;
};

struct fragment {
    struct source *source;
    const char *path;
    struct tam_ipc_reader *reader;
    size_t n_batches;
};

struct chunk {
    const struct fragment *fragment;
    struct tam_ipc_batch *batch;
    size_t number; /* in its file */
};

static int blame(int status, const char *path, tamis_error *error)
{
    if (status)
        tam_error_prefix(error, "%s", path);
    /* Not every EINVAL is damage: the file may be of another format. */
    return status == EINVAL ? status : tam_file_status(status, error);
}

static int describe(void *state, int64_t position, tamis_fragment_info *info, tamis_error *error)
{
    (void)error;
    tam_data_file_describe(&((const struct source *)state)->data.files[position], info);
    return 0;
}

static int open_reader(struct fragment *fragment, size_t position, tamis_error *error)
{
    struct source *source = fragment->source;
    struct tam_file *file = source->first->messages.input.file;

    if (source->storage && (position || !file)) {
        TAM_TRY(tam_data_file_open(source->storage, &source->data.files[position], &file, error));
    } else if (file) {
        if (source->storage)
            TAM_TRY(tam_data_file_check(source->storage, &source->data.files[0], error));
        tam_retain(&file->ref);
    } else {
        fragment->reader = source->first;
        return 0;
    }
    TAM_TRY(
        blame(tam_ipc_reader_open(&source->context, tam_input_of(file), &fragment->reader, error),
              fragment->path, error));

    tamis_error difference;

    if (position &&
        tam_match_schemas(source->first->schema.root, fragment->reader->schema.root, &difference))
        return TAM_FAIL(error, EINVAL,
                        "%s: the schema differs from that of %s: %s; scan the files apart, or "
                        "write them with one schema",
                        fragment->path, source->data.files[0].name, difference.message);
    return 0;
}

static void close_fragment(void *state)
{
    struct fragment *fragment = state;

    if (fragment->reader != fragment->source->first)
        tam_ipc_reader_close(fragment->reader);
    free(fragment);
}

static int open_fragment(void *state, struct tam_fragment *out, tamis_error *error)
{
    const size_t position = (size_t)out->position;
    struct source *source = state;
    struct fragment *fragment = malloc(sizeof *fragment);

    if (!fragment)
        return tam_out_of_memory(error);
    *fragment = (struct fragment){.source = source, .path = source->data.files[position].path};

    const int status = open_reader(fragment, position, error);

    if (status)
        close_fragment(fragment);
    else
        out->state = fragment;
    return status;
}

static int next_chunk(struct tam_chunk *out, tamis_error *error)
{
    struct fragment *fragment = out->fragment->state;
    struct tam_ipc_batch *batch;
    struct chunk *chunk;

    TAM_TRY(blame(tam_ipc_reader_next(fragment->reader, &batch, error), fragment->path, error));
    if (!batch)
        return 0;
    if (!(chunk = malloc(sizeof *chunk))) {
        tam_ipc_batch_release(batch);
        return tam_out_of_memory(error);
    }
    *chunk = (struct chunk){fragment, batch, fragment->n_batches++};
    out->state = chunk;
    out->rows = (int64_t)batch->rows;
    return 0;
}

static int read_column(const struct tam_chunk *from, const struct tam_field *field,
                       const tamis_read_request *request, struct ArrowArray *out,
                       tamis_error *error)
{
    const struct chunk *chunk = from->state;
    const struct tam_field *column =
        &chunk->fragment->reader->schema.root->children[request->column];
    const int status = tam_ipc_read(chunk->batch, column->id - 1, request, out, error);

    if (status)
        tam_error_prefix(error, "%s: %sbatch %zu, column \"%s\"", chunk->fragment->path,
                         status == EINVAL ? "corrupt Arrow data: " : "", chunk->number,
                         field->name);
    return status == EINVAL ? ipc_damaged(error) : tam_file_status(status, error);
}

static void close_chunk(void *state)
{
    struct chunk *chunk = state;

    tam_ipc_batch_release(chunk->batch);
    free(chunk);
}

static void close_source(void *state)
{
    struct source *source = state;

    tam_ipc_reader_close(source->first);
    tam_pool_close(source->context.pool);
    tam_arena_free(&source->arena);
    free(source);
}

/* Takes the source and the input of its first file, even on failure. */
static int publish(struct source *source, struct tam_input input, const tamis_open_options *options,
                   tamis_source **out, tamis_error *error)
{
    struct tam_ipc_context *context = &source->context;
    int status;

    context->max_buffer_size = (size_t)options->max_buffer_size;
    if ((status = tam_kernels_init(&context->kernels, TAMIS_ISA_BEST, error)) ||
        (status = tam_pool_new(NULL, &context->pool, error)))
        tam_input_close(&input);
    else
        status = blame(tam_ipc_reader_open(context, input, &source->first, error),
                       source->data.files[0].path, error);
    if (status) {
        close_source(source);
        return status;
    }

    const struct tam_source_reader reader = {
        .copies = true,
        .rows_may_change = true,
        .describe = describe,
        .open_fragment = open_fragment,
        .next_chunk = next_chunk,
        .read = read_column,
        .close_chunk = close_chunk,
        .close_fragment = close_fragment,
        .close_source = close_source,
        .one_pass = !source->first->messages.input.file,
    };

    /* A mapping holds no descriptor, and keeping it spares later runs their page faults. */
    if (source->storage && !(options->memory_map && source->first->messages.input.file->memory))
        tam_ipc_messages_close(&source->first->messages);
    return tam_source_new(&source->first->schema.arrow, (int64_t)source->data.count, &reader,
                          source, out, error);
}

int tam_ipc_open_folder(const char *path, struct tam_pinned_files pinned,
                        const tamis_open_options *options, tamis_source **out, tamis_error *error)
{
    const struct tam_storage *storage = tam_local_storage(options->memory_map);
    struct source *source = calloc(1, sizeof *source);
    struct tam_file *first;
    int status;

    if (!source)
        return tam_out_of_memory(error);
    source->storage = storage;
    if ((status = pinned.count
                      ? tam_data_files_recall(storage, &source->arena, path, pinned, &source->data,
                                              error)
                      : tam_data_files_find(storage, &source->arena, path, &source->data, error)) ||
        (status = tam_data_file_open(storage, &source->data.files[0], &first, error))) {
        close_source(source);
        return status;
    }
    return publish(source, tam_input_of(first), options, out, error);
}

/* Takes the input, even on failure. */
static int open_lone(const struct tam_storage *storage, struct tam_input input, const char *name,
                     const tamis_open_options *options, tamis_source **out, tamis_error *error)
{
    struct source *source = calloc(1, sizeof *source);
    struct tam_data_file *file = source ? tam_arena_alloc(&source->arena, 1, sizeof *file) : NULL;
    const int status = file ? tam_data_file_init(&source->arena, name, input.file, file, error)
                            : tam_out_of_memory(error);

    if (!status) {
        source->storage = storage;
        source->data = (struct tam_data_files){file, 1};
        return publish(source, input, options, out, error);
    }
    if (source)
        close_source(source);
    tam_input_close(&input);
    return status;
}

int tam_ipc_open_file(struct tam_file *file, const char *path, const tamis_open_options *options,
                      tamis_source **out, tamis_error *error)
{
    return open_lone(tam_local_storage(options->memory_map), tam_input_of(file), path, options, out,
                     error);
}

int tam_ipc_open_input(struct tam_input input, const char *name, const tamis_open_options *options,
                       tamis_source **out, tamis_error *error)
{
    return open_lone(NULL, input, name, options, out, error);
}
