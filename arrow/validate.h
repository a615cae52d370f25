/* Validates the contents of untrusted buffers. It works on one node of an array at a time, so that
 * a reader pays only for the rows and children that it returns. All failures are EINVAL. Strings
 * are not checked for UTF-8, and the view or dictionary code of a null row may hold anything. */
#ifndef TAMIS_ARROW_VALIDATE_H
#define TAMIS_ARROW_VALIDATE_H

#include "arrow/view.h"
#include "dispatch/dispatch.h"

/* The most rows that a node may have. This keeps sums and byte counts far from overflow. */
#define TAM_MAX_ROWS (INT64_C(1) << 48)

/* A node to validate, with the size in bytes of each of its buffers. Only the lengths of its
 * children and its dictionary are read. The exception is a child of run ends, which must be loaded
 * and have passed tam_validate_sizes(). */
struct tam_untrusted {
    const struct tam_field *field;
    const struct ArrowArray *array;
    const int64_t *sizes;
    size_t first_row; /* for messages, if the array holds only some rows of its column */
};

/* Checks that the node's buffers and children are long enough. The time does not depend on the
 * number of rows. The node must have an offset of 0 and at most TAM_MAX_ROWS rows. */
TAM_MUST_USE int tam_validate_sizes(const struct tam_untrusted *node, tamis_error *error);

/* Checks the offsets, views, codes, tags or run ends of `rows`. Call tam_validate_sizes() first. A
 * known null count is checked only if `rows` covers the whole node. */
TAM_MUST_USE int tam_validate_rows(const struct tamis_kernels *kernels,
                                   const struct tam_untrusted *node, struct tam_span rows,
                                   tamis_error *error);

/* Returns the rows of child number `child` that the validated `rows` of an array may refer to, and
 * which therefore need validating next. List views and dense unions may point anywhere, so for them
 * it is the whole child. */
struct tam_span tam_child_rows(const struct tam_field *field, const struct ArrowArray *array,
                               size_t child, struct tam_span rows);

/* Fully validates the columns of a host's batch that are in `projection`. Call tam_columns_check()
 * first. */
TAM_MUST_USE int tam_validate_columns(const struct tamis_kernels *kernels,
                                      const struct tam_field *projection,
                                      const struct ArrowArray *batch, tamis_error *error);

#endif
