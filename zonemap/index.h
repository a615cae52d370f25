/* The zones of one column, for each fragment that is covered. */
#ifndef TAMIS_ZONEMAP_INDEX_H
#define TAMIS_ZONEMAP_INDEX_H

#include <tamis/source.h>

#include "column/column.h"
#include "zonemap/zone.h"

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

static inline bool tam_has_identity(const uint64_t identity[2])
{
    return identity[0] || identity[1];
}

/* The identity that the zones of an index have for a fragment. */
void tam_index_identity(const struct tam_index *index, const tamis_fragment_info *info,
                        uint64_t identity[2]);

void tam_index_free(struct tam_index *index);

size_t tam_index_count_zones(const struct tam_index *index);

/* NULL if the index has no such fragment. */
const struct tam_covered *tam_index_find(const struct tam_index *index, int64_t id);

/* Finds a fragment, or adds it without rows, which may move the others. */
TAM_MUST_USE int tam_index_cover(struct tam_index *index, int64_t id, struct tam_covered **out,
                                 tamis_error *error);

/* Adds a fragment of another index of the same type, under an id that is new to this one. */
TAM_MUST_USE int tam_index_copy(struct tam_index *index, int64_t id, const struct tam_covered *from,
                                tamis_error *error);

/* Finds the zones of a source's fragments. Starts zeroed but for the index and the arena. */
struct tam_matcher {
    const struct tam_index *index;
    struct tam_arena *arena;
    const struct tam_covered **by_identity;
};

/* What covers a fragment, or NULL. Where both have an identity it must be the same, and
 * a unique one decides whatever the ids. */
const struct tam_covered *tam_index_match(struct tam_matcher *matcher,
                                          const tamis_fragment_info *info);

/* Whether a match is sure to be of the same rows. */
static inline bool tam_match_is_sure(const struct tam_covered *match,
                                     const tamis_fragment_info *info)
{
    return match && tam_has_identity(match->identity) && tam_has_identity(info->identity);
}

#endif
