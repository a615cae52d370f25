/* The pruner judges from zones whether none, some or all of a range of rows pass a filter. It works
 * on one fragment at a time, and belongs to one thread. */
#ifndef TAMIS_ZONEMAP_PRUNER_H
#define TAMIS_ZONEMAP_PRUNER_H

#include "filter/plan/program.h"
#include "zonemap/match.h"

/* Statistics that a format stores with its data come at two levels: those of an open fragment, such
 * as its row groups', and finer ones of an open chunk, such as its pages'. */
enum tam_zone_level { TAM_CHUNK_ZONES, TAM_FRAGMENT_ZONES, TAM_ZONE_LEVELS };

/* Such statistics of one column of the filter. The pruner's user fills the lists, and may change
 * them between any two verdicts. */
struct tam_format_zones {
    struct tam_column column;
    struct tam_zone_list levels[TAM_ZONE_LEVELS];
};

/* A test that only a few values pass. A format may know that a chunk has none of them. */
struct tam_lookup {
    const struct tam_node *node;
    struct tam_bytes *values; /* as Arrow stores them */
    size_t n_values;
    bool is_absent; /* the pruner's user may change this between any two verdicts */
};

struct tam_pruner {
    const struct tam_program *program;
    struct tam_arena arena;
    struct tam_cursor *cursors; /* one for each list of zones of a filtered column, by column */
    size_t n_cursors;
    struct tam_matcher **matchers; /* one for each zonemap that has a cursor */
    size_t n_matchers;
    struct tam_format_zones *format_zones; /* one for each filtered column whose type is ordered */
    size_t n_format_zones;
    struct tam_lookup *lookups; /* only with format zones */
    size_t n_lookups;
    int64_t rows; /* of the fragment, as the source or a zonemap knows them; or TAMIS_UNKNOWN */
};

/* The zonemaps may differ in columns, fragments and zone size. Without `has_format_zones`, the
 * pruner has none. It ends with tam_pruner_free(), also after a failure. */
TAM_MUST_USE int tam_pruner_init(struct tam_pruner *pruner, const struct tam_program *program,
                                 const tamis_zonemap *const *zonemaps, size_t n_zonemaps,
                                 bool has_format_zones, tamis_error *error);

/* Freeing a pruner twice does no harm. */
void tam_pruner_free(struct tam_pruner *pruner);

/* Moves to a fragment, and empties the format's zones. Returns whether a zonemap covers it. */
bool tam_pruner_enter(struct tam_pruner *pruner, const tamis_fragment_info *fragment);

/* Clears every `is_absent`, as is due on leaving a chunk. */
static inline void tam_pruner_forget_lookups(struct tam_pruner *pruner)
{
    for (size_t i = 0; i < pruner->n_lookups; i++)
        pruner->lookups[i].is_absent = false;
}

/* Returns the verdict on the rows from `start`. Lowers *end to the first row that has another. */
tamis_verdict tam_pruner_judge(struct tam_pruner *pruner, int64_t start, int64_t *end);

#endif
