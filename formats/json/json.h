/* Jansson, with our way to fail. No message quotes the JSON, which may hold secrets. */
#ifndef TAMIS_FORMATS_JSON_JSON_H
#define TAMIS_FORMATS_JSON_JSON_H

#include <jansson.h>

#include "base/text.h"

/* An object, in UTF-8 or UTF-16. `what` names it in a message. The caller drops the reference. */
TAM_MUST_USE int tam_json_parse(struct tam_bytes text, const char *what, json_t **out,
                                tamis_error *error);

/* On one line. The caller frees *out. */
TAM_MUST_USE int tam_json_print(const json_t *value, size_t flags, char **out, tamis_error *error);

/* NULL if the member is missing or null. */
json_t *tam_json_get(const json_t *object, const char *key);

/* NULL unless it is a string without a NUL, at which C would cut it short. */
const char *tam_json_text(const json_t *value);

/* Whether it is a whole number, however spelled. */
bool tam_json_whole(const json_t *value, int64_t *out);

/* Each leaves *out alone if the member is missing or null, and is EINVAL for another type. */
TAM_MUST_USE int tam_json_integer(const json_t *object, const char *key, int64_t *out,
                                  tamis_error *error);
TAM_MUST_USE int tam_json_string(const json_t *object, const char *key, const char **out,
                                 tamis_error *error);
TAM_MUST_USE int tam_json_boolean(const json_t *object, const char *key, bool *out,
                                  tamis_error *error);
TAM_MUST_USE int tam_json_array(const json_t *object, const char *key, const json_t **out,
                                tamis_error *error);

/* Both take the value, even on failure. One that is NULL is ENOMEM. */
TAM_MUST_USE int tam_json_set(json_t *object, const char *key, json_t *value, tamis_error *error);
TAM_MUST_USE int tam_json_append(json_t *array, json_t *value, tamis_error *error);

#endif
