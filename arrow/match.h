/* Whether arrays of one schema can pass for those of another. A failure is EINVAL, and says what
 * differs. Metadata and the names that lists and maps give their children do not count. */
#ifndef TAMIS_ARROW_MATCH_H
#define TAMIS_ARROW_MATCH_H

#include "arrow/field.h"

TAM_MUST_USE int tam_match_types(const struct tam_field *expected, const struct tam_field *found,
                                 tamis_error *error);

/* The names, order and types of the columns. */
TAM_MUST_USE int tam_match_columns(const struct tam_field *expected, const struct tam_field *found,
                                   tamis_error *error);

/* Also that `found` allows no null where `expected` rules them out. */
TAM_MUST_USE int tam_match_schemas(const struct tam_field *expected, const struct tam_field *found,
                                   tamis_error *error);

#endif
