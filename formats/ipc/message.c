#include "formats/ipc/message.h"

#include <inttypes.h>

#include "formats/sniff.h"
#include "kernels/bits.h"

/* What a size that came through a pipe may allocate before its bytes have come too. */
#define TRUSTED_SIZE ((size_t)16 << 20)

static int truncated(size_t size, tamis_error *error)
{
    tam_error_set(
        error, "truncated or corrupt Arrow data: it ends inside a message, after %zu bytes", size);
    return ipc_damaged(error);
}

/* Copies up to `size` bytes; fewer only at the end. */
static int read_some(struct tam_ipc_messages *messages, uint8_t *out, size_t size, size_t *got,
                     tamis_error *error)
{
    const struct tam_mapping *mapping = messages->input.mapping;
    const struct tam_bytes known =
        mapping ? mapping->bytes : (struct tam_bytes){messages->head, sizeof messages->head};
    size_t copied = 0, read = 0;

    if (messages->position < known.size) {
        copied = TAM_MIN(size, known.size - messages->position);
        memcpy(out, known.data + messages->position, copied);
    }
    if (!mapping)
        TAM_TRY(tam_input_read(&messages->input, out + copied, size - copied, &read, error));
    *got = copied + read;
    messages->position += *got;
    return 0;
}

static int read_piped(struct tam_ipc_messages *messages, size_t size, struct tam_bytes *out,
                      struct tam_ref **owner, tamis_error *error)
{
    *out = (struct tam_bytes){0};
    do {
        const size_t room = TAM_MIN(size, TAM_MAX(TRUSTED_SIZE, 4 * messages->largest));
        struct tam_buffer *buffer;
        size_t got;

        TAM_TRY(tam_buffer_new(messages->pool, room, &buffer, error));
        if (out->size)
            memcpy(buffer->data, out->data, out->size);
        tam_release(*owner);
        *owner = &buffer->ref;
        TAM_TRY(read_some(messages, (uint8_t *)buffer->data + out->size, room - out->size, &got,
                          error));
        if (out->size + got < room)
            return truncated(messages->position, error);
        *out = (struct tam_bytes){buffer->data, room};
        messages->largest = TAM_MAX(messages->largest, room);
    } while (out->size < size);
    return 0;
}

/* The next `size` bytes. *owner is the caller's to release, also after a failure. */
static int take(struct tam_ipc_messages *messages, size_t size, struct tam_bytes *out,
                struct tam_ref **owner, tamis_error *error)
{
    struct tam_mapping *mapping = messages->input.mapping;

    if (!mapping)
        return read_piped(messages, size, out, owner, error);
    if (size > mapping->bytes.size - messages->position)
        return truncated(mapping->bytes.size, error);
    *out = (struct tam_bytes){mapping->bytes.data + messages->position, size};
    messages->position += size;
    tam_retain(*owner = &mapping->ref);
    return 0;
}

static void drop_current(struct tam_ipc_messages *messages)
{
    tam_release(messages->current.metadata_owner);
    tam_release(messages->current.body_owner);
    messages->current = (struct tam_ipc_message){.kind = IPC_END};
}

/* The size of the next message's metadata: 0 for the end marker, or where the bytes end. */
static int read_prefix(struct tam_ipc_messages *messages, int32_t *size, tamis_error *error)
{
    size_t got;

    *size = 0;
    TAM_TRY(read_some(messages, (uint8_t *)size, sizeof *size, &got, error));
    if (!got)
        return 0;
    if (*size == IPC_CONTINUATION)
        TAM_TRY(read_some(messages, (uint8_t *)size, sizeof *size, &got, error));
    return got == sizeof *size ? 0 : truncated(messages->position, error);
}

static int unreadable(size_t position, tamis_error *error)
{
    return IPC_CORRUPT(error, "the message at byte %zu cannot be read", position);
}

