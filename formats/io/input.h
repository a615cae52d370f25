/* Input that may be a file, or else a pipe or a device, which can only be read in order. */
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

/* What is left to read of a descriptor, which stays the caller's. `name` is for messages. */
TAM_MUST_USE int tam_input_open_fd(int fd, const char *name, bool memory_map, struct tam_input *out,
                                   tamis_error *error);

/* A FIFO or a device. It waits for a FIFO's writer. */
TAM_MUST_USE int tam_input_open_special(const char *path, struct tam_input *out,
                                        tamis_error *error);

void tam_input_close(struct tam_input *input);

/* The rest is for a pipe. Messages do not name it. */

/* Whether more bytes, or their end, are there or come within a moment. */
bool tam_input_is_ready(const struct tam_input *input);

/* Waits for no more than one byte. *got is 0 only at the end. */
TAM_MUST_USE int tam_input_read_some(struct tam_input *input, void *bytes, size_t size, size_t *got,
                                     tamis_error *error);

/* *got is below `size` only at the end. */
TAM_MUST_USE int tam_input_read(struct tam_input *input, void *bytes, size_t size, size_t *got,
                                tamis_error *error);

/* Turns the input into a file in memory: `head`, which was read already, and all the rest. */
TAM_MUST_USE int tam_input_load(struct tam_input *input, struct tam_bytes head, tamis_error *error);

#endif
