/* The messages of an IPC file or stream, in the order to apply them: the schema first, and in a
 * file all dictionaries before the record batches. */
#ifndef TAMIS_FORMATS_IPC_MESSAGE_H
#define TAMIS_FORMATS_IPC_MESSAGE_H

#include "column/pool.h"
#include "formats/file.h"
#include "formats/ipc/flatbuffer.h"
#include "formats/ipc/format.h"

/* Valid until the next is read; retaining an owner keeps its bytes. */
struct tam_ipc_message {
    int64_t kind, version;
    struct tam_fb metadata;
    struct tam_fb_table root, header;
    struct tam_bytes body;
    struct tam_ref *metadata_owner, *body_owner;
};

struct tam_ipc_messages {
    struct tam_input input;
    struct tam_pool *pool;
    struct tam_ipc_message current;
    size_t position;

    /* A file's blocks that are still to read. */
    bool is_file;
    struct tam_fb_vector dictionaries, batches;

    /* From a pipe: the bytes that told the format, and the most that one read has brought. */
    uint8_t head[IPC_HEAD_SIZE];
    size_t largest;
};

/* Takes the input, even on failure, and reads the schema's message. A file that comes through a
 * pipe is read whole, and the input then has a mapping. The caller always closes `messages`. */
TAM_MUST_USE int tam_ipc_messages_open(struct tam_ipc_messages *messages, struct tam_input input,
                                       struct tam_pool *pool, tamis_error *error);

/* After the last message comes one of the kind IPC_END. */
TAM_MUST_USE int tam_ipc_messages_next(struct tam_ipc_messages *messages, tamis_error *error);

void tam_ipc_messages_close(struct tam_ipc_messages *messages);

#endif
