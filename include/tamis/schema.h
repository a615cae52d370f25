/* Functions on Arrow schemas. All are thread-safe. */
#ifndef TAMIS_SCHEMA_H
#define TAMIS_SCHEMA_H

#include <tamis/arrow.h>
#include <tamis/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The schema for people: a line for each column, with its type as error messages spell it. The
 * caller frees *text with tamis_free(). */
TAMIS_API int tamis_schema_describe(const struct ArrowSchema *schema, char **text,
                                    tamis_error *error);

/* Widens a pruned schema for an engine that finds the children of a struct by position. The
 * top-level columns stay as requested. Each struct below them, also in lists and maps, gets all
 * the children that it has in `table`, in that order; one that asks for a child which `table`
 * lacks is left alone. Names match exactly. The caller releases *out. */
TAMIS_API int tamis_schema_widen(const struct ArrowSchema *table,
                                 const struct ArrowSchema *requested, struct ArrowSchema *out,
                                 tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
