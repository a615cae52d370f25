/* Zonemaps on disk, each under a name, which every scan of their source finds and uses. They are
 * for files and folders from tamis_source_open(): any other source is EINVAL, as is a name that is
 * empty, too long for a file or not UTF-8. A failed system call gives its errno value. Part of
 * libtamis-formats.
 *
 * All functions are safe beside other threads and processes that scan, build or drop, but one
 * thread at a time may use a given change. A commit is atomic and durable: after a failure or a
 * crash, the name has its old zonemap or its new one. */
#ifndef TAMIS_STORE_H
#define TAMIS_STORE_H

#include <tamis/zonemap.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tamis_store_layout {
    TAMIS_STORE_CONSOLIDATED, /* one file */
    TAMIS_STORE_SEGMENTS,     /* a file from each worker, and one that lists them */
} tamis_store_layout;

typedef struct tamis_store_report {
    size_t size;
    int64_t fragments, fragments_reused, rows_read, bytes;
} tamis_store_report;

/* Builds the zonemap of a whole source, and commits it in place of any other of that name, whose
 * zones it reuses for fragments that have not changed. A NULL name is made of the columns, parted
 * by commas; if that is no valid name, or other columns have it, of its start and a hash. EINVAL if
 * the options choose fragments. `report` may be NULL; the caller sets its size. */
TAMIS_API int tamis_store_build(tamis_source *source, const char *name, const char *const *columns,
                                size_t n_columns, tamis_store_layout layout,
                                const tamis_zonemap_options *options, tamis_store_report *report,
                                tamis_error *error);

/* A row for each name, in order: name, columns, layout, rows_per_zone, zones, bytes, fragments,
 * fragments_covered (of the source as it is now), and problem. That is null unless the zonemap
 * cannot be read, and the figures are then null instead. The caller releases *out. */
TAMIS_API int tamis_store_list(const tamis_source *source, struct ArrowArrayStream *out,
                               tamis_error *error);

/* Both give ENOENT for an unknown name, and take NULL for the only one there is: EINVAL if there
 * are several. Loading also fails as tamis_zonemap_from_bytes() does. Scans that exist keep a
 * zonemap that is dropped. */
TAMIS_API int tamis_store_load(const tamis_source *source, const char *name, tamis_zonemap **out,
                               tamis_error *error);
TAMIS_API int tamis_store_drop(const tamis_source *source, const char *name, tamis_error *error);

/* A build by a scheduler of your own. The driver begins it; workers, in any process, call
 * tamis_zonemap_build() on some fragments each; and the driver commits what they return: zonemaps,
 * or the names of the segments that they wrote. */
typedef struct tamis_store_change tamis_store_change;

/* Room for the name of a segment, with its NUL. */
#define TAMIS_SEGMENT_NAME_SIZE 48

/* A NULL name is made of the columns that are committed. Until the change is freed, no segment is
 * cleaned up. */
TAMIS_API int tamis_store_begin(tamis_source *source, const char *name, tamis_store_change **out,
                                tamis_error *error);

/* Writes a file with a name of its own, so a task that runs twice does no harm. Call it only while
 * the driver's change is open: that makes the folder, and keeps the file from being cleaned up. */
TAMIS_API int tamis_store_write_segment(const tamis_source *source, const tamis_zonemap *zonemap,
                                        char name[TAMIS_SEGMENT_NAME_SIZE], tamis_error *error);

/* Both give EINVAL, and change nothing, unless each column covers each fragment of the source, as
 * it was opened, exactly once. A file that was too new to have an identity passes, and stays
 * uncovered. ENOENT for a segment that is gone. The change must still be freed. */
TAMIS_API int tamis_store_commit(tamis_store_change *change, const tamis_zonemap *const *parts,
                                 size_t n_parts, tamis_error *error);
TAMIS_API int tamis_store_commit_segments(tamis_store_change *change, const char *const *names,
                                          size_t n_names, tamis_error *error);

/* Committed or not. Unless other changes are under way, removes the files that nothing lists. */
TAMIS_API void tamis_store_change_free(tamis_store_change *change);

#ifdef __cplusplus
}
#endif

#endif
