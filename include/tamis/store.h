/* The store: named zonemaps on disk, which every scan of their source finds and uses. Part of
 * libtamis-formats.
 *
 * Only a file or folder opened with tamis_source_open() has a store. Any other source gives EINVAL,
 * as does a name that is empty, too long for a file name or not UTF-8. A failed system call gives
 * its errno value.
 *
 * All functions are safe while other threads and processes scan, build or drop. Only one thread at
 * a time may use a given tamis_store_change. A commit is atomic and durable: after a failure or a
 * crash, the name refers to either its old zonemap or its new one. */
#ifndef TAMIS_STORE_H
#define TAMIS_STORE_H

#include <tamis/zonemap.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tamis_store_layout {
    TAMIS_STORE_CONSOLIDATED, /* one file */
    TAMIS_STORE_SEGMENTS,     /* one file (a segment) per worker, and one that lists them */
} tamis_store_layout;

/* What tamis_store_build() did: how many fragments the zonemap covers, how many of them kept their
 * old zones, how many rows were read, and how many bytes were stored. */
typedef struct tamis_store_report {
    size_t size;
    int64_t fragments, fragments_reused, rows_read, bytes;
} tamis_store_report;

/* Builds a zonemap of `columns` for the whole source, and stores it as `name`. It replaces any
 * zonemap of that name, and reuses that one's zones for fragments that have not changed.
 *
 * If `name` is NULL, it is the columns' names joined by commas. If that is not a valid name, or a
 * zonemap of other columns already has it, it is shortened and a hash of the columns is appended.
 *
 * Returns EINVAL if `options` sets `fragment_ids`. `report` may be NULL; otherwise the caller sets
 * report->size first. */
TAMIS_API int tamis_store_build(tamis_source *source, const char *name, const char *const *columns,
                                size_t n_columns, tamis_store_layout layout,
                                const tamis_zonemap_options *options, tamis_store_report *report,
                                tamis_error *error);

/* Lists the stored zonemaps as a stream with one row each, sorted by name. Its columns are name,
 * columns, layout, rows_per_zone, zones, bytes, fragments, fragments_covered and problem.
 * fragments_covered refers to the source as it is now. problem is null, unless the zonemap cannot
 * be read: it then says why, and the numbers are null. The caller releases *out. */
TAMIS_API int tamis_store_list(const tamis_source *source, struct ArrowArrayStream *out,
                               tamis_error *error);

/* Load or remove the zonemap stored as `name`. An unknown name gives ENOENT. A NULL name means the
 * only stored zonemap, and gives EINVAL if there are several. Loading can also fail as
 * tamis_zonemap_from_bytes() does. Existing scans keep using a zonemap after it is dropped. */
TAMIS_API int tamis_store_load(const tamis_source *source, const char *name, tamis_zonemap **out,
                               tamis_error *error);
TAMIS_API int tamis_store_drop(const tamis_source *source, const char *name, tamis_error *error);

/* A zonemap build that your own scheduler distributes:
 * 1. The driver calls tamis_store_begin().
 * 2. Workers, in any process, each call tamis_zonemap_build() on some of the fragments. They return
 * the zonemap, or write it as a segment and return the segment's name.
 * 3. The driver commits the zonemaps or the segments, and frees the change. */
typedef struct tamis_store_change tamis_store_change;

/* The size of a buffer for a segment's name, including the NUL. */
#define TAMIS_SEGMENT_NAME_SIZE 48

/* Begins a change that will store a zonemap as `name`. If `name` is NULL, it is derived from the
 * committed columns, as in tamis_store_build(). No segment is cleaned up until the change is
 * freed. */
TAMIS_API int tamis_store_begin(tamis_source *source, const char *name, tamis_store_change **out,
                                tamis_error *error);

/* Writes `zonemap` as a segment, and puts the segment's name in `name`. Every call makes a new
 * name, so a task that runs twice does no harm. Call this only while the driver's change is open,
 * because the change creates the folder and keeps the segment from being cleaned up. */
TAMIS_API int tamis_store_write_segment(const tamis_source *source, const tamis_zonemap *zonemap,
                                        char name[TAMIS_SEGMENT_NAME_SIZE], tamis_error *error);

/* Commit the workers' zonemaps, or the segments that they wrote. For each column, they must cover
 * each fragment of the source, as it was when opened, exactly once. Otherwise the call returns
 * EINVAL and changes nothing. A file that was too recently written to have an identity passes this
 * check, but the stored zonemap does not cover it. A missing segment gives ENOENT. The change must
 * still be freed afterwards. */
TAMIS_API int tamis_store_commit(tamis_store_change *change, const tamis_zonemap *const *parts,
                                 size_t n_parts, tamis_error *error);
TAMIS_API int tamis_store_commit_segments(tamis_store_change *change, const char *const *names,
                                          size_t n_names, tamis_error *error);

/* Frees a change, whether or not it was committed. If no other change is in progress, also removes
 * the store's files that no zonemap refers to. */
TAMIS_API void tamis_store_change_free(tamis_store_change *change);

#ifdef __cplusplus
}
#endif

#endif
