/* Lance's blob columns. The bytes of a blob are never read: a scan returns a struct with its
 * position and size. */
#ifndef TAMIS_FORMATS_LANCE_BLOB_H
#define TAMIS_FORMATS_LANCE_BLOB_H

#include "arrow/field.h"

/* The members of that struct in version 2 of blobs. Version 1 has only the position and the size.
 */
enum tam_lance_blob_member {
    TAM_BLOB_KIND,
    TAM_BLOB_POSITION,
    TAM_BLOB_SIZE,
    TAM_BLOB_ID,
    TAM_BLOB_URI,
    TAM_BLOB_MEMBERS,
};

bool tam_lance_is_blob(const struct tam_field *field);

/* For a field that has been described. Its older files may still hold version 1, whose missing
 * members are then 0 or empty. */
static inline bool tam_lance_is_blob_v2(const struct tam_field *field)
{
    return field->n_children == TAM_BLOB_MEMBERS && tam_lance_is_blob(field);
}

/* Gives a blob field, which has its listed type, the type, the children and the metadata of that
 * struct instead. The children have no ids yet. */
TAM_MUST_USE int tam_lance_describe_blob(struct tam_arena *arena, struct tam_field *field,
                                         tamis_error *error);

#endif
