/* An index is the part of a zonemap for one column: a list of zones for each fragment that it
 * covers. */
#ifndef TAMIS_ZONEMAP_INDEX_H
#define TAMIS_ZONEMAP_INDEX_H

#include "zonemap/identity.h"
#include "zonemap/zone.h"

/* The zones of one column in one fragment. */
struct tam_fragment_zones {
    int64_t id, rows;
    struct tam_identity identity;
    /* If the identity is that of a batch's buffers, the batch; with a reference to its owner. */
    const struct tam_batch *batch;
    bool lost; /* some of its rows could not be measured, so its zones are never used */
    struct tam_zone_list zones;
};

struct tam_index {
    struct tam_column column;
    size_t first_of_column; /* the position of the zonemap's first index in that top-level column */
    struct tam_fragment_zones *fragments; /* by rising id */
    size_t n_fragments, capacity;
    /* `fragments` in the order of their identities. It is sorted on first use, and dropped by a
     * change. */
    _Atomic(const struct tam_fragment_zones **) by_identity;
    bool closed; /* to new fragments, after it ran out of memory to mark one as lost */
};

/* Sets `identity` and `batch`, which may be NULL. */
void tam_fragment_zones_identify(struct tam_fragment_zones *fragment, struct tam_identity identity,
                                 const struct tam_batch *batch);

void tam_index_free(struct tam_index *index);

size_t tam_index_count_zones(const struct tam_index *index);

/* Both give NULL if the index has no such fragment. */
const struct tam_fragment_zones *tam_index_find(const struct tam_index *index, int64_t id);
const struct tam_fragment_zones *tam_index_find_identity(const struct tam_index *index,
                                                         struct tam_identity identity);

/* Finds a fragment to change, or adds it without rows, which may move the others. */
TAM_MUST_USE int tam_index_cover(struct tam_index *index, int64_t id,
                                 struct tam_fragment_zones **out, tamis_error *error);

/* Adds a fragment of another index of the same type, under an id that is new to this one. */
TAM_MUST_USE int tam_index_copy(struct tam_index *index, int64_t id,
                                const struct tam_fragment_zones *from, tamis_error *error);

#endif
