#include "formats/ipc/message.h"

#include <inttypes.h>

#include "base/bits.h"
#include "formats/sniff.h"

/* What a size that came through a pipe may allocate before its bytes have come too. */
#define TRUSTED_SIZE ((size_t)16 << 20)

/* These sizes are in units of the file's gap, which is what one more read costs. */
enum {
    /* A body up to this size is read whole, rather than a buffer at a time. */
    SMALL_BODY = 8,
    /* One read brings a message's metadata or, where batches are small, several messages. */
    METADATA_WINDOW = 1,
    BATCHES_WINDOW = 32,
};

static int truncated(size_t size, tamis_error *error)
{
    tam_error_set(
        error, "truncated or corrupt Arrow data: it ends inside a message, after %zu bytes", size);
    return ipc_damaged(error);
}

/* The next `size` bytes of a file, from the window. */
static int peek(struct tam_ipc_messages *messages, size_t size, struct tam_bytes *out,
                tamis_error *error)
{
    struct tam_file *file = messages->input.file;
    const size_t start = messages->position, left = file->size - start;

    if (size > left)
        return truncated(file->size, error);
    if (!messages->window.owner || start < messages->window_start ||
        start + size > messages->window_start + messages->window.bytes.size) {
        const struct tam_extent range = {
            start, TAM_MIN(TAM_MAX(size, messages->window_gaps * file->gap), left)};

        tam_release(messages->window.owner);
        messages->window_start = start;
        TAM_TRY(tam_file_read(file, messages->pool, range, &messages->window, error));
    }
    *out = (struct tam_bytes){messages->window.bytes.data + (start - messages->window_start), size};
    return 0;
}

/* Copies up to `size` bytes; fewer only at the end. */
static int read_some(struct tam_ipc_messages *messages, uint8_t *out, size_t size, size_t *got,
                     tamis_error *error)
{
    const struct tam_file *file = messages->input.file;
    const size_t start = messages->position;
    struct tam_bytes known = {messages->head, 0};
    size_t read = 0;

    if (file)
        TAM_TRY(peek(messages, TAM_MIN(size, file->size - start), &known, error));
    else if (start < IPC_HEAD_SIZE)
        known = (struct tam_bytes){messages->head + start, TAM_MIN(size, IPC_HEAD_SIZE - start)};
    memcpy(out, known.data, known.size);
    if (!file)
        TAM_TRY(
            tam_input_read(&messages->input, out + known.size, size - known.size, &read, error));
    *got = known.size + read;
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
    if (!messages->input.file)
        return read_piped(messages, size, out, owner, error);
    TAM_TRY(peek(messages, size, out, error));
    messages->position += size;
    tam_retain(*owner = messages->window.owner);
    return 0;
}

static int take_body(struct tam_ipc_messages *messages, size_t size, tamis_error *error)
{
    struct tam_ipc_message *message = &messages->current;
    struct tam_file *file = messages->input.file;
    const bool is_large = file && !file->memory && size > SMALL_BODY * file->gap;

    message->body_extent = (struct tam_extent){messages->position, size};
    if (message->kind == IPC_RECORD_BATCH)
        messages->window_gaps = is_large ? METADATA_WINDOW : BATCHES_WINDOW;
    message->shares_read = file && !file->memory && !is_large;
    if (!is_large)
        return take(messages, size, &message->body.bytes, &message->body.owner, error);
    if (!tam_file_holds(file, message->body_extent))
        return truncated(file->size, error);
    message->file = file;
    messages->position += size;
    return 0;
}

static void drop_current(struct tam_ipc_messages *messages)
{
    tam_release(messages->current.metadata_owner);
    tam_release(messages->current.body.owner);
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

    while (got && !byte && (messages->input.file || tam_input_is_ready(&messages->input)))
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
    size_t body_size;

    TAM_TRY(read_metadata(messages, &body_size, error));
    if (messages->current.kind == IPC_END)
        return check_nothing_follows(messages, error);
    return take_body(messages, body_size, error);
}

static int next_in_file(struct tam_ipc_messages *messages, tamis_error *error)
{
    const bool is_dictionary = messages->dictionaries.count;
    struct tam_fb_vector *blocks = is_dictionary ? &messages->dictionaries : &messages->batches;
    struct tam_ipc_message *message = &messages->current;
    const size_t file_size = messages->input.file->size;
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
    return take_body(messages, body_size, error);
}

int tam_ipc_messages_next(struct tam_ipc_messages *messages, tamis_error *error)
{
    drop_current(messages);
    return messages->footer ? next_in_file(messages, error) : next_in_stream(messages, error);
}

