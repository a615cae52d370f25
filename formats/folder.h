/* Lists the data files of a source, which is one file or a folder of them. */
#ifndef TAMIS_FORMATS_FOLDER_H
#define TAMIS_FORMATS_FOLDER_H

#include <tamis/source.h>

#include "formats/io/storage.h"

struct tam_data_file {
    const struct tam_storage *storage; /* NULL for a pipe or a host's descriptor */
    const char *path;                  /* as the user spelled it */
    const char *place;                 /* the path, made independent of the working folder */
    const char *name;                  /* the end of the path, below the source's folder */
    struct tam_file_info info;
    uint64_t salt; /* sets apart inputs that `info` does not, such as pipes */
    int64_t id;    /* as a fragment: its position in the listing of the whole folder */
    atomic_uint_least64_t content_hash; /* on tmpfs, once its identity was needed */
};

struct tam_data_files {
    struct tam_data_file *files;
    size_t count;
};

/* A file as it was when a descriptor was planned. */
struct tam_pinned_file {
    int64_t id;
    const char *name;
    uint64_t identity[2];
};

struct tam_pinned_files {
    const struct tam_pinned_file *files; /* by rising id */
    size_t count;
};

/* Lists just the pinned files of a folder. ESTALE if one has changed. */
TAM_MUST_USE int tam_data_files_recall(const struct tam_storage *storage, struct tam_arena *arena,
                                       const char *path, struct tam_pinned_files pinned,
                                       struct tam_data_files *out, tamis_error *error);

/* ESTALE unless it is the file that was pinned. */
TAM_MUST_USE int tam_data_file_check_pin(const struct tam_data_file *file,
                                         const struct tam_pinned_file *pin, tamis_error *error);

/* Lists a folder depth first, in name order. It passes over names that start with `.` or `_`, and
 * over JSON and checksums. Fails if no file is left, or if it meets a table (see tables.h). */
TAM_MUST_USE int tam_data_files_find(const struct tam_storage *storage, struct tam_arena *arena,
                                     const char *path, struct tam_data_files *out,
                                     tamis_error *error);

/* Lists one file that is a source by itself. `opened` is that file, or NULL for a pipe. */
TAM_MUST_USE int tam_data_files_of_one(const struct tam_storage *storage, struct tam_arena *arena,
                                       const char *path, const struct tam_file *opened,
                                       struct tam_data_files *out, tamis_error *error);

/* Opens a file again. ESTALE unless it is as it was listed. */
TAM_MUST_USE int tam_data_file_open(const struct tam_data_file *file, struct tam_file **out,
                                    tamis_error *error);

/* ESTALE unless the file is as it was listed. */
TAM_MUST_USE int tam_data_file_check(const struct tam_data_file *file, tamis_error *error);

/* A hash of the file's name, size and version. Zonemaps and descriptors store it. On tmpfs the
 * version misses some writes, so there the first call reads the file, to hash its content too. */
TAM_MUST_USE int tam_data_file_identity(const struct tam_data_file *file, uint64_t identity[2],
                                        tamis_error *error);

/* Describes the file as a fragment, with the file as `context`. A file that is too new for its
 * version to be trusted has no identity, so that no zonemap covers it. */
void tam_data_file_describe(const struct tam_data_file *file, tamis_fragment_info *info);

#endif
