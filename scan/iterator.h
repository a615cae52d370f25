/* The morsel iterator decides what a run reads. It goes through a source in row order, opens its
 * fragments and chunks, leaves out the rows that ranges, zones, the offset and the limit rule out,
 * and cuts the rest into morsels. It reads no rows itself. */
#ifndef TAMIS_SCAN_ITERATOR_H
#define TAMIS_SCAN_ITERATOR_H

#include <tamis/scan.h>

#include "scan/morsel.h"
#include "scan/ranges.h"
#include "zonemap/pruner.h"

/* How many threads a run may use, and how its caller stops it; as in tamis_scan_options. */
struct tam_run_control {
    int threads;
    bool (*interrupted)(void *context);
    void *context;
};

static inline int tam_check_interrupt(const struct tam_run_control *control, tamis_error *error)
{
    if (control->interrupted && control->interrupted(control->context))
        return TAM_FAIL(error, ECANCELED, "interrupted");
    return 0;
}

/* Which rows of a source are wanted. */
struct tam_scan_spec {
    tamis_source *source;
    struct tam_positions fragments;
    struct tam_ranges ranges; /* within those, which then have no parts */
    /* The filter. NULL asks for every row, even deleted ones, without an offset or a limit. */
    const struct tam_program *program;
    const tamis_zonemap *const *zonemaps;
    size_t n_zonemaps;
    bool ignores_statistics; /* those of the format, but not the names of partitions */
    size_t morsel_rows;      /* the most in a morsel */
    int64_t offset, end;     /* of the rows that pass, [offset, end) are wanted */
    /* By field id: what is read of the rows that pass. NULL if they are only counted. */
    const uint8_t *output_fields;
    /* Likewise, for a remote source: what is fetched of every row that may pass. */
    const uint8_t *early_fields;
};

/* Called for each fragment that a run might open, in place of opening it. */
struct tam_visitor {
    int (*visit)(void *context, int64_t position, const tamis_fragment_info *info,
                 tamis_error *error);
    void *context;
    /* Lets the iterator open a fragment to count its rows, if those may reach the limit. */
    bool may_count;
    bool reads_files; /* so that it pays to ask for remote ones ahead */
};

struct tam_morsel_iterator {
    struct tam_scan_spec spec;
    const struct tam_visitor *visitor; /* NULL in a run */
    struct tam_pruner pruner;
    tamis_scan_stats stats; /* the run adds rows_read and rows_out */

    /* Rows that are known to pass and are in no morsel: those that the offset drops, or in a count
     * all such rows. */
    int64_t passed_unread;
    int64_t sure_to_pass; /* passed_unread, and the rows of morsels that are known to pass */
    bool has_morsels, finished;
    bool tests_virtual; /* the filter reads a virtual column */

    /* For a remote source: an iterator that runs ahead, and tells the reader what will be opened.
     */
    struct tam_scout *scout;

    int64_t next_fragment;         /* counts within spec.fragments */
    struct tam_fragment *fragment; /* a reference, or NULL between fragments */
    int64_t part_start, part_end;  /* the rows of it that are asked for */
    /* What sure_to_pass will be after this fragment, if its metadata tells. */
    int64_t sure_at_end;
    struct tam_chunk *chunk; /* a reference, or NULL between chunks */
    bool lacks_chunk_zones;  /* the reader has such zones, and has not been asked for the chunk's */
    int64_t row;             /* the next one, counted from the start of the fragment */
    tamis_verdict verdict;   /* on the rows [row, verdict_end) */
    int64_t verdict_end;
};

/* `visitor` is NULL for a run. The iterator ends with tam_iterator_free(), also after a failure. */
TAM_MUST_USE int tam_iterator_init(struct tam_morsel_iterator *it, const struct tam_scan_spec *spec,
                                   const struct tam_visitor *visitor, tamis_error *error);
void tam_iterator_free(struct tam_morsel_iterator *it);

/* Takes one short step, so that the caller can check for interruption in between. out->chunk is
 * NULL if the step yields no morsel. The last step sets `finished`. */
TAM_MUST_USE int tam_iterator_step(struct tam_morsel_iterator *it, struct tam_morsel *out,
                                   tamis_error *error);

/* The share of its fragments that the iterator has gone through, or -1 if it cannot tell. */
double tam_iterator_progress(const struct tam_morsel_iterator *it);

/* Iterates to the end with a visitor. Sets *passed_unread to how many rows of the offset lie in
 * fragments that were not visited. */
TAM_MUST_USE int tam_visit_fragments(const struct tam_scan_spec *spec,
                                     const struct tam_visitor *visitor,
                                     const struct tam_run_control *control, int64_t *passed_unread,
                                     tamis_error *error);

/* Whether the next step may ask the reader for another chunk or fragment. */
static inline bool tam_iterator_needs_source(const struct tam_morsel_iterator *it)
{
    return !it->chunk;
}

#endif
