/* What the files of row selection share. Each function fills in a node that tam_select() made and
 * will release on failure. `rows` has a mask, is not empty, and starts at a slot. */
#ifndef TAMIS_COLUMN_SELECT_PRIVATE_H
#define TAMIS_COLUMN_SELECT_PRIVATE_H

#include "column/mask.h"
#include "column/select.h"
#include "column/view.h"

/* Gives `out` its index-th buffer: the selected values, of any width, of the array's. */
TAM_MUST_USE int tam_select_buffer(const struct tam_selector *s, const struct ArrowArray *array,
                                   size_t index, size_t width, struct tam_rows rows,
                                   struct ArrowArray *out);

/* Gives `out` the offsets of the selected strings or lists, and sets *total to the last. */
TAM_MUST_USE int tam_select_offsets(const struct tam_selector *s, const struct tam_field *field,
                                    const struct ArrowArray *array, struct tam_rows rows,
                                    struct ArrowArray *out, size_t *total);

/* The offsets, tags and children of a layout that has children. */
TAM_MUST_USE int tam_select_nested(const struct tam_selector *s, const struct tam_field *field,
                                   const struct ArrowArray *array, struct tam_rows rows,
                                   struct ArrowArray *out);

/* Views whose strings are copied too. This one makes the node, as it knows how many buffers. */
TAM_MUST_USE int tam_select_copied_views(const struct tam_selector *s,
                                         const struct tam_field *field,
                                         const struct ArrowArray *array, struct tam_rows rows,
                                         struct ArrowArray *out);

#endif
