/* Scan descriptors, for scans that are planned in one process and run in many. Part of
 * libtamis-formats.
 *
 * A descriptor is a JSON document. It pins the data, which means that it records the exact version
 * to read. It also lists the splits (groups of fragments, one for each task) that remain after
 * pruning.
 *
 * ENOTSUP from any function here is a fallback: the engine should run that scan with its own code.
 * tamis_fallback_reason() names the reason of every fallback, except one caused by an option from a
 * later release.
 *
 * All functions are thread-safe. A child of fork() may keep using a descriptor or a cache. */
#ifndef TAMIS_DESCRIPTOR_H
#define TAMIS_DESCRIPTOR_H

#include <tamis/formats.h>
#include <tamis/scan.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_descriptor tamis_descriptor;

#define TAMIS_MAX_DESCRIPTOR_SIZE (64 << 20)

/* Opens `path` as tamis_source_open() does, and plans `query` on it without reading any rows.
 * `open` and `query` may each be NULL for the defaults. The descriptor records the batch size and
 * every member of `query` that affects the result. `full_batches` is an option of each run.
 *
 * Fails as tamis_source_open() and tamis_scan_new() do. Returns EINVAL if `query` sets `expr` or
 * `splits`. */
TAMIS_API int tamis_descriptor_plan(const char *path, const tamis_open_options *open,
                                    const tamis_scan_options *query, tamis_descriptor **out,
                                    tamis_error *error);

/* Parses a descriptor from `size` bytes of JSON, without touching any file. Returns EINVAL if the
 * JSON is malformed, and ENOTSUP if it has an unknown field or asks for something that Tamis does
 * not do. Returns EOVERFLOW if it is longer than TAMIS_MAX_DESCRIPTOR_SIZE or nested more than 256
 * levels deep. */
TAMIS_API int tamis_descriptor_from_json(const void *json, size_t size, tamis_descriptor **out,
                                         tamis_error *error);

/* Serializes a descriptor as ASCII JSON, including every field that was parsed. Returns EOVERFLOW
 * if the text would exceed TAMIS_MAX_DESCRIPTOR_SIZE. The caller frees *json with tamis_free(). */
TAMIS_API int tamis_descriptor_to_json(const tamis_descriptor *descriptor, char **json,
                                       tamis_error *error);

TAMIS_API void tamis_descriptor_free(tamis_descriptor *descriptor);

/* Returns the warning at `index` from planning the descriptor, or NULL after the last one. See
 * tamis_scan_warning(). */
TAMIS_API const char *tamis_descriptor_warning(const tamis_descriptor *descriptor, size_t index);

/* Returns the descriptor's splits, and sets *n_splits to their number, which is 0 if no row can
 * pass. The array is valid until the descriptor is freed. */
TAMIS_API const tamis_split *tamis_descriptor_splits(const tamis_descriptor *descriptor,
                                                     size_t *n_splits);

/* Makes a descriptor that holds only the split whose index is `split`. The split keeps that index.
 * Send this descriptor to a task, as the size of its JSON does not depend on the other splits.
 * Returns EINVAL if there is no such split. */
TAMIS_API int tamis_descriptor_extract_split(const tamis_descriptor *descriptor, int64_t split,
                                             tamis_descriptor **out, tamis_error *error);

/* Returns the version of the Lance dataset that the descriptor pins, or 0 for other files. */
TAMIS_API uint64_t tamis_descriptor_source_version(const tamis_descriptor *descriptor);

/* What a descriptor's splits hold, before the filter and the limit. Either may be TAMIS_UNKNOWN. */
typedef struct tamis_estimate {
    int64_t rows;
    int64_t bytes; /* about how many are stored, in all columns; old Lance manifests give 0 */
} tamis_estimate;

/* For a query planner. Only a descriptor from tamis_descriptor_plan() or tamis_descriptor_narrow()
 * has an estimate, as the JSON does not hold it. */
TAMIS_API tamis_estimate tamis_descriptor_estimate(const tamis_descriptor *descriptor);

/* A cache that keeps a dataset's manifest, stored zonemaps and idle buffers between runs, so that
 * the time to run all splits is linear in their number. Each run still checks that the data is the
 * version that its descriptor pins.
 *
 * Every descriptor has a cache of its own. Create one only to share it among several descriptors,
 * such as those that the tasks of one process receive. */
typedef struct tamis_dataset_cache tamis_dataset_cache;

