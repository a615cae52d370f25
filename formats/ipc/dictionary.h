/* A dictionary that is being read from IPC: its first batch and the deltas that follow, until
 * another dictionary replaces it. Each batch is decompressed, validated and appended only once,
 * when a column first needs it. */
#ifndef TAMIS_FORMATS_IPC_DICTIONARY_H
#define TAMIS_FORMATS_IPC_DICTIONARY_H

#include "formats/ipc/batch.h"

/* Makes an empty dictionary. `values` and `context` need last only while it is read. */
TAM_MUST_USE int tam_ipc_dictionary_new(const struct tam_field *values,
                                        const struct tam_ipc_context *context,
                                        struct tam_ipc_dictionary **out, tamis_error *error);

/* Takes the batch, even on failure. */
TAM_MUST_USE int tam_ipc_dictionary_append(struct tam_ipc_dictionary *dictionary,
                                           struct tam_ipc_batch *batch, tamis_error *error);

/* Binds the batches appended since the last call, whose values may be encoded in turn. */
TAM_MUST_USE int tam_ipc_dictionary_bind(struct tam_ipc_dictionary *dictionary,
                                         struct tam_ipc_dictionary *const *dictionaries,
                                         tamis_error *error);

size_t tam_ipc_dictionary_length(const struct tam_ipc_dictionary *dictionary);

/* The values as they were at a length. Unlike the calls above, this is for any thread. */
TAM_MUST_USE int tam_ipc_dictionary_read(struct tam_ipc_dictionary *dictionary, size_t length,
                                         struct ArrowArray *out, tamis_error *error);

void tam_ipc_dictionary_retain(struct tam_ipc_dictionary *dictionary);

/* Accepts NULL. */
void tam_ipc_dictionary_release(struct tam_ipc_dictionary *dictionary);

#endif
