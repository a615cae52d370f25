#include "formats/io/input.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/io/failure.h"
#include "formats/io/local.h"

enum { MOMENT_MS = 200, FIRST_CAPACITY = 64 << 10 };

int tam_input_open_fd(int fd, const char *name, bool memory_map, struct tam_input *out,
                      tamis_error *error)
{
    *out = tam_input_of(NULL);
    TAM_TRY(tam_local_open_fd(fd, name, memory_map, &out->file, error));
    if (!out->file && (out->pipe = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) < 0)
        return tam_file_failed(error, errno, name, "open");
    return 0;
}

int tam_input_open_special(const char *path, struct tam_input *out, tamis_error *error)
{
    out->file = NULL;
    do
        out->pipe = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    while (out->pipe < 0 && errno == EINTR);
    return out->pipe < 0 ? tam_file_failed(error, errno, path, "open") : 0;
}

void tam_input_close(struct tam_input *input)
{
    tam_file_close(input->file);
    if (input->pipe >= 0)
        close(input->pipe);
    *input = tam_input_of(NULL);
}

bool tam_input_is_ready(const struct tam_input *input)
{
    return poll(&(struct pollfd){.fd = input->pipe, .events = POLLIN}, 1, MOMENT_MS) > 0;
}

int tam_input_read_some(struct tam_input *input, void *bytes, size_t size, size_t *got,
                        tamis_error *error)
{
    ssize_t n;

    while ((n = read(input->pipe, bytes, size)) < 0) {
        if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = input->pipe, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return tam_call_failed(error, errno, "read");
    }
    *got = (size_t)n;
    return 0;
}

int tam_input_read(struct tam_input *input, void *bytes, size_t size, size_t *got,
                   tamis_error *error)
{
    size_t n = 1;

    for (*got = 0; n && *got < size; *got += n)
        TAM_TRY(tam_input_read_some(input, (char *)bytes + *got, size - *got, &n, error));
    return 0;
}

int tam_input_load(struct tam_input *input, struct tam_bytes head, tamis_error *error)
{
    size_t size = head.size, capacity = size;
    struct tam_file *file;
    uint8_t *bytes = NULL;
    int status = 0;

    while (!status && size == capacity) {
        uint8_t *larger = realloc(bytes, capacity = 2 * capacity + FIRST_CAPACITY);
        size_t got = 0;

        status = larger ? tam_input_read(input, larger + size, capacity - size, &got, error)
                        : tam_out_of_memory(error);
        bytes = larger ? larger : bytes;
        size += got;
    }
    if (status) {
        free(bytes);
        return status;
    }
    memcpy(bytes, head.data, head.size);
    TAM_TRY(tam_file_adopt((struct tam_bytes){bytes, size},
                           &(struct tam_file_info){.kind = TAM_FILE_SPECIAL}, &file, error));
    tam_input_close(input);
    input->file = file;
    return 0;
}