/* Creates a cache for the `capacity` most recently opened datasets. Returns EINVAL unless
 * `capacity` is between 1 and 1024. */
TAMIS_API int tamis_dataset_cache_new(size_t capacity, tamis_dataset_cache **out,
                                      tamis_error *error);

/* Frees a cache. Scans that were made with it stay valid. */
TAMIS_API void tamis_dataset_cache_free(tamis_dataset_cache *cache);

typedef struct tamis_run_options {
    size_t size;
    /* If `has_split` is set, only the split whose index is `split` is scanned, and it is EINVAL if
     * there is none. By default all splits are scanned, one after another. */
    bool has_split;
    int64_t split;

    /* These have the same meaning as in tamis_open_options and tamis_scan_options. */
    int64_t max_buffer_size;
    int threads;
    tamis_isa isa;
    const tamis_allocator *allocator;
    bool (*interrupted)(void *context);
    void *context;

    tamis_dataset_cache *cache; /* NULL to use the descriptor's own cache */
    bool memory_map;            /* as in tamis_open_options */
    bool full_batches;          /* as in tamis_scan_options, of the descriptor's batch size */
    /* For an engine that cannot fall back once a task runs. No column is read twice, and a value
     * that its output type cannot represent ends the stream with EINVAL. */
    bool skip_value_check;
    /* For a descriptor that was planned on a storage, or has a remote URI. Without one, such a
     * descriptor is a fallback. Others ignore it. */
    tamis_storage *storage;
} tamis_run_options;

/* Opens the pinned data and makes a scan of it. The path comes from the descriptor, and is not
 * restricted in any way. The scan may outlive the descriptor. It yields at most the descriptor's
 * `limit` rows, whether it covers one split or all of them.
 *
 * Returns ENOENT if the data is gone. Returns ESTALE if a file has changed, or if the path holds a
 * different Lance dataset.
 *
 * All fallbacks are reported by this call, never by the stream. To guarantee that, the call reads
 * every column that may hold a value which the output type cannot represent, such as timestamps in
 * milliseconds. See `skip_value_check`. */
TAMIS_API int tamis_descriptor_scan(const tamis_descriptor *descriptor,
                                    const tamis_run_options *options, tamis_scan **out,
                                    tamis_error *error);

/* Sets *out to the schema of the pinned data, with the stored types that a filter sees. Fails as
 * tamis_descriptor_scan() does. The caller releases *out. */
TAMIS_API int tamis_descriptor_source_schema(const tamis_descriptor *descriptor,
                                             const tamis_run_options *options,
                                             struct ArrowSchema *out, tamis_error *error);

typedef struct tamis_narrow_options {
    size_t size;
    /* A filter that rows must pass besides the descriptor's own. It has the descriptor's time zone
     * and parameters. */
    const char *where;
    /* The output, as the JSON of a Spark StructType. NULL keeps the descriptor's. */
    const char *schema_json;
    bool has_limit; /* as in tamis_scan_options */
    int64_t limit;

    /* Neighbouring fragments and row groups are joined into splits of about equal size. Where they
     * are small enough, a split has at most about `split_bytes`, and the number of splits is a
     * multiple of `parallelism`, the tasks that run at a time. The defaults are 128 MiB and 1. */
    int64_t split_bytes;
    int64_t parallelism;
} tamis_narrow_options;

/* Plans a query on the rows of a descriptor, for an engine that pins a table once and then queries
 * it many times. The new descriptor pins the same data, and has what the filter and the limit leave
 * of the old one's splits. `run` tells how to open the data, and must not choose a split.
 *
 * Fails as tamis_descriptor_scan() does. But it reads no rows, so a value that the output type
 * cannot represent is found only by the runs. Returns EINVAL if `descriptor` has a limit or an
 * offset. */
TAMIS_API int tamis_descriptor_narrow(const tamis_descriptor *descriptor,
                                      const tamis_narrow_options *options,
                                      const tamis_run_options *run, tamis_descriptor **out,
                                      tamis_error *error);

/* Given the status and the error of a failed call, returns the name of the reason to fall back,
 * such as "UNKNOWN_FIELD". The error's message starts with that name too. Returns NULL if the
 * failure is not a fallback, or if `error` is NULL. The name is a static string.
 * docs/descriptors.md lists the names, and later releases may add more. `error` must be the struct
 * that the call filled in, or a copy of the whole struct. */
TAMIS_API const char *tamis_fallback_reason(int status, const tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
