#include "formats/ipc/source.h"

#include <stdlib.h>

#include "formats/ipc/column.h"
#include "formats/ipc/reader.h"

struct source {
    struct tam_ipc_context context;
    struct tam_listing *listing;
    const struct tam_data_file *listed; /* without a storage if `first` keeps the input open */
    /* The reader that gave the schema. From a pipe it also yields the batches. */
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
    size_t number;   /* in its file */
    bool was_hinted; /* its compressed buffers were */
};

static int blame(int status, const char *path, tamis_error *error)
{
    tam_blame(status, path, error);
    /* Not every EINVAL is damage: the file may be of another format. */
    return status == EINVAL ? status : tam_file_status(status, error);
}

static int describe(void *state, int64_t position, tamis_fragment_info *info, tamis_error *error)
{
    (void)position;
    (void)error;
    tam_data_file_describe(((const struct source *)state)->listed, info);
    return 0;
}

static int open_reader(struct fragment *fragment, const struct tam_data_file *listed,
                       tamis_error *error)
{
    struct source *source = fragment->source;
    struct tam_file *file = source->first->messages.input.file;

    if (file) {
        if (listed->storage)
            TAM_TRY(tam_data_file_check(listed, error));
        tam_retain(&file->ref);
    } else if (listed->storage) {
        TAM_TRY(tam_data_file_open(listed, &file, error));
    } else {
        fragment->reader = source->first;
        return 0;
    }
    return blame(
        tam_ipc_reader_open(&source->context, tam_input_of(file), &fragment->reader, error),
        fragment->path, error);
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
    struct source *source = state;
    struct fragment *fragment = malloc(sizeof *fragment);

    if (!fragment)
        return tam_out_of_memory(error);
    *fragment = (struct fragment){.source = source, .path = source->listed->path};

    const int status = open_reader(fragment, out->info.context, error);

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
    *chunk = (struct chunk){.fragment = fragment, .batch = batch, .number = fragment->n_batches++};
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

/* Hints at the rows [start, end) of the batch, in each buffer of a node. */
static bool hint_node(const struct tam_ipc_batch *batch, const struct tam_ipc_array *node,
                      uint64_t start, uint64_t end)
{
    bool is_fetching = false;

    for (size_t i = node->first_buffer; i < node->first_buffer + node->n_buffers; i++) {
        const struct tam_extent buffer = {batch->body_start + batch->buffers[i].start,
                                          (uint64_t)batch->sizes[i]};

        is_fetching |= tam_file_hint_rows(batch->file, buffer, batch->rows, start, end);
    }
    return is_fetching;
}

/* A compressed buffer is read whole, so it is hinted whole, unless a read has begun. That replaces
 * its stored size, under the node's lock. */
static enum tam_prefetch_outcome hint_compressed(struct tam_ipc_batch *batch, const uint8_t *wanted)
{
    enum tam_prefetch_outcome outcome = TAM_PREFETCH_COVERED;

    for (size_t i = 0; i < batch->n_nodes; i++) {
        struct tam_ipc_array *node = &batch->nodes[i];

        if (!wanted[batch->layout[i].field->id] || pthread_mutex_trylock(&node->loading))
            continue;
        if (!node->n_loaded && hint_node(batch, node, 0, batch->rows))
            outcome = TAM_PREFETCH_STARTED;
        else if (!node->n_loaded && outcome == TAM_PREFETCH_COVERED)
            outcome = TAM_PREFETCH_AT_HAND;
        pthread_mutex_unlock(&node->loading);
    }
    return outcome;
}

static enum tam_prefetch_outcome prefetch(const struct tam_chunk *from, int64_t start, size_t rows,
                                          const uint8_t *wanted)
{
    struct chunk *chunk = from->state;
    struct tam_ipc_batch *batch = chunk->batch;
    bool is_fetching = false;

    if (chunk->was_hinted)
        return TAM_PREFETCH_COVERED;
    if (batch->file && batch->codec) {
        chunk->was_hinted = true;
        return hint_compressed(batch, wanted);
    }
    for (size_t i = 0; batch->file && i < batch->n_nodes; i++)
        if (wanted[batch->layout[i].field->id])
            is_fetching |=
                hint_node(batch, &batch->nodes[i], (uint64_t)start, (uint64_t)start + rows);
    return is_fetching ? TAM_PREFETCH_STARTED : TAM_PREFETCH_AT_HAND;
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
    tam_listing_release(source->listing);
    free(source);
}

/* Takes the input, even on failure. */
static int publish(struct tam_listing *listing, const struct tam_data_file *listed,
                   struct tam_input input, tamis_source **out, tamis_error *error)
{
    struct source *source = calloc(1, sizeof *source);

    if (!source) {
        tam_input_close(&input);
        return tam_out_of_memory(error);
    }

    struct tam_ipc_context *context = &source->context;
    int status;

    tam_retain(&listing->ref);
    source->listing = listing;
    source->listed = listed;
    context->pool = listing->pool;
    context->max_buffer_size = (size_t)listing->options.max_buffer_size;
    if ((status = tam_kernels_init(&context->kernels, TAMIS_ISA_BEST, error)))
        tam_input_close(&input);
    else
        status =
            blame(tam_ipc_reader_open(context, input, &source->first, error), listed->path, error);
    if (status) {
        close_source(source);
        return status;
    }

    const struct tam_source_reader reader = {
        .format = &tam_ipc_format,
        .copies = true,
        .rows_may_change = true,
        .is_remote = listing->options.storage,
        .describe = describe,
        .open_fragment = open_fragment,
        .next_chunk = next_chunk,
        .read = read_column,
        .prefetch = prefetch,
        .close_chunk = close_chunk,
        .close_fragment = close_fragment,
        .close_source = close_source,
        .one_pass = !source->first->messages.input.file,
    };

    const struct tam_file *file = source->first->messages.input.file;

    /* A mapping does not keep the file open, and keeping it spares later runs their page faults. A
     * process may have too few mappings for every file of a folder. */
    if (listed->storage &&
        !(listing->options.memory_map && listed == listing->files && file && file->memory))
        tam_ipc_messages_close(&source->first->messages);
    TAM_TRY(tam_source_new(&source->first->schema.arrow, 1, &reader, source, out, error));
    /* The reader has the schema twice more. */
    (*out)->state_bytes = sizeof *source + 2 * (*out)->arena.total;
    return 0;
}

int tam_ipc_open_input(struct tam_input input, const char *name, const tamis_open_options *options,
                       tamis_source **out, tamis_error *error)
{
    struct tam_listing *listing = NULL;
    int status;

    if ((status = tam_listing_new(NULL, options, &listing, error)) ||
        (status = tam_listing_of_one(listing, name, input.file, error)))
        tam_input_close(&input);
    else
        status = publish(listing, listing->files, input, out, error);
    tam_listing_release(listing);
    return status;
}

/* A file that ends within its first bytes counts too, so that it is reported as cut short. */
static int is_file(struct tam_file *file, bool *out, tamis_error *error)
{
    uint8_t head[IPC_HEAD_SIZE];
    const size_t size = TAM_MIN(file->size, sizeof head);

    TAM_TRY(tam_file_copy(file, &(struct tam_transfer){{0, size}, head}, 1, error));
    *out =
        size &&
        (!memcmp(head, IPC_MAGIC, TAM_MIN(size, IPC_MAGIC_SIZE)) ||
         (size < sizeof head ? head[0] == (uint8_t)IPC_CONTINUATION : tam_ipc_starts_stream(head)));
    return 0;
}

static int open_file(struct tam_listing *listing, const struct tam_data_file *listed,
                     struct tam_file *file, tamis_source **out, tamis_error *error)
{
    tam_retain(&file->ref);
    return publish(listing, listed, tam_input_of(file), out, error);
}

const struct tam_format tam_ipc_format = {
    .name = "Arrow IPC",
    .is_file = is_file,
    .open_file = open_file,
};
