/* A wrapper that makes Jansson's parser safe: deep nesting cannot overflow the stack, and running
 * out of memory cannot corrupt the heap. */
#ifndef TAMIS_FORMATS_JSON_JANSSON_LOAD_H
#define TAMIS_FORMATS_JSON_JANSSON_LOAD_H

#include <jansson.h>

#include "base/text.h"

/* Spark's JSON takes three levels for each nested type. */
#define TAM_MAX_JSON_DEPTH 256

/* Like json_loadb(), and accepts any kind of top-level value. Returns EINVAL for malformed text,
 * with the details in *fault. EOVERFLOW and ENOMEM come without a message. */
TAM_MUST_USE int tam_jansson_load(struct tam_bytes text, size_t flags, json_t **out,
                                  json_error_t *fault);

#endif
