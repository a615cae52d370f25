/* The matcher finds the zones in a zonemap that describe a given fragment of a source, by comparing
 * ids, numbers of rows and identities. */
#ifndef TAMIS_ZONEMAP_MATCH_H
#define TAMIS_ZONEMAP_MATCH_H

#include "zonemap/zonemap.h"

/* It looks at one fragment at a time. Below, `position` is that of an index in the zonemap. */
struct tam_matcher {
    const tamis_zonemap *zonemap;
    struct tam_column_identity *identities; /* by position */
    tamis_fragment_info info;
    uint64_t generation; /* counts the fragments entered */
    bool by_id;          /* the ids alone decide */
};

/* The matcher lives in the arena. */
TAM_MUST_USE int tam_matcher_init(struct tam_matcher *matcher, struct tam_arena *arena,
                                  const tamis_zonemap *zonemap, tamis_error *error);

/* Moves to the fragment that the functions below are about. */
static inline void tam_matcher_enter(struct tam_matcher *matcher, const tamis_fragment_info *info)
{
    matcher->info = *info;
    matcher->generation++;
}

/* The identity that the fragment has in the column of an index; zero for none. */
struct tam_identity tam_matcher_identity(struct tam_matcher *matcher, size_t position);

/* Gives zones the identity of the current fragment, so that later scans find them. */
void tam_matcher_stamp(struct tam_matcher *matcher, size_t position,
                       struct tam_fragment_zones *zones);

/* Returns the zones that are known to describe the current fragment's rows, or NULL. */
const struct tam_fragment_zones *tam_matcher_find(struct tam_matcher *matcher, size_t position);

#endif
