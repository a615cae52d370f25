/* Reading and writing files. Part of libtamis-formats. All functions are thread-safe.
 *
 * A damaged file gives EINVAL, a feature that Tamis lacks gives ENOTSUP, and a failed system call
 * gives its errno value. Files are checked as they are read, so these errors can also occur in the
 * middle of a run (one execution of a scan).
 *
 * A run never mixes two versions of a file. If a file that it needs is modified, truncated or
 * replaced after the source first saw it, the run either delivers the old rows or fails with
 * ESTALE. Unless `memory_map` is set, batches do not point into files, so they stay valid whatever
 * happens to the files. */
#ifndef TAMIS_FORMATS_H
#define TAMIS_FORMATS_H

#include <tamis/source.h>
#include <tamis/storage.h>
#include <tamis/store.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_open_options {
    size_t size;
    int64_t max_buffer_size; /* the most bytes that one buffer may decompress to; 0: 2 GiB */
    /* The folder of the source's stored zonemaps, if the source has a path. NULL means a folder
     * under `_tamis`, next to the data. */
    const char *index_folder;
    /* The version of a Lance dataset to open, by number or by tag. With 0 and NULL, the latest. */
    uint64_t version;
    const char *tag;
    /* Maps files into memory instead of reading them. This saves a copy, because batches then point
     * into the files. Set it only if the files never change: batches would show any later write,
     * and a truncated file raises SIGBUS. */
    bool memory_map;
    /* Gives Parquet's times the meaning that they have in Spark. INT96 has the zone UTC. In a file
     * that Spark wrote in its old calendar, a column whose early values Spark would move gives
     * ENOTSUP, though not in a count or a zonemap build unless it is INT96. */
    bool spark_times;
    /* Further files, folders or patterns, which are read after `path` as one source. If this is not
     * NULL, even `path` alone counts as a list, so that the partitions above it give columns. */
    const char *const *more_paths;
    size_t n_more_paths;
    /* The host's storage, in which all these paths then lie, in whatever form it takes. So does
     * `index_folder` if it is a URI. Tamis reads the zonemaps that are stored there, but cannot
     * write any. Paths appear in errors and descriptors, so a URI with a password or a query gives
     * EINVAL. `memory_map` has no effect. */
    tamis_storage *storage;
} tamis_open_options;

/* Opens `path` as a source. It may be a Lance dataset, a Parquet file, an Arrow IPC file or stream,
 * a single Lance data file, a folder of such files, or a pattern that matches some. Each file
 * becomes a fragment; docs/formats.md says how their columns are matched. `path` may be a `file:`
 * URI; any other URI gives ENOTSUP, unless `storage` is set. The working directory may change after
 * this call.
 *
 * An unknown version or tag gives ENOENT. Setting both gives EINVAL, as does setting either for
 * anything but a Lance dataset. */
TAMIS_API int tamis_source_open(const char *path, const tamis_open_options *options,
                                tamis_source **out, tamis_error *error);

/* Like tamis_source_open(), but reads IPC data from the current position of a file descriptor, such
 * as standard input. `fd` is duplicated, so the caller still owns it. A stream on a pipe can be
 * scanned only once. `name` appears in error messages, and may be NULL. */
TAMIS_API int tamis_source_open_fd(int fd, const char *name, const tamis_open_options *options,
                                   tamis_source **out, tamis_error *error);

/* One value as Arrow stores it: the bytes of a number or of a string, or one byte of 0 or 1 for a
 * boolean. `data` is NULL if there is none. */
typedef struct tamis_value_bytes {
    const void *data;
    size_t size;
} tamis_value_bytes;

/* What a table's metadata says of one field in one file. Values have the type that the field has in
 * the table. Zeros say nothing. */
