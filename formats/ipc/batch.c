#include "formats/ipc/batch.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "column/utf8.h"
#include "formats/decompress.h"
#include "formats/ipc/dictionary.h"

/* The null count of the C Data Interface, which nanoarrow writes as it finds it. */
enum { NOT_COUNTED = -1 };

struct node {
    struct ipc_node stated;
    size_t first_buffer, n_buffers;
    struct tam_ipc_dictionary *dictionary;
    size_t dictionary_length;
    pthread_mutex_t loading;
    atomic_size_t n_loaded;
    atomic_size_t n_valid; /* the rows from the first on that have been validated */
};

struct tam_ipc_batch {
    struct tam_ref ref;
    const struct tam_ipc_context *context;
    const struct tam_ipc_node *layout;
    struct tam_ref *body_owner;
    enum tam_codec codec;
    size_t rows, n_nodes, n_buffers;
    /* For each buffer: as it is stored until it is loaded, and then as it is used. */
    const void **data;
    int64_t *sizes;
    struct tam_buffer **copies;
    struct node nodes[];
};

/* Stands for every empty buffer, and so also for the one offset of an array without rows. */
static const _Alignas(64) uint8_t zeros[64];

static void destroy(struct tam_ref *ref)
{
    struct tam_ipc_batch *batch = (struct tam_ipc_batch *)ref;

    for (size_t i = 0; i < batch->n_nodes; i++) {
        tam_ipc_dictionary_release(batch->nodes[i].dictionary);
        pthread_mutex_destroy(&batch->nodes[i].loading);
    }
    for (size_t i = 0; i < batch->n_buffers; i++)
        if (batch->copies[i])
            tam_release(&batch->copies[i]->ref);
    tam_release(batch->body_owner);
    free(batch);
}

void tam_ipc_batch_release(struct tam_ipc_batch *batch)
{
    tam_release(&batch->ref);
}

size_t tam_ipc_batch_rows(const struct tam_ipc_batch *batch)
{
    return batch->rows;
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
                          struct tam_bytes body, tamis_error *error)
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
        batch->data[i] = buffer.size ? body.data + buffer.offset : zeros;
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
        struct node *node = &batch->nodes[i];

        memcpy(&node->stated, nodes.items + i * sizeof node->stated, sizeof node->stated);
        if ((uint64_t)node->stated.length > TAM_MAX_ROWS || node->stated.null_count < NOT_COUNTED ||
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
    const size_t a_buffer = sizeof(void *) + sizeof(int64_t) + sizeof(struct tam_buffer *);
    struct tam_ipc_batch *batch =
        calloc(1, sizeof *batch + n_nodes * sizeof(struct node) + n_buffers * a_buffer);

    if (!batch)
        return NULL;
    tam_ref_init(&batch->ref, destroy);
    batch->n_nodes = n_nodes;
    batch->n_buffers = n_buffers;
    batch->data = (void *)(batch->nodes + n_nodes);
    batch->sizes = (void *)(batch->data + n_buffers);
    batch->copies = (void *)(batch->sizes + n_buffers);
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
    tam_retain(batch->body_owner = message->body_owner);
    if ((status = locate_buffers(batch, buffers, message->body, error)) ||
        (status = describe_nodes(batch, nodes, variadic, message->version, error)))
        tam_ipc_batch_release(batch);
    else
        *out = batch;
    return status;
}

