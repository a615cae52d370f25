/* Places that are given as URIs. */
#ifndef TAMIS_FORMATS_URI_H
#define TAMIS_FORMATS_URI_H

#include "base/arena.h"
#include "base/error.h"

/* A path as it is, or the path of a `file:` URI. ENOTSUP for a URI of any other place. */
TAM_MUST_USE int tam_local_path(struct tam_arena *arena, const char *place, const char **out,
                                tamis_error *error);

/* Percent escapes. A `%` that starts none stands for itself. */
TAM_MUST_USE int tam_uri_unescape(struct tam_arena *arena, const char *text, const char **out,
                                  tamis_error *error);

/* The prefix as it is, then the path with escapes. NULL only when out of memory. */
char *tam_uri_escape(struct tam_arena *arena, const char *prefix, const char *path);

#endif
