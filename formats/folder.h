/* The data files of a source. */
#ifndef TAMIS_FORMATS_FOLDER_H
#define TAMIS_FORMATS_FOLDER_H

#include "formats/file.h"

struct tam_data_file {
    const char *path;
    const char *name; /* the end of the path, below the source's folder */
    struct tam_file_info info;
};

struct tam_data_files {
    struct tam_data_file *files;
    size_t count;
};

/* Lists a folder depth first, in name order, without opening a file. Names that start with `.` or
 * `_` are passed over. Fails if no file is left. */
TAM_MUST_USE int tam_data_files_find(struct tam_arena *arena, const char *path,
                                     struct tam_data_files *out, tamis_error *error);

/* For tamis_fragment_info. */
void tam_data_file_identity(const struct tam_data_file *file, uint64_t identity[2]);

#endif
