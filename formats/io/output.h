/* Buffered writing to a local file or a file descriptor. Interrupted and partial system calls are
 * retried. A failure returns the system's errno value, with a message that starts with the file's
 * name. */
#ifndef TAMIS_FORMATS_IO_OUTPUT_H
#define TAMIS_FORMATS_IO_OUTPUT_H

#include "formats/io/file.h"

/* Writes return no status. The first failure is remembered, later writes are dropped, and
 * tam_output_status() reports it. A closed pipe gives EPIPE, and raises no signal. */
struct tam_output;

/* Opens `path` for writing. A regular file is created or replaced atomically, by
 * tam_output_commit(). A device, a FIFO or a path such as /dev/stdout is written in place. `path`
 * must outlive the output. */
TAM_MUST_USE int tam_output_create(const char *path, struct tam_output **out, tamis_error *error);

/* Opens an output on a file descriptor, which the caller still owns. `name` must outlive the
 * output. */
TAM_MUST_USE int tam_output_open_fd(int fd, const char *name, struct tam_output **out,
                                    tamis_error *error);

void tam_output_write(struct tam_output *output, const void *bytes, size_t size);

/* The number of bytes written so far. */
uint64_t tam_output_position(const struct tam_output *output);

/* Flushes the buffer if a reader may be waiting for it, as on a pipe or a terminal. */
void tam_output_deliver(struct tam_output *output);

TAM_MUST_USE int tam_output_status(const struct tam_output *output, tamis_error *error);

/* Restarts the output with an empty file, and sets *old to what was written so far, for the caller
 * to read and close. An output that is written in place cannot restart: it is left unchanged, and
 * *old is NULL. */
TAM_MUST_USE int tam_output_restart(struct tam_output *output, struct tam_file **old,
                                    tamis_error *error);

/* Flushes the buffer and, for a regular file, moves the new file to its path. */
TAM_MUST_USE int tam_output_commit(struct tam_output *output, tamis_error *error);

/* Closes the output. A new file that was not committed is removed. Accepts NULL. */
void tam_output_close(struct tam_output *output);

#endif
