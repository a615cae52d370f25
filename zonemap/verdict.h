/* What zonemaps tell of a filter, fragment by fragment. A pruner belongs to one thread. */
#ifndef TAMIS_ZONEMAP_VERDICT_H
#define TAMIS_ZONEMAP_VERDICT_H

#include "filter/plan/program.h"
#include "zonemap/match.h"

struct tam_pruner {
    const struct tam_program *program;
    struct tam_arena arena;
    struct tam_cursor *cursors; /* one for each index on a column of the filter, by that column */
    size_t n_cursors;
    struct tam_matcher **matchers; /* one for each zonemap that has a cursor */
    size_t n_matchers;
    int64_t rows; /* of the fragment, as the source or a zonemap knows them; or TAMIS_UNKNOWN */
};

/* The zonemaps may differ in columns, fragments and zone size. The pruner must not move, and ends
 * with tam_pruner_free(), also after a failure. */
TAM_MUST_USE int tam_pruner_init(struct tam_pruner *pruner, const struct tam_program *program,
                                 const tamis_zonemap *const *zonemaps, size_t n_zonemaps,
                                 tamis_error *error);
void tam_pruner_free(struct tam_pruner *pruner);

/* Turns to a fragment. False if no zonemap covers it. */
bool tam_pruner_enter(struct tam_pruner *pruner, const tamis_fragment_info *fragment);

/* The verdict on the rows from `start`. Lowers *end to the first row that has another. */
tamis_verdict tam_pruner_judge(struct tam_pruner *pruner, int64_t start, int64_t *end);

#endif
