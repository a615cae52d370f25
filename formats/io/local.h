/* The two back ends for this machine's files: one reads them, and the other maps them. */
#ifndef TAMIS_FORMATS_IO_LOCAL_H
#define TAMIS_FORMATS_IO_LOCAL_H

#include "formats/io/storage.h"

/* A mapped file shows what is written into it later, and raises SIGBUS once it is cut short. */
const struct tam_storage *tam_local_storage(bool memory_map);

TAM_MUST_USE static inline int tam_local_stat(const char *path, struct tam_file_info *out,
                                              tamis_error *error)
{
    return tam_storage_stat(tam_local_storage(false), path, out, error);
}

TAM_MUST_USE static inline int tam_local_list(struct tam_arena *arena, const char *path,
                                              char ***names, size_t *n_names, tamis_error *error)
{
    return tam_storage_list(tam_local_storage(false), arena, path, names, n_names, error);
}

/* What is left to read of a regular file's descriptor, which stays the caller's. Sets *out to NULL
 * if the descriptor is of another kind. `name` is for messages. */
TAM_MUST_USE int tam_local_open_fd(int fd, const char *name, bool memory_map, struct tam_file **out,
                                   tamis_error *error);

/* Waits until any write to a file, from now on, will change the version that `info` has. */
void tam_local_settle(const struct tam_file_info *info);

#endif
