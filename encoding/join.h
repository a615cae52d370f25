/* Makes one array of the rows of several pages, each of which may have a dictionary of its own. */
#ifndef TAMIS_ENCODING_JOIN_H
#define TAMIS_ENCODING_JOIN_H

#include "encoding/decoder.h"

/* The parts are valid arrays of the field, without offsets. A dictionary may lie below fixed-size
 * lists, but below no other type. A child that is zeroed in the parts gets no rows. The caller
 * releases *out, also after a failure. */
TAM_MUST_USE int tam_join(struct tam_decoder *decoder, const struct tam_field *field,
                          struct tam_held *const *parts, size_t n_parts, struct ArrowArray *out);

#endif
