/* The body of a message as arrays. Its buffers are decompressed and validated when they are read,
 * which any number of threads may do at once. */
#ifndef TAMIS_FORMATS_IPC_BATCH_H
#define TAMIS_FORMATS_IPC_BATCH_H

#include "column/select.h"
#include "column/validate.h"
#include "formats/ipc/message.h"
#include "formats/ipc/schema.h"

/* What all the reads of a source share. A batch needs it, and its layout, only while it is read. */
struct tam_ipc_context {
    struct tamis_kernels kernels;
    struct tam_pool *pool;
    size_t max_buffer_size;
};

struct tam_ipc_batch;
struct tam_ipc_dictionary;

/* `table` is the message's RecordBatch. Reads nothing of the body. */
TAM_MUST_USE int tam_ipc_batch_new(const struct tam_ipc_context *context,
                                   const struct tam_ipc_layout *layout,
                                   const struct tam_ipc_message *message, struct tam_fb_table table,
                                   struct tam_ipc_batch **out, tamis_error *error);

size_t tam_ipc_batch_rows(const struct tam_ipc_batch *batch);

/* Before any read: ties the batch to the schema's dictionaries, as long as they are now. */
void tam_ipc_batch_bind(struct tam_ipc_batch *batch,
                        struct tam_ipc_dictionary *const *dictionaries);

/* Whether two batches of one layout are tied to the same dictionaries, whatever their lengths. */
bool tam_ipc_batch_bound_alike(const struct tam_ipc_batch *a, const struct tam_ipc_batch *b);

/* Some rows of the column at a node. `wanted` is as in tamis_read_request, or NULL for all. */
TAM_MUST_USE int tam_ipc_batch_read(struct tam_ipc_batch *batch, size_t node, struct tam_span rows,
                                    const uint8_t *wanted, struct ArrowArray *out,
                                    tamis_error *error);

/* The same, with either all the rows or, where that saves validation, only those selected. */
TAM_MUST_USE int tam_ipc_batch_select(struct tam_ipc_batch *batch, size_t node,
                                      struct tam_rows rows, const uint8_t *wanted,
                                      struct ArrowArray *out, tamis_error *error);

/* The arrays that were read keep the batch alive. */
void tam_ipc_batch_release(struct tam_ipc_batch *batch);

#endif
