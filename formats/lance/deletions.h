/* The deletion file of a fragment. */
#ifndef TAMIS_FORMATS_LANCE_DELETIONS_H
#define TAMIS_FORMATS_LANCE_DELETIONS_H

#include "formats/lance/dataset.h"

/* The mask of the deleted ones among a fragment's `rows` rows, followed by a word of zeros. The
 * caller frees it. */
TAM_MUST_USE int tam_lance_deletions_read(const struct tam_lance_fragment *fragment, uint64_t rows,
                                          uint64_t **out, tamis_error *error);

/* Clears those rows in a bitmap over `rows` rows from `start`. */
void tam_lance_deletions_apply(const uint64_t *deleted, size_t start, size_t rows,
                               uint64_t *bitmap);

#endif
