/* Sources and outputs on disk: libtamis-formats. All functions are thread-safe. */
#ifndef TAMIS_FORMATS_H
#define TAMIS_FORMATS_H

#include <tamis/source.h>
#include <tamis/store.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_open_options {
    size_t size;
    int64_t max_buffer_size; /* the most bytes that one buffer may decompress to; 0: 2 GiB */
    /* Where the zonemaps of a source with a path are stored. NULL: under `_tamis`, beside it. */
    const char *index_folder;
    /* Which version of a Lance dataset: this number, or this tag. With 0 and NULL, the latest. */
    uint64_t version;
    const char *tag;
} tamis_open_options;

/* Opens a Lance dataset, an Arrow IPC file or stream, or a folder of those files with a fragment
 * for each. `path` may be a `file:` URI; any other URI is ENOTSUP. */
TAMIS_API int tamis_source_open(const char *path, const tamis_open_options *options,
                                tamis_source **out, tamis_error *error);

/* The same for what a descriptor holds, such as standard input. `name` is for messages. */
TAMIS_API int tamis_source_open_fd(int fd, const char *name, const tamis_open_options *options,
                                   tamis_source **out, tamis_error *error);

/* The version of the Lance dataset that a source reads; 0 for a source of any other kind. */
TAMIS_API uint64_t tamis_source_version(const tamis_source *source);

typedef enum tamis_output_format {
    TAMIS_OUTPUT_IPC_FILE,
    TAMIS_OUTPUT_IPC_STREAM,
    TAMIS_OUTPUT_JSONL,
    TAMIS_OUTPUT_TABLE,
} tamis_output_format;

typedef struct tamis_write_options {
    size_t size;
    tamis_output_format format;
} tamis_write_options;

/* Writes all that is left of a stream, and takes it, even on failure. The file appears whole or
 * not at all. */
TAMIS_API int tamis_write(struct ArrowArrayStream *stream, const char *path,
                          const tamis_write_options *options, tamis_error *error);

/* The same to a descriptor, which stays open. `name` is for messages. */
TAMIS_API int tamis_write_fd(struct ArrowArrayStream *stream, int fd, const char *name,
                             const tamis_write_options *options, tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
