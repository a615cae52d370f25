/* The zones of one column, for each fragment that is covered. */
#ifndef TAMIS_ZONEMAP_INDEX_H
#define TAMIS_ZONEMAP_INDEX_H

#include "zonemap/identity.h"
#include "zonemap/zone.h"

struct tam_covered {
    int64_t id, rows;
    struct tam_identity identity;
    /* If the identity is that of a batch's buffers, the batch; with a reference to its owner. */
    const struct tam_batch *batch;
    bool lost; /* rows were missed, so it covers nothing, now or later */
    struct tam_zone_list zones;
};

struct tam_index {
    struct tam_column column;
    size_t first_of_column; /* the place of the zonemap's first index in that top-level column */
    struct tam_covered *fragments; /* by rising id */
    size_t n_fragments, capacity;
    /* The same by identity: sorted by the first reader that needs it, and dropped by a change. */
    _Atomic(const struct tam_covered **) by_identity;
    bool closed; /* to new fragments, after it ran out of memory to mark one as lost */
};

/* Sets `identity` and `batch`, which may be NULL. */
void tam_covered_identify(struct tam_covered *fragment, struct tam_identity identity,
                          const struct tam_batch *batch);

void tam_index_free(struct tam_index *index);

size_t tam_index_count_zones(const struct tam_index *index);

/* Both give NULL if the index has no such fragment. */
const struct tam_covered *tam_index_find(const struct tam_index *index, int64_t id);
const struct tam_covered *tam_index_find_identity(const struct tam_index *index,
                                                  struct tam_identity identity);

/* Finds a fragment to change, or adds it without rows, which may move the others. */
TAM_MUST_USE int tam_index_cover(struct tam_index *index, int64_t id, struct tam_covered **out,
                                 tamis_error *error);

/* Adds a fragment of another index of the same type, under an id that is new to this one. */
TAM_MUST_USE int tam_index_copy(struct tam_index *index, int64_t id, const struct tam_covered *from,
                                tamis_error *error);

#endif
