/* The interface that each output format implements, and that tamis_write() calls. */
#ifndef TAMIS_FORMATS_WRITER_H
#define TAMIS_FORMATS_WRITER_H

#include "arrow/array.h"
#include "formats/io/output.h"

/* The driver allocates the state, and checks the output's status after each call. */
struct tam_writer {
    size_t state_size; /* the state starts zeroed */
    /* The schema and the output outlive the state. */
    int (*begin)(void *state, const struct tam_field *schema, struct tam_output *output,
                 tamis_error *error);
    /* The batch has passed tam_batch_check() and tam_array_check(), and may have no rows or an
     * offset. It is borrowed: to keep it, retain batch->ref. */
    int (*batch)(void *state, struct tam_held *batch, tamis_error *error);
    /* After the last batch, unless something failed. */
    int (*finish)(void *state, tamis_error *error);
    /* Frees what the state holds. Always called, also after `begin` failed. */
    void (*close)(void *state);
};

extern const struct tam_writer tam_ipc_file_writer, tam_ipc_stream_writer;
extern const struct tam_writer tam_jsonl_writer, tam_table_writer;

#endif
