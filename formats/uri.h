/* Recognizes URIs, and converts `file:` URIs to local paths. */
#ifndef TAMIS_FORMATS_URI_H
#define TAMIS_FORMATS_URI_H

#include "formats/io/storage.h"

/* Sets *out to `place` if that is a path, or to the path inside it if it is a `file:` URI. Any
 * other URI gives ENOTSUP. */
TAM_MUST_USE int tam_local_path(struct tam_arena *arena, const char *place, const char **out,
                                tamis_error *error);

/* Whether a place is a URI other than a local `file:` one. */
bool tam_is_remote_uri(const char *place);

/* As tam_local_path(), but a remote storage takes any place that holds no credentials. */
TAM_MUST_USE int tam_storage_path(const struct tam_storage *storage, struct tam_arena *arena,
                                  const char *place, const char **out, tamis_error *error);

/* Decodes percent escapes. A `%` that does not start an escape is kept. */
TAM_MUST_USE int tam_uri_unescape(struct tam_arena *arena, const char *text, const char **out,
                                  tamis_error *error);

/* Returns `prefix`, unchanged, followed by `path` with percent escapes. Returns NULL only when out
 * of memory. */
char *tam_uri_escape(struct tam_arena *arena, const char *prefix, const char *path);

#endif