/* Reads all but the body. */
static int read_metadata(struct tam_ipc_messages *messages, size_t *body_size, tamis_error *error)
{
    struct tam_ipc_message *message = &messages->current;
    const size_t start = messages->position;
    int32_t size;

    *body_size = 0;
    TAM_TRY(read_prefix(messages, &size, error));
    if (size <= 0)
        return size ? unreadable(start, error) : 0;
    TAM_TRY(
        take(messages, (size_t)size, &message->metadata.bytes, &message->metadata_owner, error));
    message->root = tam_fb_root(&message->metadata);
    message->version = tam_fb_int(message->root, MESSAGE_VERSION, 2, 0);
    message->kind = tam_fb_int(message->root, MESSAGE_KIND, 1, 0);
    message->header = tam_fb_table(message->root, MESSAGE_HEADER);
    *body_size = (size_t)tam_fb_int(message->root, MESSAGE_BODY_SIZE, 8, 0);
    if (message->metadata.broken || !message->header.at || message->kind < IPC_SCHEMA ||
        *body_size > INT64_MAX)
        return unreadable(start, error);
    if (message->version != IPC_V4 && message->version != IPC_V5)
        return TAM_FAIL(error, ENOTSUP, "Arrow's metadata is of version %" PRId64 ", not 4 or 5",
                        message->version + 1);
    if (message->kind > IPC_RECORD_BATCH)
        return TAM_FAIL(error, ENOTSUP, "the message at byte %zu is no part of a table", start);
    return 0;
}

/* Streams that were joined with `cat` must not lose all but the first. Zeros are padding. */
static int check_nothing_follows(struct tam_ipc_messages *messages, tamis_error *error)
{
    const size_t end = messages->position;
    uint8_t byte = 0;
    size_t got = 1;

    while (got && !byte && (messages->input.mapping || tam_input_is_ready(&messages->input)))
        TAM_TRY(read_some(messages, &byte, 1, &got, error));
    if (byte)
        return TAM_FAIL(error, EINVAL,
                        "more data follows the end of the Arrow stream at byte %zu: to read "
                        "several streams, put each in a file of one folder",
                        end);
    return 0;
}

static int next_in_stream(struct tam_ipc_messages *messages, tamis_error *error)
{
    struct tam_ipc_message *message = &messages->current;
    size_t body_size;

    TAM_TRY(read_metadata(messages, &body_size, error));
    if (message->kind == IPC_END)
        return check_nothing_follows(messages, error);
    return take(messages, body_size, &message->body, &message->body_owner, error);
}

static int next_in_file(struct tam_ipc_messages *messages, tamis_error *error)
{
    const bool is_dictionary = messages->dictionaries.count;
    struct tam_fb_vector *blocks = is_dictionary ? &messages->dictionaries : &messages->batches;
    struct tam_ipc_message *message = &messages->current;
    const size_t file_size = messages->input.mapping->bytes.size;
    struct ipc_block block;
    size_t body_size;

    if (!blocks->count)
        return 0;
    memcpy(&block, blocks->items, sizeof block);
    *blocks = (struct tam_fb_vector){blocks->items + sizeof block, blocks->count - 1};
    if ((size_t)block.offset > file_size)
        return IPC_CORRUPT(error, "the footer points outside the file");
    messages->position = (size_t)block.offset;
    TAM_TRY(read_metadata(messages, &body_size, error));
    if (message->kind != (is_dictionary ? IPC_DICTIONARY_BATCH : IPC_RECORD_BATCH) ||
        messages->position != (size_t)(block.offset + block.metadata_size))
        return IPC_CORRUPT(error, "the footer and the message at byte %" PRId64 " disagree",
                           block.offset);
    return take(messages, body_size, &message->body, &message->body_owner, error);
}

int tam_ipc_messages_next(struct tam_ipc_messages *messages, tamis_error *error)
{
    drop_current(messages);
    return messages->is_file ? next_in_file(messages, error) : next_in_stream(messages, error);
}