typedef struct tamis_file_field {
    int32_t id;
    /* The value in every row, if the file lacks the field: that of a partition, or a default. */
    tamis_value_bytes constant;
    /* Bounds of the values other than nulls and NaNs, by which a scan rules out or accepts the file
     * without opening it. They may be wider than the values. They are ignored unless both are
     * values of the type, in order. A field of a null struct counts as null. */
    tamis_value_bytes min, max;
    bool has_no_nulls, has_no_nans, has_only_nulls;
    /* Unless `n_buckets` is 0, Iceberg's transform bucket[n_buckets] gives `bucket` for each value.
     * That rules the file out for a filter that passes only a few values. */
    uint32_t bucket, n_buckets;
} tamis_file_field;

typedef struct tamis_snapshot_file {
    const char *path; /* of a Parquet file, in the options' storage; not a pattern */
    int64_t rows;     /* with the deleted ones */
    bool has_deletions;
    const tamis_file_field *fields;
    size_t n_fields;
} tamis_snapshot_file;

/* A name that a field has in files without field ids. A field may have several. */
typedef struct tamis_field_name {
    int32_t id;
    const char *name;
} tamis_field_name;

/* One version of a table in a format such as Iceberg, as the host has read it from the metadata. */
typedef struct tamis_snapshot {
    size_t size;
    /* Each column, and each field of a struct, has its id in its metadata under "PARQUET:field_id".
     * Strings and lists are read fastest with offsets of 32 bits. */
    const struct ArrowSchema *schema;
    const tamis_snapshot_file *files;
    size_t n_files;
    const tamis_field_name *names;
    size_t n_names;
    uint64_t version; /* for tamis_source_version() */
    /* Called whenever a run opens a file that `has_deletions`, with its index. Sets the bits of the
     * deleted rows in a zeroed bitmap of the file's rows: row i is bit i % 64 of word i / 64. It is
     * called, and fails, as `open_fragment` in tamis_source_callbacks. */
    int (*mark_deleted)(void *state, size_t file, uint64_t *bitmap, tamis_error *error);
    void *state;
    void (*close)(void *state); /* optional */
} tamis_snapshot;

/* Creates a source with one fragment for each file of a snapshot. It copies the snapshot, and takes
 * ownership of its `state` even on failure. No file is opened until a run needs it.
 *
 * The fields of a file are matched by id, or by `names` if they have none. Numbers and times are
 * widened to the table's types, and so are dates to timestamps. A field that a file lacks has its
 * constant, or else nulls. The source has no stored zonemaps and no descriptors. Of the options,
 * those that choose versions, paths or a folder of zonemaps give EINVAL. */
TAMIS_API int tamis_source_from_snapshot(const tamis_snapshot *snapshot,
                                         const tamis_open_options *options, tamis_source **out,
                                         tamis_error *error);

/* Returns the version of the Lance dataset or the snapshot that a source reads, or 0 for any other
 * kind of source. */
TAMIS_API uint64_t tamis_source_version(const tamis_source *source);

/* Tells a host that keeps a source of files open whether to reopen it. Returns true if a file of
 * the given fragments has changed since the source saw it, or if that cannot be determined. Runs
 * that read a changed file fail with ESTALE until the source is opened again. A NULL `fragment_ids`
 * means all fragments. It does not look for new files or versions. Returns false for a source that
 * tamis_source_open() did not make. */
TAMIS_API bool tamis_source_is_stale(tamis_source *source, const int64_t *fragment_ids,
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

/* Writes the remaining batches of `stream` to `path`, by default as an IPC file. Takes ownership of
 * the stream, even on failure.
 *
 * A regular file is created or replaced atomically, but is not synced to disk. A pipe or a device
 * is written in place. A closed pipe gives EPIPE, and raises no signal. */
TAMIS_API int tamis_write(struct ArrowArrayStream *stream, const char *path,
                          const tamis_write_options *options, tamis_error *error);

/* Like tamis_write(), but writes to a file descriptor, which stays open. Bytes written before a
 * failure are not taken back. `name` appears in error messages, and may be NULL. */
TAMIS_API int tamis_write_fd(struct ArrowArrayStream *stream, int fd, const char *name,
                             const tamis_write_options *options, tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
