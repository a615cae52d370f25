/* Clearing what nulls hide. Arrow lets the slot of a null hold anything, and producers leave other
 * rows' values or stale memory there, which must not reach a file. */
#ifndef TAMIS_ARROW_BLANK_H
#define TAMIS_ARROW_BLANK_H

#include "arrow/select.h"

/* Makes zero or empty each slot that is null, that lies under a null parent, or that a sparse union
 * does not choose. `array` is a result of tam_select() for a field that is no projection; buffers
 * that it shares are replaced, not written to, and its dictionaries are left alone. The caller
 * releases it, even on failure. The selector's owner is not used. */
TAM_MUST_USE int tam_blank_hidden(const struct tam_selector *selector,
                                  const struct tam_field *field, struct ArrowArray *array);

#endif
