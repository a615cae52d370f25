/* The deleted rows of a fragment, from its deletion file or from the manifest. */
#ifndef TAMIS_FORMATS_LANCE_DELETIONS_H
#define TAMIS_FORMATS_LANCE_DELETIONS_H

#include "formats/lance/dataset.h"

/* A mask in blocks, of which only those with a deleted row exist: a damaged manifest may claim
 * billions of rows. Starts zeroed. */
struct tam_lance_deleted {
    struct tam_arena arena;
    uint64_t **blocks;
};

/* Which of a fragment's `rows` rows are deleted. The caller frees out->arena, also on failure. */
TAM_MUST_USE int tam_lance_deletions_read(const struct tam_lance_fragment *fragment, uint64_t rows,
                                          struct tam_lance_deleted *out, tamis_error *error);

/* Clears those rows in a bitmap over `rows` rows from `start`. */
void tam_lance_deletions_apply(const struct tam_lance_deleted *deleted, size_t start, size_t rows,
                               uint64_t *bitmap);

#endif
