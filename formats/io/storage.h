/* The interface to a file system: stat, list and open. Every reader finds and opens its files
 * through it. The back ends are local files (local.h), and a host's own, which is called remote
 * (formats/remote/).
 *
 * A failure returns an errno value, with a message that starts with the path. */
#ifndef TAMIS_FORMATS_IO_STORAGE_H
#define TAMIS_FORMATS_IO_STORAGE_H

#include <tamis/formats.h>

#include "base/arena.h"
#include "formats/io/file.h"

struct tam_folder_entries {
    struct tam_folder_entry *items;
    size_t count;
};

struct tam_folder_entry {
    char *name;                       /* first, for tam_compare_names() */
    const struct tam_file_info *info; /* NULL if only a stat can tell */
    struct tam_folder_entries below;  /* of a folder, if they came with the listing */
};

/* A storage back end. All its functions follow symbolic links. */
struct tam_storage {
    int (*stat)(const struct tam_storage *storage, const char *path, struct tam_file_info *out,
                tamis_error *error);
    /* The entries of a folder, in any order. If `recursive` is set, they may instead be all the
     * files below it, with slashes in their names. */
    int (*list)(const struct tam_storage *storage, struct tam_arena *arena, const char *path,
                bool recursive, struct tam_folder_entries *out, tamis_error *error);
    /* Opens a regular file. Any other kind gives EINVAL. If the caller has seen the file before, it
     * passes that as `known`, and a back end may then leave it to the reads to find a change. */
    int (*open)(const struct tam_storage *storage, const char *path,
                const struct tam_file_info *known, struct tam_file **out, tamis_error *error);

    /* The rest is NULL unless it is remote. */

    /* Starts the requests that a stat of the path needs, or if `opens` an open and the read of its
     * tail. The next such call then gets an answer that is as old as this one. */
    void (*expect)(const struct tam_storage *storage, const char *path,
                   const struct tam_file_info *known, bool opens);
    struct tam_ref *owner; /* whoever keeps the storage holds a reference to this */
};

/* The host's storage if the options have one, or else a local one. */
const struct tam_storage *tam_storage_of(const tamis_open_options *options);

static inline bool tam_storage_is_remote(const struct tam_storage *storage)
{
    return storage->expect;
}

static inline const struct tam_storage *tam_storage_retain(const struct tam_storage *storage)
{
    if (storage && storage->owner)
        tam_retain(storage->owner);
    return storage;
}

/* Accepts NULL. */
static inline void tam_storage_release(const struct tam_storage *storage)
{
    if (storage)
        tam_release(storage->owner);
}

TAM_MUST_USE static inline int tam_storage_stat(const struct tam_storage *storage, const char *path,
                                                struct tam_file_info *out, tamis_error *error)
{
    return storage->stat(storage, path, out, error);
}

TAM_MUST_USE static inline int tam_storage_open(const struct tam_storage *storage, const char *path,
                                                const struct tam_file_info *known,
                                                struct tam_file **out, tamis_error *error)
{
    return storage->open(storage, path, known, out, error);
}

/* Whether a failure must end the call, even where it could do without the file. */
static inline bool tam_is_fatal(int status)
{
    return status == ENOMEM || status == ECANCELED || status == ETIMEDOUT;
}

/* These two let the waits for several files overlap. `path` may be NULL, for want of memory. */

static inline void tam_storage_expect_stat(const struct tam_storage *storage, const char *path)
{
    if (storage->expect && path)
        storage->expect(storage, path, NULL, false);
}

static inline void tam_storage_expect_open(const struct tam_storage *storage, const char *path,
                                           const struct tam_file_info *known)
{
    if (storage->expect && path)
        storage->expect(storage, path, known, true);
}

/* Opens a file and reads all of it, for tam_file_bytes(). It is never mapped. */
TAM_MUST_USE int tam_storage_load(const struct tam_storage *storage, const char *path,
                                  struct tam_file **out, tamis_error *error);

/* The names in a folder, in bytewise order. */
TAM_MUST_USE int tam_storage_list(const struct tam_storage *storage, struct tam_arena *arena,
                                  const char *path, char ***names, size_t *n_names,
                                  tamis_error *error);

/* Turns what `list` gave, or the `below` of an entry, into the entries of that one folder, in
 * bytewise order. */
TAM_MUST_USE int tam_entries_group(struct tam_arena *arena, struct tam_folder_entries *entries,
                                   tamis_error *error);

/* As tam_path_anchor() and tam_path_resolve(), but a remote path is only copied. */
char *tam_storage_anchor(const struct tam_storage *storage, struct tam_arena *arena,
                         const char *path);
char *tam_storage_resolve(const struct tam_storage *storage, struct tam_arena *arena,
                          const char *path);

/* Bytewise order of names, for qsort() and bsearch(). */
int tam_compare_names(const void *a, const void *b);

#endif
