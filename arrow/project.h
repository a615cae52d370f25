/* Projections. A projection is a copy of a schema with only some of its fields. Each of those keeps
 * its position and id from the full schema. */
#ifndef TAMIS_ARROW_PROJECT_H
#define TAMIS_ARROW_PROJECT_H

#include "arrow/name.h"

/* Projects `schema` on a list of columns, named as in tamis_scan_options. NULL keeps all columns.
 * The result points into `schema`. */
TAM_MUST_USE int tam_project(struct tam_arena *arena, const struct tam_field *schema,
                             const char *const *columns, size_t n_columns, bool widen_structs,
                             struct tam_field *out, tamis_error *error);

/* Projects `field` on the fields for which wanted[id] is set. */
TAM_MUST_USE int tam_project_wanted(struct tam_arena *arena, const struct tam_field *field,
                                    const uint8_t *wanted, struct tam_field *out,
                                    tamis_error *error);

/* Sets wanted[id] for `field` and all its descendants. `field` may be a projection. */
void tam_field_mark(const struct tam_field *field, uint8_t *wanted);

#endif
