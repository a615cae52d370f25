/* Scan descriptors: a scan that is planned in one place and run in many, as JSON. It pins the data,
 * and lists the splits that are left after pruning. Part of libtamis-formats.
 *
 * All functions are thread-safe, and a child of fork() may go on using a descriptor or a cache.
 * Each ENOTSUP failure is a fallback: the engine should run that scan itself. All have a named
 * reason, but for an option of a later release. */
#ifndef TAMIS_DESCRIPTOR_H
#define TAMIS_DESCRIPTOR_H

#include <tamis/formats.h>
#include <tamis/scan.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_descriptor tamis_descriptor;

#define TAMIS_MAX_DESCRIPTOR_SIZE (64 << 20)

/* Plans the scan of what tamis_source_open() finds at `path`, and reads no rows. Fails as that and
 * tamis_scan_new() do. `open` and `query` are options; EINVAL if the query has `expr` or `splits`.
 * Of `query`, the descriptor keeps all that decides the rows, and the batch size. */
TAMIS_API int tamis_descriptor_plan(const char *path, const tamis_open_options *open,
                                    const tamis_scan_options *query, tamis_descriptor **out,
                                    tamis_error *error);

/* Touches no file. EINVAL if it is malformed, ENOTSUP if it has an unknown field or asks for what
 * Tamis does not do, and EOVERFLOW past TAMIS_MAX_DESCRIPTOR_SIZE or 256 levels of nesting. */
TAMIS_API int tamis_descriptor_from_json(const void *json, size_t size, tamis_descriptor **out,
                                         tamis_error *error);

/* In ASCII, with every field that was read. EOVERFLOW if that does not fit
 * TAMIS_MAX_DESCRIPTOR_SIZE. The caller frees *json with tamis_free(). */
TAMIS_API int tamis_descriptor_to_json(const tamis_descriptor *descriptor, char **json,
                                       tamis_error *error);

TAMIS_API void tamis_descriptor_free(tamis_descriptor *descriptor);

/* As tamis_scan_warning(), for the planning. */
TAMIS_API const char *tamis_descriptor_warning(const tamis_descriptor *descriptor, size_t index);

/* They last as long as the descriptor. There are none if no row can pass. */
TAMIS_API const tamis_split *tamis_descriptor_splits(const tamis_descriptor *descriptor,
                                                     size_t *n_splits);

/* A descriptor with only the split of this index, which it keeps. Its JSON does not grow with the
 * other splits, so it is what to send to a task. EINVAL if there is no such split. */
TAMIS_API int tamis_descriptor_extract_split(const tamis_descriptor *descriptor, int64_t split,
                                             tamis_descriptor **out, tamis_error *error);

/* The version of the Lance dataset; 0 for other files. */
TAMIS_API uint64_t tamis_descriptor_source_version(const tamis_descriptor *descriptor);

/* Keeps a dataset's manifest, stored zonemaps and idle buffers from one run to the next, so that
 * running all splits is linear in their number. Each run still checks that the data is what its
 * descriptor pins. A descriptor has a cache of its own; make one only to share it among several,
 * such as those that the tasks of one process receive. */
typedef struct tamis_dataset_cache tamis_dataset_cache;

/* It keeps the last `capacity` datasets that were opened; EINVAL unless that is 1 to 1024. */
TAMIS_API int tamis_dataset_cache_new(size_t capacity, tamis_dataset_cache **out,
                                      tamis_error *error);

/* Scans may outlive the cache. */
TAMIS_API void tamis_dataset_cache_free(tamis_dataset_cache *cache);

typedef struct tamis_run_options {
    size_t size;
    /* Scans only the split with this index; EINVAL if there is none. By default, one after the
     * other. */
    bool has_split;
    int64_t split;

    /* As in tamis_open_options and tamis_scan_options. */
    int64_t max_buffer_size;
    int threads;
    tamis_isa isa;
    const tamis_allocator *allocator;
    bool (*interrupted)(void *context);
    void *context;

    tamis_dataset_cache *cache; /* NULL for the descriptor's own */
    bool memory_map;            /* as in tamis_open_options */
} tamis_run_options;

/* Opens the pinned data, at whatever path the descriptor names, and makes a scan that may outlive
 * the descriptor. The scan yields at most `limit` rows, whether it is of one split or of all.
 * ENOENT if the data is gone, and ESTALE if a file has changed or the Lance dataset is another
 * one.
 *
 * Every fallback comes from this call, and none from the stream. So the call reads the columns that
 * may hold a value which the output's type lacks, such as timestamps in milliseconds. */
TAMIS_API int tamis_descriptor_scan(const tamis_descriptor *descriptor,
                                    const tamis_run_options *options, tamis_scan **out,
                                    tamis_error *error);

/* The name of the reason, such as "UNKNOWN_FIELD", which also starts the message; NULL if the
 * failure is no fallback, or if `error` is NULL. The text is static. docs/descriptors.md lists the
 * names, and later releases may add some. */
TAMIS_API const char *tamis_fallback_reason(int status, const tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