/* The footer stands in for the schema's message. */
static int read_footer(struct tam_ipc_messages *messages, tamis_error *error)
{
    const struct tam_bytes file = messages->input.mapping->bytes;
    struct tam_ipc_message *message = &messages->current;

    if (file.size < IPC_HEAD_SIZE + IPC_TAIL_SIZE ||
        memcmp(file.data + file.size - IPC_MAGIC_SIZE, IPC_MAGIC, IPC_MAGIC_SIZE) != 0) {
        tam_error_set(error, "truncated Arrow file: it ends after %zu bytes, without a footer",
                      file.size);
        return ipc_damaged(error);
    }

    const size_t end = file.size - IPC_TAIL_SIZE, size = tam_load_uint(file.data + end, 0, 4);

    if (size > end - IPC_HEAD_SIZE)
        return IPC_CORRUPT(error, "the footer is larger than the file");
    message->kind = IPC_SCHEMA;
    message->metadata.bytes = (struct tam_bytes){file.data + end - size, size};
    message->root = tam_fb_root(&message->metadata);
    message->header = tam_fb_table(message->root, FOOTER_SCHEMA);
    messages->is_file = true;
    messages->dictionaries =
        tam_fb_vector(message->root, FOOTER_DICTIONARIES, sizeof(struct ipc_block));
    messages->batches = tam_fb_vector(message->root, FOOTER_BATCHES, sizeof(struct ipc_block));
    return message->metadata.broken ? IPC_CORRUPT(error, "the footer cannot be read") : 0;
}

/* Before Arrow 0.15 a stream began with a bare size. The root of the metadata comes next, and lies
 * near its start. */
static bool starts_stream(const uint8_t head[IPC_HEAD_SIZE])
{
    const int64_t size = tam_load_int(head, 0, 4), root = tam_load_int(head, 1, 4);

    return size == IPC_CONTINUATION || (size % 4 == 0 && size < (1 << 26) && root % 4 == 0 &&
                                        root > 0 && root < size && root < 256);
}

static int refuse(struct tam_input *input, struct tam_bytes head, tamis_error *error)
{
    uint8_t start[TAM_SNIFF_SIZE];
    size_t got = 0;

    if (input->mapping)
        return tam_refuse_format(input->mapping->bytes, error);
    memcpy(start, head.data, head.size);
    if (head.size == IPC_HEAD_SIZE && tam_input_is_ready(input))
        TAM_TRY(
            tam_input_read_some(input, start + head.size, sizeof start - head.size, &got, error));
    return tam_refuse_format((struct tam_bytes){start, head.size + got}, error);
}

int tam_ipc_messages_open(struct tam_ipc_messages *messages, struct tam_input input,
                          struct tam_pool *pool, tamis_error *error)
{
    *messages = (struct tam_ipc_messages){.input = input, .pool = pool};

    struct tam_bytes head = {messages->head, 0};

    if (input.mapping) {
        head.size = TAM_MIN(input.mapping->bytes.size, IPC_HEAD_SIZE);
        memcpy(messages->head, input.mapping->bytes.data, head.size);
    } else {
        TAM_TRY(tam_input_read(&messages->input, messages->head, IPC_HEAD_SIZE, &head.size, error));
    }
    if (head.size && !memcmp(head.data, IPC_MAGIC, TAM_MIN(head.size, IPC_MAGIC_SIZE))) {
        if (!input.mapping)
            TAM_TRY(tam_input_load(&messages->input, head, error));
        return read_footer(messages, error);
    }
    if (head.size && head.size < IPC_HEAD_SIZE && head.data[0] == (uint8_t)IPC_CONTINUATION)
        return truncated(head.size, error);
    if (head.size < IPC_HEAD_SIZE || !starts_stream(head.data))
        return refuse(&messages->input, head, error);
    TAM_TRY(next_in_stream(messages, error));
    if (messages->current.kind != IPC_SCHEMA)
        return IPC_CORRUPT(error, "the stream does not start with a schema");
    return 0;
}

void tam_ipc_messages_close(struct tam_ipc_messages *messages)
{
    drop_current(messages);
    tam_input_close(&messages->input);
}
