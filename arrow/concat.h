/* An array that grows at its end, in linear time, while earlier states of it are in use. */
#ifndef TAMIS_ARROW_CONCAT_H
#define TAMIS_ARROW_CONCAT_H

#include "arrow/array.h"

struct tam_concat;

/* The field and the pool are borrowed, by all calls but tam_concat_free(). */
TAM_MUST_USE int tam_concat_new(const struct tam_field *field, struct tam_pool *pool,
                                struct tam_concat **out, tamis_error *error);

/* Copies all the rows of a valid array. Codes are copied as they are, and the last part's
 * dictionaries serve them all. EOVERFLOW if offsets or run ends become too narrow. After a failure
 * the only call left is tam_concat_free(). */
TAM_MUST_USE int tam_concat_append(struct tam_concat *concat, struct tam_held *part,
                                   tamis_error *error);

/* The rows so far, with an offset of 0 and no spare rows in any node. Copies only bitmaps. */
TAM_MUST_USE int tam_concat_snapshot(const struct tam_concat *concat, struct ArrowArray *out,
                                     tamis_error *error);

/* Accepts NULL. */
void tam_concat_free(struct tam_concat *concat);

#endif
