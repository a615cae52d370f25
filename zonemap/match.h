/* Which zones of a zonemap are of the rows of a source's fragment. */
#ifndef TAMIS_ZONEMAP_MATCH_H
#define TAMIS_ZONEMAP_MATCH_H

#include "zonemap/zonemap.h"

/* Goes from fragment to fragment. Below, `place` is that of an index in the zonemap. */
struct tam_matcher {
    const tamis_zonemap *zonemap;
    struct tam_column_identity *identities; /* by place */
    tamis_fragment_info info;
    uint64_t turn; /* counts the fragments entered */
    bool by_id;    /* the ids alone decide */
};

/* The matcher lives in the arena. */
TAM_MUST_USE int tam_matcher_init(struct tam_matcher *matcher, struct tam_arena *arena,
                                  const tamis_zonemap *zonemap, tamis_error *error);

/* Turns to the fragment that the functions below are about. */
static inline void tam_matcher_enter(struct tam_matcher *matcher, const tamis_fragment_info *info)
{
    matcher->info = *info;
    matcher->turn++;
}

/* The identity that the fragment has in the column of an index; zero for none. */
struct tam_identity tam_matcher_identity(struct tam_matcher *matcher, size_t place);

/* Records that some zones of an index are of the fragment. */
void tam_matcher_stamp(struct tam_matcher *matcher, size_t place, struct tam_covered *zones);

/* The zones that are sure to be of the fragment's rows, or NULL. */
const struct tam_covered *tam_matcher_find(struct tam_matcher *matcher, size_t place);

#endif
