/* The zonemap handle: for each column an index, which has the zones of the fragments it covers. */
#ifndef TAMIS_ZONEMAP_ZONEMAP_H
#define TAMIS_ZONEMAP_ZONEMAP_H

#include <tamis/zonemap.h>

#include "column/ref.h"
#include "zonemap/measure.h"

struct tam_covered {
    int64_t id, rows;
    uint64_t identity[2]; /* as in tamis_fragment_info */
    bool lost;            /* rows were missed, so it covers nothing, now or later */
    struct tam_zone_list zones;
};

struct tam_index {
    struct tam_column column;
    struct tam_covered *fragments; /* by rising id */
    size_t n_fragments, capacity;
    bool closed; /* to new fragments, after it ran out of memory to mark one as lost */
};

struct tamis_zonemap {
    struct tam_ref ref;
    struct tam_arena arena;
    int64_t rows_per_zone;
    struct tam_index *indexes;
    size_t n_indexes;

    /* To measure batches with. */
    struct tam_field *schema;
    uint8_t *wanted;         /* by field id: what the indexes read */
    struct tam_field inputs; /* the schema's projection on that */
    struct tamis_kernels kernels;
};

static inline bool tam_has_identity(const uint64_t identity[2])
{
    return identity[0] || identity[1];
}

/* NULL if the index has no such fragment. */
const struct tam_covered *tam_index_find(const struct tam_index *index, int64_t id);

/* Finds a fragment, or adds it without rows, which may move the others. */
TAM_MUST_USE int tam_index_cover(struct tam_index *index, int64_t id, struct tam_covered **out,
                                 tamis_error *error);

/* The index that a name in a list of columns means. */
TAM_MUST_USE int tam_zonemap_index(const tamis_zonemap *zonemap, const char *name,
                                   const struct tam_index **out, tamis_error *error);

#endif
