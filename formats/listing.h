/* The data files of a source, each as it was when the source first saw it. */
#ifndef TAMIS_FORMATS_LISTING_H
#define TAMIS_FORMATS_LISTING_H

#include <tamis/formats.h>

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
    /* The schema of the source would be another without this file. */
    atomic_bool gives_schema;
    /* Only in a file that was listed unseen, and so has no `info`: the place for what it was
     * when first opened, in memory of malloc(). */
    _Atomic(struct tam_file_info *) *first_seen;
    /* Only in a temporary copy of this struct: the file, if the copy's maker has it open. */
    struct tam_file *opened;
};

/* NULL for a file that was listed unseen, until it is opened. */
static inline const struct tam_file_info *tam_data_file_known(const struct tam_data_file *file)
{
    return file->first_seen ? *file->first_seen : &file->info;
}

/* The files, with what their readers share. */
struct tam_listing {
    struct tam_ref ref;
    struct tam_arena arena;
    const struct tam_storage *storage;
    tamis_open_options options; /* without its strings */
    bool ignores_arrow_types;   /* those that a Parquet file suggests, as a table has its own */
    struct tam_pool *pool;
    struct tam_data_file *files;
    size_t count;
};

/* A file as it was when a descriptor was planned. */
struct tam_pinned_file {
    int64_t id;
    const char *name;
    uint64_t identity[2];
    bool gives_schema;
};

struct tam_pinned_files {
    const struct tam_pinned_file *files; /* by rising id */
    size_t count;
};

/* Makes an empty listing, which the caller releases. */
TAM_MUST_USE int tam_listing_new(const struct tam_storage *storage,
                                 const tamis_open_options *options, struct tam_listing **out,
                                 tamis_error *error);

/* Accepts NULL. */
static inline void tam_listing_release(struct tam_listing *listing)
{
    if (listing)
        tam_release(&listing->ref);
}

/* Appends the file `name` of a folder, with the next id. `anchored` is that folder as
 * tam_path_anchor() gives it. */
TAM_MUST_USE int tam_listing_add(struct tam_listing *listing, const char *folder,
                                 const char *anchored, const char *name, struct tam_file_info info,
                                 tamis_error *error);

/* Appends a file without looking at it, as a table may have thousands that no scan will open. */
TAM_MUST_USE int tam_listing_add_unseen(struct tam_listing *listing, const char *path,
                                        tamis_error *error);

/* Lists just the pinned files of a folder. ESTALE if one has changed. */
TAM_MUST_USE int tam_listing_recall(struct tam_listing *listing, const char *folder,
                                    struct tam_pinned_files pinned, tamis_error *error);

/* Lists one file that is a source by itself. `opened` is that file, or NULL for a pipe. */
TAM_MUST_USE int tam_listing_of_one(struct tam_listing *listing, const char *path,
                                    const struct tam_file *opened, tamis_error *error);

/* ESTALE unless it is the file that was pinned. */
TAM_MUST_USE int tam_data_file_check_pin(const struct tam_data_file *file,
                                         const struct tam_pinned_file *pin, tamis_error *error);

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
