#include "formats/ipc/batch.h"

#include <inttypes.h>
#include <stdlib.h>

#include "arrow/validate.h"
#include "base/utf8.h"
#include "formats/ipc/dictionary.h"

static void destroy(struct tam_ref *ref)
{
    struct tam_ipc_batch *batch = (struct tam_ipc_batch *)ref;

    for (size_t i = 0; i < batch->n_nodes; i++) {
        tam_ipc_dictionary_release(batch->nodes[i].dictionary);
        pthread_mutex_destroy(&batch->nodes[i].loading);
    }
    for (size_t i = 0; i < batch->n_buffers; i++)
        tam_release(batch->buffers[i].loaded.owner);
    tam_release(batch->body.owner);
    tam_file_close(batch->file);
    free(batch);
}

void tam_ipc_batch_release(struct tam_ipc_batch *batch)
{
    tam_release(&batch->ref);
}

/* Arrow 0.17 named the codec in the message's metadata. */
static enum tam_codec early_codec(const struct tam_ipc_message *message)
{
    const struct tam_fb_vector pairs = tam_fb_tables(message->root, MESSAGE_METADATA);

    for (size_t i = 0; message->version == IPC_V4 && i < pairs.count; i++) {
        const struct tam_fb_table pair = tam_fb_item(message->root.fb, pairs, i);
        const struct tam_bytes key = tam_fb_string(pair, PAIR_KEY);
        const struct tam_bytes name = tam_fb_string(pair, PAIR_VALUE);

        if (tam_equal_ignoring_case((const char *)key.data, key.size,
                                    "arrow:experimental_compression"))
            return tam_equal_ignoring_case((const char *)name.data, name.size, "zstd")
                       ? TAM_CODEC_ZSTD
                       : TAM_CODEC_LZ4_FRAME;
    }
    return TAM_CODEC_NONE;
}

static int find_codec(const struct tam_ipc_message *message, struct tam_fb_table table,
                      enum tam_codec *out, tamis_error *error)
{
    const struct tam_fb_table compression = tam_fb_table(table, BATCH_COMPRESSION);
    const int64_t codec = tam_fb_int(compression, COMPRESSION_CODEC, 1, IPC_LZ4_FRAME);

    if ((codec != IPC_LZ4_FRAME && codec != IPC_ZSTD) ||
        tam_fb_int(compression, COMPRESSION_METHOD, 1, 0))
        return TAM_FAIL(error, ENOTSUP, "the compression is neither LZ4 nor zstd of each buffer");
    *out = !compression.at     ? early_codec(message)
           : codec == IPC_ZSTD ? TAM_CODEC_ZSTD
                               : TAM_CODEC_LZ4_FRAME;
    return 0;
}

static int locate_buffers(struct tam_ipc_batch *batch, struct tam_fb_vector buffers,
                          struct tam_extent body, tamis_error *error)
{
    for (size_t i = 0; i < buffers.count; i++) {
        struct ipc_buffer buffer;

        memcpy(&buffer, buffers.items + i * sizeof buffer, sizeof buffer);
        if (buffer.size && ((size_t)buffer.offset > body.size ||
                            (size_t)buffer.size > body.size - (size_t)buffer.offset))
            return IPC_CORRUPT(error, "buffer %zu lies outside the body of its message", i);
        /* No writer may put it there, so the offset is damaged and the values would be shifted. */
        if (buffer.size && buffer.offset % IPC_LEAST_ALIGNMENT)
            return IPC_CORRUPT(error, "buffer %zu is not aligned within its message", i);
        batch->buffers[i].start = buffer.size ? (uint64_t)buffer.offset : 0;
        batch->sizes[i] = buffer.size;
    }
    return 0;
}

static int describe_nodes(struct tam_ipc_batch *batch, struct tam_fb_vector nodes,
                          struct tam_fb_vector variadic, int64_t version, tamis_error *error)
{
    size_t buffer = 0, view = 0;

