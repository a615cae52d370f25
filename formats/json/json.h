/* Helpers around Jansson that report failures as a status and a tamis_error. No message quotes the
 * JSON, which may hold secrets. */
#ifndef TAMIS_FORMATS_JSON_JSON_H
#define TAMIS_FORMATS_JSON_JSON_H

#include <jansson.h>

#include "base/text.h"

/* Parses a JSON object from UTF-8 or UTF-16 text. `what` names the text in error messages. The
 * caller drops the reference to *out. */
TAM_MUST_USE int tam_json_parse(struct tam_bytes text, const char *what, json_t **out,
                                tamis_error *error);

/* Serializes a value on one line. The caller frees *out. */
TAM_MUST_USE int tam_json_print(const json_t *value, size_t flags, char **out, tamis_error *error);

/* Returns a member of an object, or NULL if it is missing or null. */
json_t *tam_json_get(const json_t *object, const char *key);

/* Returns the text of a string. Returns NULL for any other value, and for a string with a NUL in
 * it, which C would truncate. */
const char *tam_json_text(const json_t *value);

/* If the value is a whole number, written as either an integer or a real, sets *out and returns
 * true. */
bool tam_json_whole(const json_t *value, int64_t *out);

/* Each reads a member of one type into *out. A member that is missing or null leaves *out
 * unchanged, and one of another type gives EINVAL. */
TAM_MUST_USE int tam_json_integer(const json_t *object, const char *key, int64_t *out,
                                  tamis_error *error);
TAM_MUST_USE int tam_json_string(const json_t *object, const char *key, const char **out,
                                 tamis_error *error);
TAM_MUST_USE int tam_json_boolean(const json_t *object, const char *key, bool *out,
                                  tamis_error *error);
TAM_MUST_USE int tam_json_array(const json_t *object, const char *key, const json_t **out,
                                tamis_error *error);

/* Add a value to an object or an array, and take ownership of it even on failure. A NULL value
 * gives ENOMEM, so the result of a Jansson constructor can be passed unchecked. */
TAM_MUST_USE int tam_json_set(json_t *object, const char *key, json_t *value, tamis_error *error);
TAM_MUST_USE int tam_json_append(json_t *array, json_t *value, tamis_error *error);

#endif
