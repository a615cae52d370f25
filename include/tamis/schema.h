/* Functions on Arrow schemas. All are thread-safe. Unless a comment says otherwise, a schema must
 * describe record batches: any type but a struct gives EINVAL. */
#ifndef TAMIS_SCHEMA_H
#define TAMIS_SCHEMA_H

#include <tamis/arrow.h>
#include <tamis/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Describes a schema in text for people to read: one line for each column, with its type spelled as
 * in error messages. The caller frees *text with tamis_free(). */
TAMIS_API int tamis_schema_describe(const struct ArrowSchema *schema, char **text,
                                    tamis_error *error);

/* Copies a schema or a field, of any type, to *out. The caller releases the copy. */
TAMIS_API int tamis_schema_copy(const struct ArrowSchema *schema, struct ArrowSchema *out,
                                tamis_error *error);

/* Checks that batches of the schema `found` can be used where `expected` is required, which cannot
 * be told from the arrays alone. If not, returns EINVAL with a message that names the difference.
 * Nullability and metadata are ignored. */
TAMIS_API int tamis_schema_check(const struct ArrowSchema *expected,
                                 const struct ArrowSchema *found, tamis_error *error);

/* Validates an array of any type, for hosts that cannot vouch for their input. Checks the shape,
 * null counts, offsets, views, dictionary codes, union tags and run ends, including those in child
 * rows that the array does not use. On failure, returns EINVAL with a message that names the column
 * and the row. Takes time proportional to the number of rows.
 *
 * The C Data Interface does not carry the sizes of buffers, so each buffer is still trusted to be
 * as large as the length and the last offset imply. Strings are not checked for valid UTF-8. */
TAMIS_API int tamis_array_validate(const struct ArrowSchema *schema, const struct ArrowArray *array,
                                   tamis_error *error);

/* Restores the struct fields that were pruned from `requested`, for an engine that finds the
 * children of a struct by position. `table` is the full schema.
 *
 * *out has the top-level columns of `requested`. Every struct among or inside them, also in lists
 * and maps, gets all the children that it has in `table`, in the order of `table`. A struct that
 * requests a child which `table` lacks is left unchanged. Names must match exactly. The caller
 * releases *out. */
TAMIS_API int tamis_schema_widen(const struct ArrowSchema *table,
                                 const struct ArrowSchema *requested, struct ArrowSchema *out,
                                 tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
