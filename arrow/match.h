/* Checks that arrays of the type `found` can be used where `expected` is required. A mismatch gives
 * EINVAL, with a message that names the difference. Metadata is ignored, and so are the names of
 * the children of lists and maps. */
#ifndef TAMIS_ARROW_MATCH_H
#define TAMIS_ARROW_MATCH_H

#include "arrow/field.h"

TAM_MUST_USE int tam_match_types(const struct tam_field *expected, const struct tam_field *found,
                                 tamis_error *error);

/* Compares the names, order and types of the columns of two schemas. */
TAM_MUST_USE int tam_match_columns(const struct tam_field *expected, const struct tam_field *found,
                                   tamis_error *error);

#endif
