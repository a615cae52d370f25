/* Converts Databend's JSONB, in which Lance stores JSON columns as large binary, back to JSON
 * text. */
#ifndef TAMIS_FORMATS_LANCE_JSONB_H
#define TAMIS_FORMATS_LANCE_JSONB_H

#include "arrow/array.h"

/* Replaces an array of large binary by one of the strings of `field`, spelled as Lance does. */
TAM_MUST_USE int tam_lance_jsonb_to_text(struct tam_pool *pool, const struct tam_field *field,
                                         struct ArrowArray *array, tamis_error *error);

#endif
