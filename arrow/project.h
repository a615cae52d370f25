/* Projections: copies of a schema with fewer fields, each of which remembers its place. */
#ifndef TAMIS_ARROW_PROJECT_H
#define TAMIS_ARROW_PROJECT_H

#include "arrow/name.h"

/* The projection on a list of columns, as tamis_scan_options describes it; NULL keeps all. It
 * points into `schema`. */
TAM_MUST_USE int tam_project(struct tam_arena *arena, const struct tam_field *schema,
                             const char *const *columns, size_t n_columns, bool widen_structs,
                             struct tam_field *out, tamis_error *error);

/* The projection on the fields whose flag is set in `wanted`, which goes by field id. */
TAM_MUST_USE int tam_project_wanted(struct tam_arena *arena, const struct tam_field *field,
                                    const uint8_t *wanted, struct tam_field *out,
                                    tamis_error *error);

/* Sets the flags of a field, or of a projection of it, and of all below. */
void tam_field_mark(const struct tam_field *field, uint8_t *wanted);

#endif
