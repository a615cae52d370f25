/* System calls on the file descriptor of a local file. */
#ifndef TAMIS_FORMATS_IO_SYSTEM_H
#define TAMIS_FORMATS_IO_SYSTEM_H

#include "formats/io/file.h"

static inline int tam_changed_meanwhile(tamis_error *error)
{
    return TAM_FAIL(error, ESTALE, "the file changed while it was being read");
}

/* Performs n transfers, whose ranges count from `start`. ESTALE if the file ends too soon. */
TAM_MUST_USE int tam_read_at(int fd, uint64_t start, const struct tam_transfer *transfers, size_t n,
                             tamis_error *error);

/* Whether it is certain that nobody has the file open for writing, or mapped so. Only the file's
 * owner can tell. Two threads must not ask about one descriptor at once: the end of one's lease
 * resets the signal of the other's to SIGIO, with which a writer would kill the process. */
bool tam_has_no_writer(int fd);

#endif
