/* Reads the strings that a range of views points to. They may lie anywhere in the data buffers of
 * their batch. */
#ifndef TAMIS_FORMATS_IPC_VIEWS_H
#define TAMIS_FORMATS_IPC_VIEWS_H

#include "arrow/array.h"
#include "encoding/budget.h"
#include "formats/ipc/batch.h"

/* Completes an array of validated views that has no data buffers yet. The views were chosen among
 * `rows` rows of the node. With a budget, the batch's body must be in its file and not compressed,
 * and only the strings in use are read. The caller releases the array, also after a failure. */
TAM_MUST_USE int tam_ipc_attach_strings(struct tam_ipc_batch *batch, size_t node, size_t rows,
                                        struct tam_budget *budget, struct ArrowArray *array,
                                        tamis_error *error);

#endif
