/* The data files of a source. */
#ifndef TAMIS_FORMATS_FOLDER_H
#define TAMIS_FORMATS_FOLDER_H

#include <tamis/source.h>

#include "formats/io/storage.h"

struct tam_data_file {
    const char *path;  /* as the user spelled it */
    const char *place; /* the same, anchored */
    const char *name;  /* the end of the path, below the source's folder */
    struct tam_file_info info;
    uint64_t salt; /* what else decides its rows */
    int64_t id;    /* as a fragment: its place in the whole listing */
};

struct tam_data_files {
    struct tam_data_file *files;
    size_t count;
};

/* A file as a plan saw it. */
struct tam_pinned_file {
    int64_t id;
    const char *name;
    uint64_t identity[2];
};

struct tam_pinned_files {
    const struct tam_pinned_file *files; /* by rising id */
    size_t count;
};

/* The pinned files of a folder as they are now, whatever else it holds. */
TAM_MUST_USE int tam_data_files_recall(const struct tam_storage *storage, struct tam_arena *arena,
                                       const char *path, struct tam_pinned_files pinned,
                                       struct tam_data_files *out, tamis_error *error);

/* ESTALE unless it is the file that was pinned. */
TAM_MUST_USE int tam_data_file_check_pin(const struct tam_data_file *file,
                                         const struct tam_pinned_file *pin, tamis_error *error);

/* Lists a folder depth first, in name order, without opening a file. Names that start with `.` or
 * `_` are passed over. Fails if no file is left. */
TAM_MUST_USE int tam_data_files_find(const struct tam_storage *storage, struct tam_arena *arena,
                                     const char *path, struct tam_data_files *out,
                                     tamis_error *error);

/* A file that is a source by itself; `opened` is NULL for a pipe. */
TAM_MUST_USE int tam_data_file_init(struct tam_arena *arena, const char *path,
                                    const struct tam_file *opened, struct tam_data_file *out,
                                    tamis_error *error);

/* Opens a file again. ESTALE unless it is as it was listed. */
TAM_MUST_USE int tam_data_file_open(const struct tam_storage *storage,
                                    const struct tam_data_file *file, struct tam_file **out,
                                    tamis_error *error);

/* ESTALE unless the file is as it was listed. */
TAM_MUST_USE int tam_data_file_check(const struct tam_storage *storage,
                                     const struct tam_data_file *file, tamis_error *error);

/* A hash of the file's name, size and version. Zonemaps and descriptors store it. */
void tam_data_file_identity(const struct tam_data_file *file, uint64_t identity[2]);

/* The file as a fragment, whose `context` it is. One that is too new for its version to be trusted
 * has no identity, so that no zonemap covers it. */
void tam_data_file_describe(const struct tam_data_file *file, tamis_fragment_info *info);

#endif
