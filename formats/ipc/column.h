/* Reads a range of rows of one column of an IPC batch, as a validated Arrow array. If the batch's
 * body is not in memory, only the bytes of those rows are read from the file. After a failure, *out
 * is released. */
#ifndef TAMIS_FORMATS_IPC_COLUMN_H
#define TAMIS_FORMATS_IPC_COLUMN_H

#include <tamis/source.h>

#include "arrow/array.h"
#include "formats/ipc/batch.h"

/* Answers a request for the column at a node. */
TAM_MUST_USE int tam_ipc_read(struct tam_ipc_batch *batch, size_t node,
                              const tamis_read_request *request, struct ArrowArray *out,
                              tamis_error *error);

/* Reads all rows of the batch's first column, as for a dictionary. */
TAM_MUST_USE int tam_ipc_read_whole(struct tam_ipc_batch *batch, struct ArrowArray *out,
                                    tamis_error *error);

#endif
