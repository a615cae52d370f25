/* One record batch or dictionary batch of an IPC file: its parsed metadata and the locations of its
 * buffers. Any number of threads may read it at once. column.h turns it into arrays. */
#ifndef TAMIS_FORMATS_IPC_BATCH_H
#define TAMIS_FORMATS_IPC_BATCH_H

#include <pthread.h>

#include "dispatch/dispatch.h"
#include "formats/decompress.h"
#include "formats/ipc/message.h"
#include "formats/ipc/schema.h"

/* What all the reads of a source share. A batch needs it, and its layout, only while it is read. */
struct tam_ipc_context {
    struct tamis_kernels kernels;
    struct tam_pool *pool;
    size_t max_buffer_size;
};

/* The array of one field: a node, in the format's words. */
struct tam_ipc_array {
    struct ipc_node stated;
    size_t first_buffer, n_buffers;
    struct tam_ipc_dictionary *dictionary;
    size_t dictionary_length;
    pthread_mutex_t loading;
    atomic_size_t n_loaded;          /* of its buffers, counted from the last */
    atomic_size_t string_bytes_read; /* for views: by all reads, without loading a buffer */
    atomic_bool is_valid;            /* all of its rows have been validated */
};

struct tam_ipc_buffer {
    uint64_t start;          /* in the body */
    struct tam_slice loaded; /* see tam_ipc_batch_load() */
};

struct tam_ipc_batch {
    struct tam_ref ref;
    const struct tam_ipc_context *context;
    const struct tam_ipc_node *layout;
    enum tam_codec codec;
    size_t rows, n_nodes, n_buffers;

    /* The body is in `file`, or else in memory. */
    struct tam_file *file;
    uint64_t body_start;
    struct tam_slice body;
    bool shares_read; /* as in its message */

    struct tam_ipc_buffer *buffers;
    int64_t *sizes; /* of each buffer: as it is stored, and once it is loaded, as it is used */
    struct tam_ipc_array nodes[];
};

/* `table` is the message's RecordBatch. Reads nothing of the body. */
TAM_MUST_USE int tam_ipc_batch_new(const struct tam_ipc_context *context,
                                   const struct tam_ipc_layout *layout,
                                   const struct tam_ipc_message *message, struct tam_fb_table table,
                                   struct tam_ipc_batch **out, tamis_error *error);

/* The arrays that were read stay valid. */
void tam_ipc_batch_release(struct tam_ipc_batch *batch);

/* Before any read: ties the batch to the schema's dictionaries, as long as they are now. */
void tam_ipc_batch_bind(struct tam_ipc_batch *batch,
                        struct tam_ipc_dictionary *const *dictionaries);

/* Whether two batches of one layout are tied to the same dictionaries, whatever their lengths. */
bool tam_ipc_batch_bound_alike(const struct tam_ipc_batch *a, const struct tam_ipc_batch *b);

/* Brings a node's buffers from the first-th on into memory, whole and decompressed, for as long as
 * the batch lives. A buffer that no row needs stays zeroed. */
TAM_MUST_USE int tam_ipc_batch_load(struct tam_ipc_batch *batch, size_t node, size_t first,
                                    tamis_error *error);

/* Moves a slice that lies at `start` in a buffer to a copy, if that buffer is not aligned. Kernels
 * would not mind, but those who are handed the arrays may. */
TAM_MUST_USE int tam_ipc_align(struct tam_pool *pool, struct tam_slice *slice, size_t start,
                               tamis_error *error);

#endif