    for (size_t i = 0; i < batch->n_nodes; i++) {
        const struct tam_field *field = batch->layout[i].field;
        struct tam_ipc_array *node = &batch->nodes[i];

        memcpy(&node->stated, nodes.items + i * sizeof node->stated, sizeof node->stated);
        if ((uint64_t)node->stated.length > TAM_MAX_ROWS ||
            node->stated.null_count < IPC_NOT_COUNTED ||
            node->stated.null_count > node->stated.length)
            return IPC_CORRUPT(error, "\"%s\" has %" PRId64 " nulls in %" PRId64 " rows",
                               field->name, node->stated.null_count, node->stated.length);
        /* In version 4 every type but null has a validity bitmap. */
        if (version == IPC_V4 && field->type != TAM_TYPE_NULL && !tam_field_has_validity(field)) {
            if (node->stated.null_count)
                return TAM_FAIL(error, ENOTSUP,
                                "\"%s\" has nulls of its own, which its type lost in Arrow 1.0",
                                field->name);
            buffer++;
        }
        node->first_buffer = buffer;
        node->n_buffers = tam_field_buffers(field);
        if (field->layout == TAM_LAYOUT_VIEW) {
            const size_t count =
                view < variadic.count ? tam_load_uint(variadic.items, view++, 8) : SIZE_MAX;

            node->n_buffers = 2 + TAM_MIN(count, batch->n_buffers);
        }
        buffer += node->n_buffers;
    }
    if (buffer != batch->n_buffers)
        return IPC_CORRUPT(error, "a batch's %zu buffers do not fit its schema", batch->n_buffers);
    for (size_t i = 0; i < batch->n_nodes; i = batch->layout[i].end)
        if ((size_t)batch->nodes[i].stated.length != batch->rows)
            return IPC_CORRUPT(error, "\"%s\" has %" PRId64 " rows in a batch of %zu",
                               batch->layout[i].field->name, batch->nodes[i].stated.length,
                               batch->rows);
    return 0;
}

/* One allocation holds the batch and its arrays. */
static struct tam_ipc_batch *allocate(size_t n_nodes, size_t n_buffers)
{
    const size_t a_buffer = sizeof(struct tam_ipc_buffer) + sizeof(int64_t);
    struct tam_ipc_batch *batch =
        calloc(1, sizeof *batch + n_nodes * sizeof *batch->nodes + n_buffers * a_buffer);

    if (!batch)
        return NULL;
    tam_ref_init(&batch->ref, destroy);
    batch->n_nodes = n_nodes;
    batch->n_buffers = n_buffers;
    batch->buffers = (void *)(batch->nodes + n_nodes);
    batch->sizes = (void *)(batch->buffers + n_buffers);
    for (size_t i = 0; i < n_nodes; i++)
        batch->nodes[i].loading = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    return batch;
}

int tam_ipc_batch_new(const struct tam_ipc_context *context, const struct tam_ipc_layout *layout,
                      const struct tam_ipc_message *message, struct tam_fb_table table,
                      struct tam_ipc_batch **out, tamis_error *error)
{
    const struct tam_fb_vector nodes = tam_fb_vector(table, BATCH_NODES, sizeof(struct ipc_node));
    const struct tam_fb_vector buffers =
        tam_fb_vector(table, BATCH_BUFFERS, sizeof(struct ipc_buffer));
    const struct tam_fb_vector variadic = tam_fb_vector(table, BATCH_VARIADIC_COUNTS, 8);
    const size_t rows = (size_t)tam_fb_int(table, BATCH_LENGTH, 8, 0);
    enum tam_codec codec;

    TAM_TRY(find_codec(message, table, &codec, error));
    if (table.fb->broken || rows > TAM_MAX_ROWS)
        return IPC_CORRUPT(error, "the description of a batch cannot be read");
    if (nodes.count != layout->n_nodes)
        return IPC_CORRUPT(error, "a batch has %zu fields, and its schema %zu", nodes.count,
                           layout->n_nodes);

    struct tam_ipc_batch *batch = allocate(nodes.count, buffers.count);
    int status;

    if (!batch)
        return tam_out_of_memory(error);
    batch->context = context;
    batch->layout = layout->nodes;
    batch->codec = codec;
    batch->rows = rows;
    batch->file = message->file;
    batch->body_start = message->body_extent.start;
    batch->body = message->body;
    batch->shares_read = message->shares_read;
    tam_retain(batch->file ? &batch->file->ref : batch->body.owner);
    if ((status = locate_buffers(batch, buffers, message->body_extent, error)) ||
        (status = describe_nodes(batch, nodes, variadic, message->version, error)))
        tam_ipc_batch_release(batch);
    else
        *out = batch;
    return status;
}

void tam_ipc_batch_bind(struct tam_ipc_batch *batch, struct tam_ipc_dictionary *const *dictionaries)
{
    for (size_t i = 0; i < batch->n_nodes; i++) {
        struct tam_ipc_array *node = &batch->nodes[i];

        if (batch->layout[i].field->dictionary) {
            node->dictionary = dictionaries[batch->layout[i].dictionary];
            node->dictionary_length = tam_ipc_dictionary_length(node->dictionary);
            tam_ipc_dictionary_retain(node->dictionary);
        }
    }
}

