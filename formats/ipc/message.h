/* Reads the messages of an IPC file or stream in the order in which they apply: the schema first
 * and, in a file, all dictionaries before the record batches. */
#ifndef TAMIS_FORMATS_IPC_MESSAGE_H
#define TAMIS_FORMATS_IPC_MESSAGE_H

#include "formats/io/input.h"
#include "formats/ipc/flatbuffer.h"
#include "formats/ipc/format.h"

/* Valid until the next is read; retaining an owner, or the file, keeps its bytes. */
struct tam_ipc_message {
    int64_t kind, version;
    struct tam_fb metadata;
    struct tam_fb_table root, header;
    struct tam_ref *metadata_owner;

    /* A large body is left in its file, so that only the parts in use are read. Any other is in
     * `body`, and `file` is NULL. */
    struct tam_file *file;
    struct tam_extent body_extent;
    struct tam_slice body;
    bool shares_read; /* `body` is part of a read that also holds other messages */
};

struct tam_ipc_messages {
    struct tam_input input;
    struct tam_pool *pool;
    struct tam_ipc_message current;
    size_t position;

    /* Of an input that is a file: the latest read, and the least size of the next. */
    struct tam_slice window;
    size_t window_start, window_gaps;

    /* Of IPC's file format: the blocks that are still to read, which lie in the footer. */
    struct tam_ref *footer;
    struct tam_fb_vector dictionaries, batches;

    /* From a pipe: the bytes that told the format, and the most that one read has brought. */
    uint8_t head[IPC_HEAD_SIZE];
    size_t largest;
};

/* Takes the input, even on failure, and reads the schema's message. IPC's file format is read whole
 * from a pipe, and the input then is a file. The caller always closes `messages`. */
TAM_MUST_USE int tam_ipc_messages_open(struct tam_ipc_messages *messages, struct tam_input input,
                                       struct tam_pool *pool, tamis_error *error);

/* After the last message comes one of the kind IPC_END. */
TAM_MUST_USE int tam_ipc_messages_next(struct tam_ipc_messages *messages, tamis_error *error);

/* Closing twice does no harm. */
void tam_ipc_messages_close(struct tam_ipc_messages *messages);

/* Whether these first bytes of an input can be those of a stream. */
bool tam_ipc_starts_stream(const uint8_t head[IPC_HEAD_SIZE]);

#endif
