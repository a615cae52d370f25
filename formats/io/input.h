/* An input that is either a regular file, or a pipe or device that can only be read
 * sequentially. */
#ifndef TAMIS_FORMATS_IO_INPUT_H
#define TAMIS_FORMATS_IO_INPUT_H

#include "formats/io/file.h"

struct tam_input {
    struct tam_file *file; /* NULL for a pipe */
    int pipe;              /* -1 for a file */
};

static inline struct tam_input tam_input_of(struct tam_file *file)
{
    return (struct tam_input){file, -1};
}

/* Opens the data from the current position of a file descriptor, which the caller still owns.
 * `name` is for error messages. */
TAM_MUST_USE int tam_input_open_fd(int fd, const char *name, bool memory_map, struct tam_input *out,
                                   tamis_error *error);

/* Opens a FIFO or a device. For a FIFO, this waits until it has a writer. */
TAM_MUST_USE int tam_input_open_special(const char *path, struct tam_input *out,
                                        tamis_error *error);

void tam_input_close(struct tam_input *input);

/* The remaining functions are only for pipes. Their error messages do not name the input. */

/* Whether a read would return without blocking, now or after a brief wait. */
bool tam_input_is_ready(const struct tam_input *input);

/* Reads up to `size` bytes, and returns as soon as it has any. *got is 0 only at the end of the
 * input. */
TAM_MUST_USE int tam_input_read_some(struct tam_input *input, void *bytes, size_t size, size_t *got,
                                     tamis_error *error);

/* Reads `size` bytes. *got is smaller than that only at the end of the input. */
TAM_MUST_USE int tam_input_read(struct tam_input *input, void *bytes, size_t size, size_t *got,
                                tamis_error *error);

/* Reads the rest of the pipe, and turns the input into a file in memory. `head` is the bytes that
 * were already read, and becomes the start of that file. */
TAM_MUST_USE int tam_input_load(struct tam_input *input, struct tam_bytes head, tamis_error *error);

#endif
