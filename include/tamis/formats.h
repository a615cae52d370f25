/* Sources and outputs on disk: libtamis-formats. All functions are thread-safe.
 *
 * A damaged file is EINVAL, a feature that Tamis lacks ENOTSUP, and a failed system call its errno
 * value. Files are checked as they are read, so these may also end a run.
 *
 * A run never mixes two versions of a file. If one that it needs is written, cut or replaced after
 * the source first saw it, the run delivers the old rows or fails with ESTALE. Batches do not point
 * into files, so they stay valid whatever becomes of those. */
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
    /* Maps files instead of reading them, for hosts that know that their files never change. It
     * saves a copy, as batches point into the files. But they then show any later write, and a file
     * that is cut short raises SIGBUS. */
    bool memory_map;
} tamis_open_options;

/* Opens a Lance dataset or a lone Lance file, an Arrow IPC file or stream, or a folder of IPC files
 * with a fragment for each. `path` may be a `file:` URI; any other URI is ENOTSUP. The working
 * directory may change afterwards. ENOENT also for an unknown version or tag; EINVAL for both at
 * once, or for either without a Lance dataset. */
TAMIS_API int tamis_source_open(const char *path, const tamis_open_options *options,
                                tamis_source **out, tamis_error *error);

/* The same for the IPC data that is left to read of a file descriptor, such as standard input. `fd`
 * is duplicated, and stays the caller's. A stream on a pipe can be scanned once. `name` is for
 * messages, and may be NULL. */
TAMIS_API int tamis_source_open_fd(int fd, const char *name, const tamis_open_options *options,
                                   tamis_source **out, tamis_error *error);

/* The version of the Lance dataset that a source reads; 0 for a source of any other kind. */
TAMIS_API uint64_t tamis_source_version(const tamis_source *source);

/* For hosts that keep Lance datasets open: whether a file of these fragments, or of any if they are
 * NULL, has changed since a run saw it. Runs that read it are then ESTALE, until the dataset is
 * opened again. True also if that cannot be told; false for a source of any other kind. */
TAMIS_API bool tamis_dataset_is_stale(tamis_source *source, const int64_t *fragment_ids,
                                      size_t n_fragment_ids);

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

/* Writes all that is left of a stream, and takes it, even on failure. A regular file appears, or is
 * replaced, whole or not at all, and is not synced; a pipe or a device is written in place. A
 * closed pipe is EPIPE, without a signal. The default format is an IPC file. */
TAMIS_API int tamis_write(struct ArrowArrayStream *stream, const char *path,
                          const tamis_write_options *options, tamis_error *error);

/* The same to a file descriptor, which stays open, and keeps what was written before a failure.
 * `name` is for messages, and may be NULL. */
TAMIS_API int tamis_write_fd(struct ArrowArrayStream *stream, int fd, const char *name,
                             const tamis_write_options *options, tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
