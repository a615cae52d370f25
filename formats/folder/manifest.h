/* What a table's own metadata says of its schema and its files: a checked copy of a tamis_snapshot.
 */
#ifndef TAMIS_FORMATS_FOLDER_MANIFEST_H
#define TAMIS_FORMATS_FOLDER_MANIFEST_H

#include <tamis/formats.h>

#include "formats/folder/adapt.h"
#include "formats/folder/bucket.h"
#include "formats/folder/field_ids.h"
#include "zonemap/zone.h"

/* The statistics of all the rows of a file, in one field of the table's schema. */
struct tam_field_zone {
    size_t id; /* as in tam_field */
    struct tam_zone zone;
};

/* The bucket of all the values of a file, in one field of the table's schema. */
struct tam_field_bucket {
    size_t id; /* as in tam_field */
    struct tam_bucket bucket;
};

struct tam_manifest_entry {
    int64_t rows;
    bool has_deletions;
    struct tam_fills fills;
    struct tam_field_zone *zones;
    size_t n_zones;
    struct tam_field_bucket *buckets;
    size_t n_buckets;
};

struct tam_manifest {
    struct tam_field *schema;
    struct tam_field_ids ids;
    struct tam_manifest_entry *entries; /* of each file */
    uint64_t version;
    int (*mark_deleted)(void *state, size_t file, uint64_t *bitmap, tamis_error *error);
    void *state;
};

/* *out lives in the arena. */
TAM_MUST_USE int tam_manifest_copy(struct tam_arena *arena, const tamis_snapshot *snapshot,
                                   const struct tam_manifest **out, tamis_error *error);

/* NULL if nothing is known. */
const struct tam_zone *tam_manifest_zone(const struct tam_manifest_entry *entry,
                                         const struct tam_field *field);

/* Returns false if the file's bucket shows that a field has none of n values. */
bool tam_manifest_may_hold(const struct tam_manifest_entry *entry, const struct tam_field *field,
                           const struct tam_bytes *values, size_t n);

/* Sets *out to a mask of the deleted rows of a file, or to NULL if it has none. The caller frees
 * it, also after a failure. */
TAM_MUST_USE int tam_manifest_deletions(const struct tam_manifest *manifest, size_t position,
                                        uint64_t **out, tamis_error *error);

#endif
