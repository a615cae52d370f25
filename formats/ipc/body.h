/* Lays out arrays as the body of an IPC message, for writing. The body gets only the values of the
 * arrays' rows: nothing from rows outside a slice, and nothing from under a null. */
#ifndef TAMIS_FORMATS_IPC_BODY_H
#define TAMIS_FORMATS_IPC_BODY_H

#include "arrow/select.h"
#include "base/stack.h"
#include "encoding/merge.h"
#include "formats/io/output.h"

/* Starts zeroed, and is used again after tam_ipc_body_clear(). */
struct tam_ipc_body {
    struct tam_stack nodes, buffers, variadic_counts; /* as a RecordBatch lists them */
    struct tam_stack data;                            /* a pointer for each buffer */
    struct tam_stack owners; /* the struct tam_ref * that keep those alive */
    size_t size;
    /* Unless NULL, a map for each field with a dictionary that is still to be added. */
    const struct tam_code_map *maps;
};

/* Adds some rows of a checked array, which the selector's owner keeps until they are written. */
TAM_MUST_USE int tam_ipc_body_add(struct tam_ipc_body *body, const struct tam_selector *selector,
                                  const struct tam_field *field, const struct ArrowArray *array,
                                  struct tam_span rows);

/* Appends the RecordBatch table that describes the body. */
void tam_ipc_body_describe(const struct tam_ipc_body *body, size_t rows, struct tam_text *out,
                           size_t from);

void tam_ipc_body_write(const struct tam_ipc_body *body, struct tam_output *output);
void tam_ipc_body_clear(struct tam_ipc_body *body);
void tam_ipc_body_free(struct tam_ipc_body *body);

#endif
