/* Notices stores through a memory mapping on tmpfs. Elsewhere such a store changes a file's times.
 * tmpfs writes nothing back, so Linux does not track its pages, and the times stay as they were.
 *
 * There are two methods. If nobody has the file open for writing, it is enough to see that nobody
 * opens it so, which costs a few system calls for each read. Otherwise each block is hashed when
 * the file is opened, and again whenever it is read. */
#ifndef TAMIS_FORMATS_IO_TMPFS_H
#define TAMIS_FORMATS_IO_TMPFS_H

#include <pthread.h>
#include <sys/stat.h>

#include "formats/io/file.h"

struct tam_tmpfs_guard {
    uint64_t token;        /* never 0, and another once the content may have changed */
    uint64_t size;         /* of the file */
    uint64_t *hashes;      /* of each block, from malloc(); NULL if writers are watched instead */
    pthread_mutex_t lease; /* held while a read asks for writers */
};

/* Whether a regular file is on tmpfs, or on another file system that is only memory. It is asked by
 * its path if `fd` is -1. */
bool tam_is_on_tmpfs(const struct stat *facts, int fd, const char *path);

/* `may_watch` allows the first method, which takes a lease on `fd`. The caller frees out->hashes,
 * also after a failure. */
TAM_MUST_USE int tam_tmpfs_guard(int fd, uint64_t size, bool may_watch, struct tam_tmpfs_guard *out,
                                 tamis_error *error);

/* Performs n transfers, whose ranges count from `start`. ESTALE if the content may have changed. */
TAM_MUST_USE int tam_tmpfs_read(struct tam_tmpfs_guard *guard, int fd, uint64_t start,
                                const struct tam_transfer *transfers, size_t n, tamis_error *error);

#endif
