/* The input is an IPC file or stream. It is read from memory and from a pipe, and written again. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"

static void read_from_pipe(struct tam_bytes input, struct rows expected)
{
    const tamis_open_options options = {sizeof options, .max_buffer_size = MAX_BUFFER_SIZE};
    tamis_source *source;
    int ends[2];

    REQUIRE(!pipe2(ends, O_NONBLOCK));

    const bool fits = write(ends[1], input.data, input.size) == (ssize_t)input.size;

    close(ends[1]);
    if (fits && accepted(tamis_source_open_fd(ends[0], "pipe", &options, &source, &failure))) {
        const struct rows rows = scan_rows(source, (tamis_scan_options){0});

        REQUIRE(!rows.is_whole || !expected.is_whole || rows.hash == expected.hash);
        tamis_source_free(source);
    }
    close(ends[0]);
}

/* The caller frees out->data. */
static bool write_rows(tamis_source *source, tamis_output_format format, struct tam_bytes *out)
{
    const tamis_write_options options = {sizeof options, format};
    const int fd = memfd_create("output", 0);
    struct ArrowArrayStream stream;
    const bool is_written = start_scan(source, (tamis_scan_options){.batch_size = 100}, &stream) &&
                            accepted(tamis_write_fd(&stream, fd, "output", &options, &failure));
    const size_t size = (size_t)lseek(fd, 0, SEEK_CUR);
    uint8_t *bytes = malloc(TAM_MAX(size, 1));

    REQUIRE(bytes && pread(fd, bytes, size, 0) == (ssize_t)size);
    close(fd);
    *out = (struct tam_bytes){bytes, size};
    return is_written;
}

static void print_rows(tamis_source *source, tamis_output_format format)
{
    struct tam_bytes text;

    write_rows(source, format, &text);
    for (size_t i = 0; i < text.size; i++)
        REQUIRE(text.data[i] >= ' ' || text.data[i] == '\n');
    free((void *)text.data);
}

static void write_and_read(tamis_source *source, tamis_output_format format, struct rows expected)
{
    struct tam_bytes bytes;
    tamis_source *copy;

    if (write_rows(source, format, &bytes)) {
        mount_file("copy", bytes);
        REQUIRE(open_source(ROOT "/copy", &copy));

        const struct rows rows = scan_rows(copy, (tamis_scan_options){0});

        REQUIRE(rows.is_whole && rows.hash == expected.hash);
        tamis_source_free(copy);
    }
    free((void *)bytes.data);
}

bool fuzz_ipc(struct tam_bytes input)
{
    struct rows all = {0};
    tamis_source *source;

    mount_file("input", input);
    if (open_source(ROOT "/input", &source))
        all = scan_every_way(source, true);
    if (all.is_whole) {
        print_rows(source, TAMIS_OUTPUT_JSONL);
        print_rows(source, TAMIS_OUTPUT_TABLE);
        write_and_read(source, all.hash % 2 ? TAMIS_OUTPUT_IPC_FILE : TAMIS_OUTPUT_IPC_STREAM, all);
    }
    tamis_source_free(source);
    read_from_pipe(input, all);
    return all.is_whole;
}
