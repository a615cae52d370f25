/* Works out what the paths of a source name: one file, one folder, or several paths and patterns.
 */
#ifndef TAMIS_FORMATS_FOLDER_PLACE_H
#define TAMIS_FORMATS_FOLDER_PLACE_H

#include <tamis/formats.h>

#include "formats/io/storage.h"

/* A path below a place's folder. */
struct tam_choice {
    const char *name;
    bool is_pattern;
    struct tam_file_info info; /* unless it is a pattern */
};

struct tam_place {
    /* With choices, the folder that holds them all, and that is not itself a partition. */
    const char *path;
    struct tam_file_info info;
    const struct tam_choice *choices; /* NULL for all that the path names */
    size_t n_choices;
};

/* A path is a pattern if it has one of these and names nothing as it stands. */
#define TAM_WILDCARDS "*?["

/* Takes `path` and options->more_paths. A URI other than `file:` gives ENOTSUP, unless the options
 * have a storage. */
TAM_MUST_USE int tam_place_find(struct tam_arena *arena, const char *path,
                                const tamis_open_options *options, struct tam_place *out,
                                tamis_error *error);

#endif
