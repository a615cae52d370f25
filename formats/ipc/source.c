#include "formats/ipc/source.h"

#include <stdlib.h>

#include "column/match.h"
#include "formats/ipc/reader.h"
#include "scan/source.h"

struct source {
    struct tam_ipc_context context;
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
    size_t index;
};

/* Puts the file's name in front of a failure, unless the system's failure has it already. */
static int name_failure(int status, const char *path, tamis_error *error)
{
    const size_t length = strlen(path);

    if (status && error &&
        (strncmp(error->message, path, length) != 0 || error->message[length] != ':'))
        tam_error_prefix(error, "%s", path);
    return status;
}

static int describe(void *state, int64_t index, tamis_fragment_info *info, tamis_error *error)
{
    const struct tam_data_file *file = &((const struct source *)state)->data.files[index];

    (void)error;
    info->id = file->id;
    info->name = file->path;
    info->identity_is_unique = true;
    tam_data_file_identity(file, info->identity);
    return 0;
}

/* A file that is no longer the one described could be pruned by another's statistics. */
static int stale(const struct tam_data_file *file, tamis_error *error)
{
    return TAM_FAIL(error, ESTALE, "%s: it changed after the source was opened: open that again",
                    file->path);
}

static int open_listed(const struct tam_data_file *file, struct tam_input *input,
                       tamis_error *error)
{
    TAM_TRY(tam_input_open(input, file->place, error));
    input->name = file->path;
    if (!tam_data_file_changed(file, &input->info))
        return 0;
    tam_input_close(input);
    return stale(file, error);
}

/* A mapping outlives its file's removal or replacement, but shows what is written into it. */
static int check_mapped(const struct tam_data_file *file, tamis_error *error)
{
    struct tam_file_info now;

    if (!tam_file_stat(file->place, &now, NULL) && now.device == file->info.device &&
        now.inode == file->info.inode && tam_data_file_changed(file, &now))
        return stale(file, error);
    return 0;
}

static int open_reader(struct fragment *fragment, size_t index, tamis_error *error)
{
    struct source *source = fragment->source;
    struct tam_input input = source->first->messages.input;

    if (index) {
        TAM_TRY(open_listed(&source->data.files[index], &input, error));
    } else if (input.mapping) {
        if (input.mapping->is_live)
            TAM_TRY(check_mapped(&source->data.files[0], error));
        tam_retain(&input.mapping->ref);
    } else {
        fragment->reader = source->first;
        return 0;
    }
    TAM_TRY(name_failure(tam_ipc_reader_open(&source->context, input, &fragment->reader, error),
                         fragment->path, error));

    tamis_error difference;

    if (index &&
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

static int open_fragment(void *state, int64_t index, void **out, tamis_error *error)
{
    struct source *source = state;
    struct fragment *fragment = malloc(sizeof *fragment);

    if (!fragment)
        return tam_out_of_memory(error);
    *fragment = (struct fragment){.source = source, .path = source->data.files[index].path};

    const int status = open_reader(fragment, (size_t)index, error);

    if (status)
        close_fragment(fragment);
    else
        *out = fragment;
    return status;
}

static int next_chunk(void *state, void **out, int64_t *rows, tamis_error *error)
{
    struct fragment *fragment = state;
    struct tam_ipc_batch *batch;
    struct chunk *chunk;

    *out = NULL;
    TAM_TRY(
        name_failure(tam_ipc_reader_next(fragment->reader, &batch, error), fragment->path, error));
    if (!batch)
        return 0;
    if (!(chunk = malloc(sizeof *chunk))) {
        tam_ipc_batch_release(batch);
        return tam_out_of_memory(error);
    }
    *chunk = (struct chunk){fragment, batch, fragment->n_batches++};
    *out = chunk;
    *rows = (int64_t)tam_ipc_batch_rows(batch);
    return 0;
}

static int read_column(void *state, const tamis_read_request *request, struct ArrowArray *out,
                       tamis_error *error)
{
    const struct chunk *chunk = state;
    const struct tam_field *column =
        &chunk->fragment->reader->schema.root->children[request->column];
    const struct tam_rows rows = {(size_t)request->start, (size_t)request->rows, request->selection,
                                  (size_t)(request->selection ? request->selected : request->rows)};
    const int status =
        tam_ipc_batch_select(chunk->batch, column->id - 1, rows, request->wanted, out, error);

    if (status)
        tam_error_prefix(error, "%s: %sbatch %zu, column \"%s\"", chunk->fragment->path,
                         status == EINVAL ? "corrupt Arrow data: " : "", chunk->index,
                         column->name);
    return status == EINVAL ? ipc_damaged(error) : status;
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
        status = name_failure(tam_ipc_reader_open(context, input, &source->first, error),
                              input.name, error);
    if (status) {
        close_source(source);
        return status;
    }

    const tamis_source_callbacks callbacks = {
        .size = sizeof callbacks,
        .describe = describe,
        .open_fragment = open_fragment,
        .next_chunk = next_chunk,
        .read = read_column,
        .close_chunk = close_chunk,
        .close_fragment = close_fragment,
        .close_source = close_source,
        .one_pass = !source->first->messages.input.mapping,
    };

    TAM_TRY(tamis_source_new(&source->first->schema.arrow, (int64_t)source->data.count, &callbacks,
                             source, out, error));
    memset((*out)->identity, 0, sizeof(*out)->identity);
    return 0;
}

int tam_ipc_open_folder(const char *path, struct tam_pinned_files pinned,
                        const tamis_open_options *options, tamis_source **out, tamis_error *error)
{
    struct source *source = calloc(1, sizeof *source);
    struct tam_input input;
    int status;

    if (!source)
        return tam_out_of_memory(error);
    if ((status = pinned.count
                      ? tam_data_files_recall(&source->arena, path, pinned, &source->data, error)
                      : tam_data_files_find(&source->arena, path, &source->data, error)) ||
        (status = open_listed(&source->data.files[0], &input, error))) {
        close_source(source);
        return status;
    }
    return publish(source, input, options, out, error);
}

static bool list_lone_file(struct source *source, struct tam_input *input)
{
    struct tam_data_file *file = tam_arena_alloc(&source->arena, 1, sizeof *file);
    const char *path = tam_arena_copy(&source->arena, input->name, strlen(input->name));

    if (!file || !path)
        return false;
    *file = tam_data_file_of(path, input);
    if (!(file->place = tam_path_anchor(&source->arena, path)))
        return false;
    source->data = (struct tam_data_files){file, 1};
    input->name = path;
    return true;
}

int tam_ipc_open_input(struct tam_input input, const tamis_open_options *options,
                       tamis_source **out, tamis_error *error)
{
    struct source *source = calloc(1, sizeof *source);

    if (source && list_lone_file(source, &input))
        return publish(source, input, options, out, error);
    if (source)
        close_source(source);
    tam_input_close(&input);
    return tam_out_of_memory(error);
}
