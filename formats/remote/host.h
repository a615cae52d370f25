/* Calls the callbacks of a host's storage, and checks their answers. The calls block. Their
 * messages do not name the path. */
#ifndef TAMIS_FORMATS_REMOTE_HOST_H
#define TAMIS_FORMATS_REMOTE_HOST_H

#include <tamis/storage.h>

#include "formats/io/storage.h"

struct tam_host {
    tamis_storage_callbacks calls; /* with the defaults filled in */
    void *state;
};

struct tamis_file_list {
    struct tam_arena arena;
    struct tam_folder_entry *entries;
    size_t count;
};

/* Differs for each stat or listing that finds a file too new, and is 0 for other files. */
static inline uint64_t tam_sighting_of(const struct tam_file_info *info)
{
    return info->node[0];
}

/* After a failure, `calls.close` is still set if the host gave one. */
TAM_MUST_USE int tam_host_init(struct tam_host *host, const tamis_storage_callbacks *callbacks,
                               void *state, tamis_error *error);

TAM_MUST_USE int tam_host_stat(const struct tam_host *host, const char *path,
                               struct tam_file_info *out, tamis_error *error);

TAM_MUST_USE int tam_host_list(const struct tam_host *host, const char *path, bool recursive,
                               tamis_file_list *out, tamis_error *error);

/* Reads the whole range, but does not check the file's version. */
TAM_MUST_USE int tam_host_read(const struct tam_host *host, const char *path,
                               const struct tam_file_info *info, struct tam_transfer transfer,
                               tamis_error *error);

/* ESTALE unless the file is still this version. */
TAM_MUST_USE int tam_host_check(const struct tam_host *host, const char *path,
                                const struct tam_file_info *info, tamis_error *error);

#endif
