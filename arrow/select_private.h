/* What the files of row selection share. Each function fills in a node that tam_select() will
 * release on failure. `rows` starts at a slot, and has a mask only if it leaves some rows out. */
#ifndef TAMIS_ARROW_SELECT_PRIVATE_H
#define TAMIS_ARROW_SELECT_PRIVATE_H

#include "arrow/select.h"
#include "arrow/view.h"
#include "base/mask.h"

/* The first selected row from `row` on, counted from rows.start; rows.length without one. */
static inline size_t tam_next_selected(struct tam_rows rows, size_t row)
{
    return rows.mask ? tam_next_set(rows.mask, row, rows.length) : row;
}

/* Rust aligns each value to its width, up to the 16 bytes of a view or a decimal. */
static inline bool tam_is_aligned(const void *values, size_t width)
{
    return !((uintptr_t)values & (TAM_MIN(width, 16) - 1));
}

/* Gives `out` its index-th buffer: the selected ones of some values of any width. */
TAM_MUST_USE int tam_select_buffer(const struct tam_selector *s, const void *values, size_t width,
                                   struct tam_rows rows, struct ArrowArray *out, size_t index);

/* Gives `out` the offsets of the selected strings or lists, and sets *total to the last. */
TAM_MUST_USE int tam_select_offsets(const struct tam_selector *s, const struct tam_field *field,
                                    const struct ArrowArray *array, struct tam_rows rows,
                                    struct ArrowArray *out, size_t *total);

/* The offsets, tags and children of a layout that has children. */
TAM_MUST_USE int tam_select_nested(const struct tam_selector *s, const struct tam_field *field,
                                   const struct ArrowArray *array, struct tam_rows rows,
                                   struct ArrowArray *out);

/* Views and their strings. This function also makes the node, as it knows how many buffers. */
TAM_MUST_USE int tam_select_views(const struct tam_selector *s, const struct tam_field *field,
                                  const struct ArrowArray *array, struct tam_rows rows,
                                  struct ArrowArray *out);

#endif
