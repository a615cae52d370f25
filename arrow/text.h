/* Checks that the strings in an array are UTF-8. */
#ifndef TAMIS_ARROW_TEXT_H
#define TAMIS_ARROW_TEXT_H

#include "arrow/view.h"

/* Whether every string of a valid array is UTF-8, also in its children and dictionaries. The array
 * is as tam_select() makes it: its children are in the order of the field's. */
bool tam_has_only_utf8(const struct tam_field *field, const struct ArrowArray *array);

#endif
