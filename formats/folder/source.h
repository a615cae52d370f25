/* Makes one source of several files, with the columns of them all and of their partitions. */
#ifndef TAMIS_FORMATS_FOLDER_SOURCE_H
#define TAMIS_FORMATS_FOLDER_SOURCE_H

#include "formats/format.h"

/* `first` is the first file of the listing, open. Without `is_lazy`, it reads every file's schema
 * at once, and the source has no `unify`. */
TAM_MUST_USE int tam_folder_open(const struct tam_format *format, struct tam_listing *listing,
                                 struct tam_file *first, bool is_lazy, tamis_source **out,
                                 tamis_error *error);

/* The same for the files of a snapshot, which have been listed. */
TAM_MUST_USE int tam_folder_of_snapshot(const struct tam_format *format,
                                        struct tam_listing *listing, const tamis_snapshot *snapshot,
                                        tamis_source **out, tamis_error *error);

/* 0 for a source of anything else. */
uint64_t tam_snapshot_version(const tamis_source *source);

/* Whether this is such a source, and its last try to read every file's schema failed. Any of the
 * files may be the cause, so a change to any is a reason to open it again. */
bool tam_folder_failed_to_unify(const tamis_source *source);

#endif
