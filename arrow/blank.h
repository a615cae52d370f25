/* Zeroes the values under nulls before an array is written. Arrow allows a null's slot to hold
 * anything, and producers leave other rows' values or stale memory there, which must not leak into
 * a file. */
#ifndef TAMIS_ARROW_BLANK_H
#define TAMIS_ARROW_BLANK_H

#include "arrow/select.h"

/* Sets each hidden slot to zero or empty. A slot is hidden if it is null, is under a null parent,
 * or is in a child that a sparse union does not choose.
 *
 * `array` must come from tam_select(), with a field that is not a projection. Shared buffers are
 * replaced rather than written to, and dictionaries are left unchanged. The caller releases
 * `array`, even on failure. selector->owner is not used. */
TAM_MUST_USE int tam_blank_hidden(const struct tam_selector *selector,
                                  const struct tam_field *field, struct ArrowArray *array);

#endif