bool tam_ipc_batch_bound_alike(const struct tam_ipc_batch *a, const struct tam_ipc_batch *b)
{
    for (size_t i = 0; i < a->n_nodes; i++)
        if (a->nodes[i].dictionary != b->nodes[i].dictionary)
            return false;
    return true;
}

/* A buffer as it is stored, which may be compressed. */
static int read_stored(const struct tam_ipc_batch *batch, size_t buffer, struct tam_slice *out,
                       tamis_error *error)
{
    const struct tam_extent range = {batch->buffers[buffer].start, (uint64_t)batch->sizes[buffer]};

    if (batch->file)
        return tam_file_read(batch->file, batch->context->pool,
                             (struct tam_extent){batch->body_start + range.start, range.size}, out,
                             error);
    tam_retain(batch->body.owner);
    *out =
        (struct tam_slice){{batch->body.bytes.data + range.start, range.size}, batch->body.owner};
    return 0;
}

static void replace(struct tam_slice *slice, struct tam_buffer *buffer, size_t size)
{
    tam_release(slice->owner);
    *slice = (struct tam_slice){{buffer->data, size}, &buffer->ref};
}

/* A buffer starts with its size once decompressed, or says that it was left as it is. */
static int decompress(const struct tam_ipc_batch *batch, struct tam_slice *slice,
                      tamis_error *error)
{
    const struct tam_ipc_context *context = batch->context;
    struct tam_bytes *bytes = &slice->bytes;
    struct tam_buffer *buffer;
    int64_t size;

    if (bytes->size < sizeof size)
        return TAM_FAIL(error, EINVAL, "a compressed buffer lacks its size");
    memcpy(&size, bytes->data, sizeof size);
    *bytes = (struct tam_bytes){bytes->data + sizeof size, size ? bytes->size - sizeof size : 0};
    if (!size || size == IPC_NOT_COMPRESSED)
        return 0;
    TAM_TRY(tam_decompress(batch->codec, *bytes, (size_t)size, context->max_buffer_size,
                           context->pool, &buffer, error));
    replace(slice, buffer, (size_t)size);
    return 0;
}

static int move_to_copy(struct tam_pool *pool, struct tam_slice *slice, tamis_error *error)
{
    struct tam_buffer *buffer;

    TAM_TRY(tam_buffer_new(pool, slice->bytes.size, &buffer, error));
    memcpy(buffer->data, slice->bytes.data, slice->bytes.size);
    replace(slice, buffer, slice->bytes.size);
    return 0;
}

int tam_ipc_align(struct tam_pool *pool, struct tam_slice *slice, size_t start, tamis_error *error)
{
    if (((uintptr_t)slice->bytes.data - start) % IPC_LEAST_ALIGNMENT == 0)
        return 0;
    return move_to_copy(pool, slice, error);
}

/* A buffer of a small batch is copied, or a result would keep other columns and batches alive. */
static int detach(const struct tam_ipc_batch *batch, struct tam_slice *slice, tamis_error *error)
{
    if (batch->shares_read && slice->owner == batch->body.owner)
        return move_to_copy(batch->context->pool, slice, error);
    return tam_ipc_align(batch->context->pool, slice, 0, error);
}

/* With the node's lock held. Leaves the buffer as it was on failure. */
static int load_buffer(struct tam_ipc_batch *batch, size_t buffer, tamis_error *error)
{
    struct tam_slice slice = {0};
    int status;

    if (!batch->sizes[buffer])
        return 0;
    if ((status = read_stored(batch, buffer, &slice, error)) ||
        (batch->codec && (status = decompress(batch, &slice, error))) ||
        (status = detach(batch, &slice, error))) {
        tam_release(slice.owner);
        return status;
    }
    batch->buffers[buffer].loaded = slice;
    /* Other threads may be looking at the size of a buffer that is not compressed. */
    if (batch->codec)
        batch->sizes[buffer] = (int64_t)slice.bytes.size;
    return 0;
}

int tam_ipc_batch_load(struct tam_ipc_batch *batch, size_t index, size_t first, tamis_error *error)
{
    struct tam_ipc_array *node = &batch->nodes[index];
    const bool skips_validity =
        tam_field_has_validity(batch->layout[index].field) && !node->stated.null_count;
    int status = 0;

    if (!node->stated.length ||
        atomic_load_explicit(&node->n_loaded, memory_order_acquire) + first >= node->n_buffers)
        return 0;
    pthread_mutex_lock(&node->loading);
    for (size_t i = node->n_buffers - node->n_loaded; !status && i-- > first;) {
        if (i || !skips_validity)
            status = load_buffer(batch, node->first_buffer + i, error);
        node->n_loaded += !status;
    }
    pthread_mutex_unlock(&node->loading);
    return status;
}
