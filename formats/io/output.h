/* Writing to a local file or a descriptor. A failure returns the system's errno value, with a
 * message that starts with the file's name. Interrupted and short calls are carried on. */
#ifndef TAMIS_FORMATS_IO_OUTPUT_H
#define TAMIS_FORMATS_IO_OUTPUT_H

#include "formats/io/file.h"

/* Buffered. Writing cannot fail: the first failure is remembered, what follows is dropped, and
 * tam_output_status() tells. A closed pipe gives EPIPE, and no signal. */
struct tam_output;

/* A regular file, new or not, is replaced in one step by tam_output_commit(). A device, a FIFO or
 * a name for an open descriptor is written in place. `path` must outlive the output. */
TAM_MUST_USE int tam_output_create(const char *path, struct tam_output **out, tamis_error *error);

/* The descriptor stays the caller's. `name` must outlive the output. */
TAM_MUST_USE int tam_output_open_fd(int fd, const char *name, struct tam_output **out,
                                    tamis_error *error);

void tam_output_write(struct tam_output *output, const void *bytes, size_t size);

/* The number of bytes written so far. */
uint64_t tam_output_position(const struct tam_output *output);

/* Sends on what is buffered if a reader may be waiting for it, as on a pipe or a terminal. */
void tam_output_deliver(struct tam_output *output);

TAM_MUST_USE int tam_output_status(const struct tam_output *output, tamis_error *error);

/* Starts a new file again, and hands over what it held; the caller closes *old. An output
 * that is written in place stays as it is, and *old is NULL. */
TAM_MUST_USE int tam_output_restart(struct tam_output *output, struct tam_file **old,
                                    tamis_error *error);

/* Sends on what is buffered, and puts a new file in its place. */
TAM_MUST_USE int tam_output_commit(struct tam_output *output, tamis_error *error);

/* Without a commit, no trace of a new file is left. Accepts NULL. */
void tam_output_close(struct tam_output *output);

#endif
