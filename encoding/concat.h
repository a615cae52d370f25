/* An Arrow array that grows at its end, in linear time, while snapshots of it are in use. */
#ifndef TAMIS_ENCODING_CONCAT_H
#define TAMIS_ENCODING_CONCAT_H

#include "encoding/decoder.h"

struct tam_concat;

/* `expected` is the final number of rows, or 0 if that is unknown. The field is borrowed by all
 * calls but tam_concat_free(). None of them needs the decoder's scratch space. */
TAM_MUST_USE int tam_concat_new(struct tam_decoder *decoder, const struct tam_field *field,
                                size_t expected, struct tam_concat **out);

/* Copies all the rows of a valid array, but for children that are zeroed. Codes are copied as they
 * are, and the last part's dictionaries serve them all. EOVERFLOW if offsets or run ends become too
 * narrow. After a failure the only call left is tam_concat_free(). */
TAM_MUST_USE int tam_concat_append(struct tam_decoder *decoder, struct tam_concat *concat,
                                   struct tam_held *part);

/* The rows so far, with an offset of 0 and no spare rows in any node. Copies only bitmaps. */
TAM_MUST_USE int tam_concat_snapshot(struct tam_decoder *decoder, struct tam_concat *concat,
                                     struct ArrowArray *out);

/* Accepts NULL. */
void tam_concat_free(struct tam_concat *concat);

#endif
