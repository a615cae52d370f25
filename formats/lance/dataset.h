/* One version of a Lance dataset, as its manifest describes it. After opening it is immutable,
 * except for the metadata that each fragment caches (its memo). */
#ifndef TAMIS_FORMATS_LANCE_DATASET_H
#define TAMIS_FORMATS_LANCE_DATASET_H

#include "formats/lance/column.h"
#include "formats/lance/schema.h"
#include "formats/lance/versions.h"
#include "formats/listing.h"

/* A row's address has 32 bits for its fragment, and 32 for its place in it. */
#define TAM_LANCE_MOST_ROWS (INT64_C(1) << 32)

struct tam_lance_data_file {
    const char *folder, *name;
    uint64_t size; /* 0 if the manifest does not say */
};

/* Tells which of a fragment's files holds a field, and in which column. */
struct tam_lance_holding {
    int32_t field_id;
    uint32_t file, column;
};

/* The first two are the manifest's numbers for the kinds of deletion file. */
enum tam_lance_deletion_kind {
    TAM_LANCE_DELETED_ARROW,
    TAM_LANCE_DELETED_ROARING,
    TAM_LANCE_DELETED_INLINE,
};

/* What the runs of a source remember of a fragment for each other. */
struct tam_lance_memo {
    struct tam_lance_reader *_Atomic idle_reader; /* see reader.h */
    struct tam_lance_row_ids *_Atomic row_ids;    /* see row_ids.h */
    /* For each data file, and then for the deletion file: a hash of the version that was seen
     * first, or 0. */
    _Atomic uint64_t pins[];
};

struct tam_lance_fragment {
    const struct tam_lance_dataset *dataset;
    int64_t id;
    int64_t rows, deleted_rows; /* either may be TAMIS_UNKNOWN */
    const char *name;           /* for messages */

    struct tam_lance_memo *memo;
    const struct tam_lance_data_file *files;
    const struct tam_lance_holding *holdings; /* in the order of their field ids */
    size_t n_files, n_holdings;

    const char *deletions; /* the path of the file that lists them, or NULL */
    enum tam_lance_deletion_kind deletion_kind;
    struct tam_bytes inline_deletions; /* a Roaring bitmap, if that file is the manifest */

    struct tam_bytes row_ids; /* packed; `data` is NULL unless the manifest lists them */
};

struct tam_lance_dataset {
    struct tam_arena arena;
    struct tam_lance_context context;
    struct tam_lance_checkout checkout;
    struct tam_lance_schema schema;
    struct tam_lance_fragment *fragments;
    size_t n_fragments;
    atomic_size_t *idle_bytes; /* that the idle readers of all fragments take */

    /* Set if the dataset is a lone data file, which has no checkout and no manifest. */
    const struct tam_data_file *lone;
    struct tam_file *manifest; /* in memory */
    bool has_indexes, has_stable_row_ids;
    uint64_t index_position; /* for tam_lance_manifest_section() */
};

/* Makes a dataset that has only its context. The caller closes it, also after a failure. Here and
 * below, `options` have their defaults filled in. */
TAM_MUST_USE int tam_lance_dataset_new(const tamis_open_options *options,
                                       struct tam_lance_dataset **out, tamis_error *error);

TAM_MUST_USE int tam_lance_dataset_open(const char *folder, const tamis_open_options *options,
                                        struct tam_lance_dataset **out, tamis_error *error);

/* Accepts NULL. */
void tam_lance_dataset_close(struct tam_lance_dataset *dataset);

/* The packed message at a position of the manifest's file. */
TAM_MUST_USE int tam_lance_manifest_section(const struct tam_lance_dataset *dataset,
                                            uint64_t position, struct tam_bytes *out,
                                            tamis_error *error);

/* A hash of the manifest's file, which has the time and the UUID of its commit. So copies of a
 * dataset agree on it, and one that was made anew does not. Descriptors store it. */
void tam_lance_identify_version(const struct tam_lance_dataset *dataset, uint64_t identity[2]);

/* Lance never changes a file, but other programs may, and a run must not mix two versions. ESTALE
 * unless this is the version that was seen first. `file` is n_files for the deletion file. */
TAM_MUST_USE int tam_lance_pin(const struct tam_lance_fragment *fragment, size_t file,
                               const char *path, const struct tam_file_info *info,
                               tamis_error *error);

void tam_lance_sort_holdings(struct tam_lance_holding *holdings, size_t n);

/* The first of the holdings of a field, or NULL. In 2.0, a parent may have one in each file that
 * holds a child. */
const struct tam_lance_holding *tam_lance_holding_of(const struct tam_lance_fragment *fragment,
                                                     int32_t field_id);

#endif
