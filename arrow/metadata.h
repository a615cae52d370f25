/* Reads and edits a field's key-value metadata. As in the C Data Interface, it is stored as a count
 * of pairs, followed by each key and each value with its length in front. */
#ifndef TAMIS_ARROW_METADATA_H
#define TAMIS_ARROW_METADATA_H

#include "arrow/field.h"

/* Returns the value of `key`. Its `data` is NULL if there is no such key. */
struct tam_bytes tam_metadata_get(const struct tam_field *field, const char *key);

/* Sets `key` to `value`, or removes it if `value` is NULL. The field gets a new copy of its
 * metadata in the arena, and the old bytes are not changed. */
TAM_MUST_USE int tam_metadata_set(struct tam_arena *arena, struct tam_field *field, const char *key,
                                  const char *value, tamis_error *error);

struct tam_metadata_pair {
    struct tam_bytes key, value;
};

/* Replaces the field's metadata with these pairs. */
TAM_MUST_USE int tam_metadata_assign(struct tam_arena *arena, struct tam_field *field,
                                     const struct tam_metadata_pair *pairs, size_t n_pairs,
                                     tamis_error *error);

/* Removes the keys that make the field an extension type, so that it has its storage type. This too
 * makes a new copy. */
TAM_MUST_USE int tam_metadata_drop_extension(struct tam_arena *arena, struct tam_field *field,
                                             tamis_error *error);

#endif
