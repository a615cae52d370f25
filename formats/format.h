/* A storage format: one row of the table in open.c. The code that opens paths, keeps zonemaps and
 * plans descriptors knows a format only through this struct.
 *
 * A format is either of files, each of which describes itself, or of datasets: folders whose
 * manifests list the data of each version. It fills in only the functions of its kind. `options`
 * have their defaults filled in. formats/folder/ joins several files into one source. */
#ifndef TAMIS_FORMATS_FORMAT_H
#define TAMIS_FORMATS_FORMAT_H

#include <tamis/formats.h>

#include "formats/listing.h"
#include "scan/source.h"

/* The version of a dataset that a source reads. The strings last as long as the source. */
struct tam_dataset_version {
    uint64_t number;
    const char *folder;                 /* in which that number names it: a branch has its own */
    const char *manifest;               /* the path of the file that defines it */
    struct tam_file_info manifest_info; /* from before that was read */
};

struct tam_format {
    const char *name; /* for messages */

    /* Formats of files. A descriptor pins each file. */

    /* Tells by its bytes whether a file is of this format. A message does not name the file. */
    int (*is_file)(struct tam_file *file, bool *out, tamis_error *error);
    /* Makes a source of one file of a listing, which it keeps a reference to. `file` is that file,
     * open. tam_data_file_describe() describes the only fragment. A run opens the tam_data_file
     * that is the `context` of its fragment, which lasts only for that call. */
    int (*open_file)(struct tam_listing *listing, const struct tam_data_file *listed,
                     struct tam_file *file, tamis_source **out, tamis_error *error);
    /* Only in a format that tables use: the reader of those sources. */
    const struct tam_source_reader *reader;

    /* Formats of datasets. A descriptor pins the version. `source` is the reader's state. */

    int (*is_dataset)(const struct tam_storage *storage, const char *folder, bool *out,
                      tamis_error *error);
    /* Opens the version or the tag in the options, or else the latest version. */
    int (*open_dataset)(const char *folder, const tamis_open_options *options, tamis_source **out,
                        tamis_error *error);
    struct tam_dataset_version (*version)(const void *source);
    /* Gives a hash on which copies of the version agree, but not a dataset that was made anew. */
    void (*identify_version)(const void *source, uint64_t identity[2]);
    /* Whether a file of a fragment has changed since a run first saw it. */
    bool (*is_stale)(const void *source, int64_t position);
    /* The size of a fragment's data files, or 0 if the manifest does not tell. */
    uint64_t (*stored_bytes)(const void *source, int64_t position);
};

/* The format of a source that is a version of a dataset, or NULL for any other source. */
static inline const struct tam_format *tam_dataset_format(const tamis_source *source)
{
    const struct tam_format *format = source->reader.format;

    return format && format->open_dataset ? format : NULL;
}

#endif
