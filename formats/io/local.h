/* The two storage back ends for local files: one reads them, and the other maps them into
 * memory. */
#ifndef TAMIS_FORMATS_IO_LOCAL_H
#define TAMIS_FORMATS_IO_LOCAL_H

#include "formats/io/storage.h"

/* Returns one of the two back ends. Note that a mapped file shows later writes, and raises SIGBUS
 * if it is truncated. */
const struct tam_storage *tam_local_storage(bool memory_map);

/* A stat that leaves `local_version` 0, as finding that may take reading the file. */
TAM_MUST_USE static inline int tam_local_stat(const char *path, struct tam_file_info *out,
                                              tamis_error *error)
{
    return tam_storage_stat(tam_local_storage(true), path, out, error);
}

TAM_MUST_USE static inline int tam_local_list(struct tam_arena *arena, const char *path,
                                              char ***names, size_t *n_names, tamis_error *error)
{
    return tam_storage_list(tam_local_storage(false), arena, path, names, n_names, error);
}

/* Opens a regular file from the current position of a file descriptor, which the caller still owns.
 * Sets *out to NULL if the descriptor is not of a regular file. `name` is for error messages. */
TAM_MUST_USE int tam_local_open_fd(int fd, const char *name, bool memory_map, struct tam_file **out,
                                   tamis_error *error);

/* Whether a write from now on would get a later time stamp than this, in nanoseconds. */
bool tam_stamp_has_settled(uint64_t stamp);

/* Waits until the file's times are old enough that any further write would change info->version. */
void tam_local_settle(const struct tam_file_info *info);

#endif
