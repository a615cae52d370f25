/* Gives an array that values.h and levels.h made one of the layouts that they do not make: views of
 * strings, list views, or lists of a fixed size. */
#ifndef TAMIS_ENCODING_RELAYOUT_H
#define TAMIS_ENCODING_RELAYOUT_H

#include "encoding/decoder.h"

/* Replaces an array of `from` with one of `to`. The two differ only in those layouts, at any depth.
 * Views come from offsets of 32 bits, and list views from offsets of their own width. Children that
 * are zeroed stay so. EINVAL if a list does not have its fixed size. The caller releases the array,
 * also after a failure. */
TAM_MUST_USE int tam_relayout(struct tam_decoder *decoder, const struct tam_field *from,
                              const struct tam_field *to, struct ArrowArray *array);

#endif
