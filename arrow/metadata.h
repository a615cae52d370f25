/* The metadata of a field: a count of pairs, then each key and each value after its length. */
#ifndef TAMIS_ARROW_METADATA_H
#define TAMIS_ARROW_METADATA_H

#include "arrow/field.h"

/* `data` is NULL if there is no such key. */
struct tam_bytes tam_metadata_get(const struct tam_field *field, const char *key);

/* Both give the field a changed copy. A value of NULL removes the key. */
TAM_MUST_USE int tam_metadata_set(struct tam_arena *arena, struct tam_field *field, const char *key,
                                  const char *value, tamis_error *error);

/* Leaves an extension type's storage. */
TAM_MUST_USE int tam_metadata_drop_extension(struct tam_arena *arena, struct tam_field *field,
                                             tamis_error *error);

#endif
