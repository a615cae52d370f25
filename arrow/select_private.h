/* Helpers that the select*.c files share. Each fills in part of the node `out`, which tam_select()
 * releases on failure. Here rows.start is a slot, so it includes the array's offset, and rows.mask
 * is NULL unless some row is left out. */
#ifndef TAMIS_ARROW_SELECT_PRIVATE_H
#define TAMIS_ARROW_SELECT_PRIVATE_H

#include "arrow/select.h"
#include "arrow/view.h"
#include "base/mask.h"

/* Returns the first selected row at or after `row`, or rows.length if there is none. Rows are
 * counted from rows.start. */
static inline size_t tam_next_selected(struct tam_rows rows, size_t row)
{
    return rows.mask ? tam_next_set(rows.mask, row, rows.length) : row;
}

/* Whether values are aligned as arrow-rs requires: to their width, but to at most 16 bytes. */
static inline bool tam_is_aligned(const void *values, size_t width)
{
    return !((uintptr_t)values & (TAM_MIN(width, 16) - 1));
}

/* Sets buffer number `index` of `out` to the selected ones among `values`, which have `width` bytes
 * each. */
TAM_MUST_USE int tam_select_buffer(const struct tam_selector *s, const void *values, size_t width,
                                   struct tam_rows rows, struct ArrowArray *out, size_t index);

/* Sets the offsets of `out` to those of the selected strings or lists, and *total to the last
 * offset. */
TAM_MUST_USE int tam_select_offsets(const struct tam_selector *s, const struct tam_field *field,
                                    const struct ArrowArray *array, struct tam_rows rows,
                                    struct ArrowArray *out, size_t *total);

/* Selects the offsets, union tags and children of a layout that has children. */
TAM_MUST_USE int tam_select_nested(const struct tam_selector *s, const struct tam_field *field,
                                   const struct ArrowArray *array, struct tam_rows rows,
                                   struct ArrowArray *out);

/* Selects views and their strings. Unlike the others, this function also creates the node, as the
 * number of buffers depends on the selection. */
TAM_MUST_USE int tam_select_views(const struct tam_selector *s, const struct tam_field *field,
                                  const struct ArrowArray *array, struct tam_rows rows,
                                  struct ArrowArray *out);

#endif