void tam_ipc_batch_bind(struct tam_ipc_batch *batch, struct tam_ipc_dictionary *const *dictionaries)
{
    for (size_t i = 0; i < batch->n_nodes; i++) {
        struct node *node = &batch->nodes[i];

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

/* Leaves the buffer as it was on failure. */
static int load_buffer(struct tam_ipc_batch *batch, size_t index, tamis_error *error)
{
    const struct tam_ipc_context *context = batch->context;
    struct tam_bytes bytes = {batch->data[index], (size_t)batch->sizes[index]};
    struct tam_buffer **copy = &batch->copies[index];
    int64_t size = IPC_NOT_COMPRESSED;

    if (batch->codec && bytes.size) {
        if (bytes.size < sizeof size)
            return TAM_FAIL(error, EINVAL, "a compressed buffer lacks its size");
        memcpy(&size, bytes.data, sizeof size);
        bytes = (struct tam_bytes){bytes.data + sizeof size, size ? bytes.size - sizeof size : 0};
    }
    if (size && size != IPC_NOT_COMPRESSED) {
        TAM_TRY(tam_decompress(batch->codec, bytes, (size_t)size, context->max_buffer_size,
                               context->pool, copy, error));
        bytes.size = (size_t)size;
    } else if ((uintptr_t)bytes.data % IPC_LEAST_ALIGNMENT) {
        /* Kernels would not mind, but those who are handed the arrays may. */
        TAM_TRY(tam_buffer_new(context->pool, bytes.size, copy, error));
        memcpy((*copy)->data, bytes.data, bytes.size);
    }
    batch->data[index] = !bytes.size ? zeros : *copy ? (*copy)->data : bytes.data;
    batch->sizes[index] = (int64_t)bytes.size;
    return 0;
}

/* Counts the nulls if the writer did not, and drops a bitmap that has none. One that is too short
 * gets some, so that validation sees it. */
static void settle_validity(struct tam_ipc_batch *batch, struct node *node)
{
    const void **bitmap = &batch->data[node->first_buffer];
    const size_t length = (size_t)node->stated.length;
    const size_t bits = TAM_MIN(length, 8 * (size_t)batch->sizes[node->first_buffer]);

    if (node->stated.null_count == NOT_COUNTED)
        node->stated.null_count =
            bits ? (int64_t)(length - batch->context->kernels.count(*bitmap, 0, bits)) : 0;
    if (!node->stated.null_count)
        *bitmap = NULL;
}

static int load_node(struct tam_ipc_batch *batch, size_t index, tamis_error *error)
{
    struct node *node = &batch->nodes[index];
    int status = 0;

    if (atomic_load_explicit(&node->n_loaded, memory_order_acquire) == node->n_buffers)
        return 0;
    pthread_mutex_lock(&node->loading);
    for (size_t i = node->n_loaded; !status && i < node->n_buffers; i++) {
        const size_t buffer = node->first_buffer + i;
        const bool is_validity = i == 0 && tam_field_has_validity(batch->layout[index].field);

        if (!node->stated.length) {
            batch->data[buffer] = zeros;
            batch->sizes[buffer] = 0;
        } else if (!is_validity || node->stated.null_count) {
            status = load_buffer(batch, buffer, error);
        }
        if (is_validity && !status)
            settle_validity(batch, node);
        node->n_loaded += !status;
    }
    pthread_mutex_unlock(&node->loading);
    return status;
}

struct read {
    struct tam_ipc_batch *batch;
    const uint8_t *wanted;
    size_t column; /* the node of the first flag */
    tamis_error *error;
};

static struct tam_untrusted untrusted(const struct tam_ipc_batch *batch, size_t index,
                                      const struct ArrowArray *array)
{
    return (struct tam_untrusted){batch->layout[index].field, array,
                                  batch->sizes + batch->nodes[index].first_buffer};
}

/* The format rules out nulls among a map's entries and keys, which may not have been wanted. */
static int check_map(const struct ArrowArray *entries, tamis_error *error)
{
    if (entries->release && (entries->null_count || entries->children[0]->null_count))
        return TAM_FAIL(error, EINVAL, "a map has a null key");
    return 0;
}

/* Makes whole arrays of a node and of those wanted below it; the others get only a length. */
static int assemble(const struct read *read, size_t index, struct ArrowArray *out)
{
    struct tam_ipc_batch *batch = read->batch;
    const struct tam_field *field = batch->layout[index].field;
    const struct node *node = &batch->nodes[index];
    const bool is_view = field->layout == TAM_LAYOUT_VIEW;

    TAM_TRY(load_node(batch, index, read->error));
    TAM_TRY(tam_array_new(field, (size_t)node->stated.length, is_view ? node->n_buffers - 2 : 0,
                          out, read->error));
    tam_array_keep(out, &batch->ref);
    for (size_t i = 0; i < node->n_buffers; i++)
        out->buffers[i] = batch->data[node->first_buffer + i];
    if (is_view)
        out->buffers[node->n_buffers] = batch->sizes + node->first_buffer + 2;
    if (tam_field_has_validity(field))
        out->null_count = node->stated.null_count;
    if (field->dictionary)
        TAM_TRY(tam_ipc_dictionary_read(node->dictionary, node->dictionary_length, out->dictionary,
                                        read->error));
    for (size_t i = 0, child = index + 1; i < field->n_children;
         i++, child = batch->layout[child].end) {
        const bool is_run_ends = field->layout == TAM_LAYOUT_RUN_END && i == 0;

        out->children[i]->length = batch->nodes[child].stated.length;
        if (!read->wanted || read->wanted[child - read->column] || is_run_ends)
            TAM_TRY(assemble(read, child, out->children[i]));
    }
    if (field->type == TAM_TYPE_MAP)
        TAM_TRY(check_map(out->children[0], read->error));

    const struct tam_untrusted checked = untrusted(batch, index, out);

    return tam_validate_sizes(&checked, read->error);
}

/* Validates some rows, but for those that an earlier read has. */
static int validate_node(const struct read *read, size_t index, struct ArrowArray *array,
                         struct tam_span rows)
{
    const struct tam_untrusted checked = untrusted(read->batch, index, array);
    atomic_size_t *n_valid = &read->batch->nodes[index].n_valid;
    const size_t known = atomic_load_explicit(n_valid, memory_order_relaxed);
    const size_t start = TAM_MAX(rows.start, known), end = rows.start + rows.length;
    const size_t length = (size_t)array->length;

    if (start < end || !known)
        TAM_TRY(tam_validate_rows(&read->batch->context->kernels, &checked,
                                  (struct tam_span){start, end - start}, read->error));
    /* Only a validation of all the rows has checked the null count. */
    if (array->null_count && (start || end < length))
        array->null_count = -1;
    /* Run ends are validated all at once. Of two threads either may win: both tell the truth. */
    if (checked.field->layout == TAM_LAYOUT_RUN_END)
        atomic_store_explicit(n_valid, length, memory_order_relaxed);
    else if (rows.start <= known && known < end)
        atomic_store_explicit(n_valid, end, memory_order_relaxed);
    return 0;
}

/* Cuts a node down to some rows, and validates all that can then be reached from it. Whoever is
 * handed a list may look at its whole child, so a child is valid from its first row on. */
static int narrow(const struct read *read, size_t index, struct ArrowArray *array,
                  struct tam_span rows)
{
    const struct tam_ipc_node *layout = read->batch->layout;
    const struct tam_field *field = layout[index].field;

    TAM_TRY(validate_node(read, index, array, rows));
    for (size_t i = 0, child = index + 1; i < field->n_children; i++, child = layout[child].end) {
        struct ArrowArray *below = array->children[i];

        if (!below->release)
            continue;

        struct tam_span used = {0, (size_t)below->length};

        if (field->layout != TAM_LAYOUT_RUN_END) {
            const struct tam_span items = tam_child_rows(field, array, i, rows);

            used.length = rows.length ? items.start + items.length : 0;
        }
        TAM_TRY(narrow(read, child, below, used));
    }
    array->offset = rows.length ? (int64_t)rows.start : 0;
    array->length = (int64_t)rows.length;
    if (field->layout == TAM_LAYOUT_NULL || !rows.length)
        array->null_count = array->length;
    /* No row has vouched for the one offset that even an empty array has. */
    if (!rows.length && (field->layout == TAM_LAYOUT_BYTES || field->layout == TAM_LAYOUT_LIST))
        array->buffers[1] = zeros;
    return 0;
}

int tam_ipc_batch_read(struct tam_ipc_batch *batch, size_t node, struct tam_span rows,
                       const uint8_t *wanted, struct ArrowArray *out, tamis_error *error)
{
    const struct read read = {batch, wanted, node, error};
    int status;

    out->release = NULL;
    if ((status = assemble(&read, node, out)) || (status = narrow(&read, node, out, rows)))
        tam_array_release(out);
    return status;
}

/* Selecting views does not follow them, so it can come before their validation. */
static int select_views(struct tam_ipc_batch *batch, size_t node, struct tam_rows rows,
                        struct ArrowArray *out)
{
    const struct tam_ipc_context *context = batch->context;
    const struct tam_selector selector = {&context->kernels, context->pool, &batch->ref, NULL};
    const struct tam_untrusted selected = untrusted(batch, node, out);
    struct ArrowArray all = {0};
    int status;

    out->release = NULL;
    if ((status = assemble(&(struct read){.batch = batch}, node, &all)) ||
        (status = tam_select(&selector, selected.field, &all, rows, out)) ||
        (status = tam_validate_rows(&context->kernels, &selected, (struct tam_span){0, rows.count},
                                    NULL)))
        tam_array_release(out);
    tam_array_release(&all);
    return status;
}

int tam_ipc_batch_select(struct tam_ipc_batch *batch, size_t node, struct tam_rows rows,
                         const uint8_t *wanted, struct ArrowArray *out, tamis_error *error)
{
    /* After a failure, reading all the rows finds the place of the fault. */
    if (batch->layout[node].field->layout == TAM_LAYOUT_VIEW && rows.count &&
        rows.count < rows.length && !select_views(batch, node, rows, out))
        return 0;
    return tam_ipc_batch_read(batch, node, (struct tam_span){rows.start, rows.length}, wanted, out,
                              error);
}
