/* Jansson's parser, kept from overrunning the stack, or the heap when that runs out. */
#ifndef TAMIS_FORMATS_JSON_JANSSON_LOAD_H
#define TAMIS_FORMATS_JSON_JANSSON_LOAD_H

#include <jansson.h>

#include "base/text.h"

/* Spark's JSON takes three levels for each nested type. */
#define TAM_MAX_JSON_DEPTH 256

/* As json_loadb() of any kind of value. EINVAL sets `fault`; the other failures, EOVERFLOW and
 * ENOMEM, have no words. */
TAM_MUST_USE int tam_jansson_load(struct tam_bytes text, size_t flags, json_t **out,
                                  json_error_t *fault);

#endif
