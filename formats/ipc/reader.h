/* Iterates once over the record batches of an IPC file or stream. Error messages do not name the
 * file. */
#ifndef TAMIS_FORMATS_IPC_READER_H
#define TAMIS_FORMATS_IPC_READER_H

#include "formats/ipc/batch.h"

struct tam_ipc_reader {
    const struct tam_ipc_context *context;
    struct tam_arena arena;
    struct tam_ipc_messages messages;
    struct tam_ipc_schema schema;
    struct tam_ipc_dictionary **dictionaries; /* as in the schema */
};

/* Takes the input, even on failure, and reads the schema. */
TAM_MUST_USE int tam_ipc_reader_open(const struct tam_ipc_context *context, struct tam_input input,
                                     struct tam_ipc_reader **out, tamis_error *error);

/* Sets *out to NULL after the last. A batch can be read for as long as the reader is open. */
TAM_MUST_USE int tam_ipc_reader_next(struct tam_ipc_reader *reader, struct tam_ipc_batch **out,
                                     tamis_error *error);

/* Accepts NULL. */
void tam_ipc_reader_close(struct tam_ipc_reader *reader);

#endif