/* The footer stands in for the schema's message. */
static int read_footer(struct tam_ipc_messages *messages, tamis_error *error)
{
    const size_t file_size = messages->input.file->size;
    struct tam_ipc_message *message = &messages->current;
    struct tam_bytes tail = {0};

    if (file_size >= IPC_HEAD_SIZE + IPC_TAIL_SIZE) {
        messages->position = file_size - IPC_TAIL_SIZE;
        TAM_TRY(peek(messages, IPC_TAIL_SIZE, &tail, error));
    }
    if (!tail.size || memcmp(tail.data + tail.size - IPC_MAGIC_SIZE, IPC_MAGIC, IPC_MAGIC_SIZE)) {
        tam_error_set(error, "truncated Arrow file: it ends after %zu bytes, without a footer",
                      file_size);
        return ipc_damaged(error);
    }

    const size_t size = tam_load_uint(tail.data, 0, 4);

    if (size > messages->position - IPC_HEAD_SIZE)
        return IPC_CORRUPT(error, "the footer is larger than the file");
    messages->position -= size;
    TAM_TRY(take(messages, size, &message->metadata.bytes, &messages->footer, error));
    message->kind = IPC_SCHEMA;
    message->root = tam_fb_root(&message->metadata);
    message->header = tam_fb_table(message->root, FOOTER_SCHEMA);
    messages->dictionaries =
        tam_fb_vector(message->root, FOOTER_DICTIONARIES, sizeof(struct ipc_block));
    messages->batches = tam_fb_vector(message->root, FOOTER_BATCHES, sizeof(struct ipc_block));
    return message->metadata.broken ? IPC_CORRUPT(error, "the footer cannot be read") : 0;
}

/* Before Arrow 0.15 a stream began with a bare size. The root of the metadata comes next, and lies
 * near its start. */
bool tam_ipc_starts_stream(const uint8_t head[IPC_HEAD_SIZE])
{
    const int64_t size = tam_load_int(head, 0, 4), root = tam_load_int(head, 1, 4);

    return size == IPC_CONTINUATION || (size % 4 == 0 && size < (1 << 26) && root % 4 == 0 &&
                                        root > 0 && root < size && root < 256);
}

static int refuse(struct tam_input *input, struct tam_bytes head, tamis_error *error)
{
    uint8_t start[TAM_SNIFF_SIZE];
    size_t got = 0;

    if (input->file)
        return tam_refuse_file(input->file, error);
    memcpy(start, head.data, head.size);
    if (head.size == IPC_HEAD_SIZE && tam_input_is_ready(input))
        TAM_TRY(
            tam_input_read_some(input, start + head.size, sizeof start - head.size, &got, error));
    return tam_refuse_format((struct tam_bytes){start, head.size + got}, error);
}

int tam_ipc_messages_open(struct tam_ipc_messages *messages, struct tam_input input,
                          struct tam_pool *pool, tamis_error *error)
{
    *messages =
        (struct tam_ipc_messages){.input = input, .pool = pool, .window_gaps = METADATA_WINDOW};

    struct tam_bytes head = {messages->head, 0};

    if (input.file)
        TAM_TRY(peek(messages, TAM_MIN(input.file->size, IPC_HEAD_SIZE), &head, error));
    else
        TAM_TRY(tam_input_read(&messages->input, messages->head, IPC_HEAD_SIZE, &head.size, error));
    if (head.size && !memcmp(head.data, IPC_MAGIC, TAM_MIN(head.size, IPC_MAGIC_SIZE))) {
        if (!input.file)
            TAM_TRY(tam_input_load(&messages->input, head, error));
        return read_footer(messages, error);
    }
    if (head.size && head.size < IPC_HEAD_SIZE && head.data[0] == (uint8_t)IPC_CONTINUATION)
        return truncated(head.size, error);
    if (head.size < IPC_HEAD_SIZE || !tam_ipc_starts_stream(head.data))
        return refuse(&messages->input, head, error);
    TAM_TRY(next_in_stream(messages, error));
    if (messages->current.kind != IPC_SCHEMA)
        return IPC_CORRUPT(error, "the stream does not start with a schema");
    return 0;
}

void tam_ipc_messages_close(struct tam_ipc_messages *messages)
{
    drop_current(messages);
    tam_release(messages->window.owner);
    tam_release(messages->footer);
    tam_input_close(&messages->input);
    *messages = (struct tam_ipc_messages){.input = messages->input};
}
