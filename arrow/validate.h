/* Checks of what untrusted buffers hold, one node of an array at a time, so that a reader pays only
 * for the rows and children that it hands out. Failures are EINVAL. Strings need not be UTF-8, and
 * a view or a code under a null may be anything. */
#ifndef TAMIS_ARROW_VALIDATE_H
#define TAMIS_ARROW_VALIDATE_H

#include "arrow/view.h"
#include "dispatch/dispatch.h"

/* The most rows of any node, which keeps sums and byte counts far from overflow. */
#define TAM_MAX_ROWS (INT64_C(1) << 48)

/* A node, and the bytes in each of its buffers. Of its children and its dictionary only the lengths
 * are read, but run ends must be there and have passed tam_validate_sizes(). */
struct tam_untrusted {
    const struct tam_field *field;
    const struct ArrowArray *array;
    const int64_t *sizes;
    size_t first_row; /* for messages, if the array holds only some rows of its column */
};

/* That the buffers and children are long enough, in time that does not grow with the rows. For a
 * node with an offset of 0 and up to TAM_MAX_ROWS rows. */
TAM_MUST_USE int tam_validate_sizes(const struct tam_untrusted *node, tamis_error *error);

/* After that, the offsets, views, codes, tags or run ends of some rows. A null count that is known
 * is checked, but only along with all the rows. */
TAM_MUST_USE int tam_validate_rows(const struct tamis_kernels *kernels,
                                   const struct tam_untrusted *node, struct tam_span rows,
                                   tamis_error *error);

/* The rows of a child that some valid rows of any array may use, which are next to validate. For
 * list views and dense unions, which may point anywhere, that is the whole child. */
struct tam_span tam_child_rows(const struct tam_field *field, const struct ArrowArray *array,
                               size_t child, struct tam_span rows);

/* All of the columns of a host's batch that a projection has, after tam_columns_check(). */
TAM_MUST_USE int tam_validate_columns(const struct tamis_kernels *kernels,
                                      const struct tam_field *projection,
                                      const struct ArrowArray *batch, tamis_error *error);

#endif
