/* The interface to a file system: stat, list and open. Every reader finds and opens its files
 * through it.
 *
 * A failure returns an errno value, with a message that starts with the path. */
#ifndef TAMIS_FORMATS_IO_STORAGE_H
#define TAMIS_FORMATS_IO_STORAGE_H

#include "base/arena.h"
#include "formats/io/file.h"

/* A storage back end. All its functions follow symbolic links. */
struct tam_storage {
    int (*stat)(const struct tam_storage *storage, const char *path, struct tam_file_info *out,
                tamis_error *error);
    /* The names in a folder, in any order. */
    int (*list)(const struct tam_storage *storage, struct tam_arena *arena, const char *path,
                char ***names, size_t *n_names, tamis_error *error);
    /* Opens a regular file. Any other kind gives EINVAL. */
    int (*open)(const struct tam_storage *storage, const char *path, struct tam_file **out,
                tamis_error *error);
};

TAM_MUST_USE static inline int tam_storage_stat(const struct tam_storage *storage, const char *path,
                                                struct tam_file_info *out, tamis_error *error)
{
    return storage->stat(storage, path, out, error);
}

TAM_MUST_USE static inline int tam_storage_open(const struct tam_storage *storage, const char *path,
                                                struct tam_file **out, tamis_error *error)
{
    return storage->open(storage, path, out, error);
}

/* Opens a file and reads all of it, for tam_file_bytes(). */
TAM_MUST_USE int tam_storage_load(const struct tam_storage *storage, const char *path,
                                  struct tam_file **out, tamis_error *error);

/* The names in a folder, in bytewise order. */
TAM_MUST_USE int tam_storage_list(const struct tam_storage *storage, struct tam_arena *arena,
                                  const char *path, char ***names, size_t *n_names,
                                  tamis_error *error);

/* Bytewise order of names, for qsort() and bsearch(). */
int tam_compare_names(const void *a, const void *b);

#endif
