/* A host's own storage, such as an object store. Part of libtamis-formats. The host supplies three
 * blocking calls. Tamis merges nearby ranges, fetches them ahead of a scan, several at once, and
 * checks that no file changes meanwhile. Set the result as `storage` in tamis_open_options.
 *
 * All functions are thread-safe, and any number of sources may share a storage. */
#ifndef TAMIS_STORAGE_H
#define TAMIS_STORAGE_H

#include <tamis/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_storage tamis_storage;

/* What a storage knows of a file or a folder. `stat` and `list` must give the same values.
 *
 * A file's version is its `tag`, or else its time. Without either, only a change of size is
 * noticed, no zonemap covers the file, and no descriptor can pin it. */
typedef struct tamis_file_info {
    size_t size;
    bool is_folder;
    uint64_t bytes;
    uint64_t tag;     /* changes with every write, as a hash of an ETag does; 0 if unknown */
    int64_t modified; /* nanoseconds since 1970; 0 if unknown */
} tamis_file_info;

/* What the `list` callback fills in. */
typedef struct tamis_file_list tamis_file_list;

/* Adds an entry, and copies both arguments. `name` is relative to the folder that is listed. It is
 * EINVAL if that is empty, or has a part that is empty, `.` or `..`. */
TAMIS_API int tamis_file_list_add(tamis_file_list *list, const char *name,
                                  const tamis_file_info *info, tamis_error *error);

/* A path is the one that the source was opened with, or a path below or beside it, joined with
 * slashes. The manifest of a Lance dataset may also name further folders, in any form.
 *
 * `stat`, `list` and `read` run on the storage's own threads, several at once. One that fails
 * returns an errno value and writes a message to `error`. Tamis adds the path to that message and
 * passes it on, so it should hold no credentials. Return ENOENT for what does not exist and EACCES
 * for what may not be seen, as Tamis also looks for the marks of a table above a folder. */
typedef struct tamis_storage_callbacks {
    size_t size;
    /* Fills in `info`, which starts zeroed but for its `size`. */
    int (*stat)(void *state, const char *path, tamis_file_info *info, tamis_error *error);
    /* Adds each file and folder in `folder`, in any order. If `recursive` is set, it may instead
     * add all the files at any depth below it, which spares a call for each folder. */
    int (*list)(void *state, const char *folder, bool recursive, tamis_file_list *list,
                tamis_error *error);
    /* Copies *size bytes from the offset `start` to `out`. If there are fewer, it lowers *size.
     * `info` is the version of the file that is wanted. */
    int (*read)(void *state, const char *path, const tamis_file_info *info, uint64_t start,
                size_t *size, void *out, tamis_error *error);
    /* Optional. Polled by each thread that waits for the three calls above. Returning true ends
     * that wait with ECANCELED. A run also polls the `interrupted` of its own scan. */
    bool (*interrupted)(void *state);
    /* Optional. Called once the storage, all its sources and all their runs are gone. If a call
     * that nobody waits for is still under way then, this follows it, on that call's thread. */
    void (*close)(void *state);

    /* Set this if `read` fails with ESTALE unless the file is the version in `info`, as with an
     * If-Match header. Otherwise Tamis calls `stat` after reading, before it uses the bytes. */
    bool read_checks_version;
    int max_calls; /* under way at once; 0: 32 */
    /* The bytes that are held, fetched ahead or kept for another read; 0: 256 MiB. Only a read that
     * a scan is waiting for may go beyond it. */
    int64_t max_bytes;
    /* A call that takes longer gives ETIMEDOUT, and is left to finish by itself; 0: two minutes. */
    int64_t timeout_ms;
} tamis_storage_callbacks;

/* Creates a storage that works through `callbacks`, which are copied. It takes ownership of `state`
 * even on failure. A storage that has calls under way at a fork() gives EINVAL in the child. */
TAMIS_API int tamis_storage_new(const tamis_storage_callbacks *callbacks, void *state,
                                tamis_storage **out, tamis_error *error);

/* Frees a storage. Its sources stay valid, as they hold their own references. */
TAMIS_API void tamis_storage_free(tamis_storage *storage);

#ifdef __cplusplus
}
#endif

#endif
