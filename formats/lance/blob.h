/* Blob columns. Their bytes are never read: a scan gives a struct that says where each lies. */
#ifndef TAMIS_FORMATS_LANCE_BLOB_H
#define TAMIS_FORMATS_LANCE_BLOB_H

#include "column/field.h"

bool tam_lance_is_blob(const struct tam_field *field);

/* Gives a blob field, which has its listed type, the type, the children and the metadata of that
 * struct instead. The children have no ids yet. */
TAM_MUST_USE int tam_lance_describe_blob(struct tam_arena *arena, struct tam_field *field,
                                         tamis_error *error);

#endif
