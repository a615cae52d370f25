/* The two back ends for this machine's files: one reads them, and the other maps them. */
#ifndef TAMIS_FORMATS_IO_LOCAL_H
#define TAMIS_FORMATS_IO_LOCAL_H

#include "formats/io/storage.h"

/* A mapped file shows what is written into it later, and raises SIGBUS once it is cut short. */
const struct tam_storage *tam_local_storage(bool memory_map);

/* What is left to read of a regular file's descriptor, which stays the caller's. Sets *out to NULL
 * if the descriptor is of another kind. `name` is for messages. */
TAM_MUST_USE int tam_local_open_fd(int fd, const char *name, bool memory_map, struct tam_file **out,
                                   tamis_error *error);

/* Waits until any write to a file, from now on, will change the version that `info` has. */
void tam_local_settle(const struct tam_file_info *info);

#endif
