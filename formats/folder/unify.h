/* Finds one schema for files whose columns differ. adapt.h converts their arrays to it. */
#ifndef TAMIS_FORMATS_FOLDER_UNIFY_H
#define TAMIS_FORMATS_FOLDER_UNIFY_H

#include "arrow/field.h"

/* A schema that grows to suit the files that it is shown. Start it with a schema that has its
 * names indexed and outlives it, and free the arena at the end. */
struct tam_unified {
    const struct tam_field *schema;
    struct tam_arena arena;
};

/* Widens the schema to suit another, and sets *changed if it had to. Columns and the fields of
 * structs are matched by name. If `used` is not NULL, it has a flag for each column by position,
 * and no other column is widened or added. EINVAL if no type suits a column of both. */
TAM_MUST_USE int tam_unify(struct tam_unified *unified, const struct tam_field *other,
                           const bool *used, bool *changed, tamis_error *error);

/* Lets the used columns hold nulls at every depth, as files that were not looked at may need. */
TAM_MUST_USE int tam_unify_unseen(struct tam_unified *unified, const bool *used, bool *changed,
                                  tamis_error *error);

/* EINVAL if two files give a field, or one below it, different extension types or parameters, such
 * as the shape of a tensor. The same bytes would mean something else. */
TAM_MUST_USE int tam_check_extensions(const struct tam_field *ours, const struct tam_field *theirs,
                                      tamis_error *error);

/* Looks in `other` for a new name that differs only in case from the i-th child of `parent`, or
 * from a field of a struct below it. A query that spells it so would be bound to the wrong field.
 * Returns that name, or NULL. */
const char *tam_other_spelling(const struct tam_field *parent, size_t i,
                               const struct tam_field *other);

/* Sets *out to the child of `other` that holds the values of the i-th child of `parent`, or to NULL
 * if it has none. Both are of the same kind of type. EINVAL if a repeated name leaves it open. */
TAM_MUST_USE int tam_counterpart(const struct tam_field *parent, size_t i,
                                 const struct tam_field *other, const struct tam_field **out,
                                 tamis_error *error);

#endif
