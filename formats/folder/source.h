/* Makes one source of several files, with the columns of them all and of their partitions. */
#ifndef TAMIS_FORMATS_FOLDER_SOURCE_H
#define TAMIS_FORMATS_FOLDER_SOURCE_H

#include "formats/format.h"

/* `first` is the first file of the listing, open. Without `is_lazy`, it reads every file's schema
 * at once, and the source has no `unify`. */
TAM_MUST_USE int tam_folder_open(const struct tam_format *format, struct tam_listing *listing,
                                 struct tam_file *first, bool is_lazy, tamis_source **out,
                                 tamis_error *error);

/* Makes a source of the files of a snapshot, which `listing` has. */
TAM_MUST_USE int tam_folder_of_snapshot(const struct tam_format *format,
                                        struct tam_listing *listing, const tamis_snapshot *snapshot,
                                        tamis_source **out, tamis_error *error);

/* The version of a snapshot's source, or 0 for any other source. */
uint64_t tam_snapshot_version(const tamis_source *source);

/* Whether this is a source of several files whose last try to read every file's schema failed. Any
 * of the files may be the cause, so a change to any is a reason to open it again. */
bool tam_folder_failed_to_unify(const tamis_source *source);

#endif
