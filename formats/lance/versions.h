/* Finds the manifest of a Lance dataset's version, given its number or its tag, or that of the
 * latest version. */
#ifndef TAMIS_FORMATS_LANCE_VERSIONS_H
#define TAMIS_FORMATS_LANCE_VERSIONS_H

#include <tamis/formats.h>

#include "formats/io/storage.h"

struct tam_lance_checkout {
    const struct tam_storage *storage;
    const char *folder; /* the dataset's, or that of the branch which a tag names */
    const char *place;  /* that folder's absolute path */
    const char *manifest;
    struct tam_file_info manifest_info; /* from before it was read */
    uint64_t version;
};

/* Whether a folder is a dataset, whatever it is called. */
TAM_MUST_USE int tam_lance_is_dataset(const struct tam_storage *storage, const char *folder,
                                      bool *out, tamis_error *error);

/* Finds the manifest of the version or tag in `options`, or else of the latest version. Returns
 * ENOENT if there is no such version or tag. */
TAM_MUST_USE int tam_lance_check_out(struct tam_arena *arena, const char *folder,
                                     const tamis_open_options *options,
                                     struct tam_lance_checkout *out, tamis_error *error);

/* Whether a relative path read from a dataset's files stays inside the folder that it is joined
 * to. */
bool tam_lance_stays_below(const char *path);

#endif
