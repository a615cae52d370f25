/* Functions on Arrow schemas. All are thread-safe. Unless a comment says otherwise, a schema is
 * that of record batches: EINVAL unless it is a struct. */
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

/* A copy of any schema or field, which the caller releases. */
TAMIS_API int tamis_schema_copy(const struct ArrowSchema *schema, struct ArrowSchema *out,
                                tamis_error *error);

/* Whether batches of the schema `found` can pass for those of `expected`, which their arrays alone
 * do not show. If not, EINVAL says what differs. Nullability and metadata do not count. */
TAMIS_API int tamis_schema_check(const struct ArrowSchema *expected,
                                 const struct ArrowSchema *found, tamis_error *error);

/* Checks all that can be known of an array of any type, for hosts that cannot vouch for it: its
 * shape, null counts, offsets, views, dictionary codes, union tags and run ends, also in rows of
 * its children that it does not use. EINVAL names the column and the row. It takes time in
 * proportion to the rows.
 *
 * The C Data Interface does not carry the sizes of buffers, so they are still trusted to be what
 * the length and the last offset imply. Strings need not be UTF-8. */
TAMIS_API int tamis_array_validate(const struct ArrowSchema *schema, const struct ArrowArray *array,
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
