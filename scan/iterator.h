/* The plan of a run, made as it goes: walks a source in row order, leaves out what zonemaps, the
 * offset and the limit rule out, and cuts the rest into morsels. It reads no rows. */
#ifndef TAMIS_SCAN_ITERATOR_H
#define TAMIS_SCAN_ITERATOR_H

#include <tamis/scan.h>

#include "scan/morsel.h"
#include "zonemap/verdict.h"

/* Who works, and who may stop them; as in tamis_scan_options. */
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

struct tam_scan_spec {
    tamis_source *source;
    struct tam_positions fragments;
    const struct tam_program *program; /* NULL: every row, even if deleted */
    const tamis_zonemap *const *zonemaps;
    size_t n_zonemaps;
    size_t morsel_rows;
    int64_t offset, end; /* the rows wanted, among those that pass */
    /* By field id: what is read of the rows that pass. NULL if they are only counted. */
    const uint8_t *output_fields;
};

/* Stands in for opening the fragments that a run may need. */
struct tam_visitor {
    int (*visit)(void *context, int64_t position, const tamis_fragment_info *info,
                 tamis_error *error);
    void *context;
    bool may_count; /* opens a fragment after all, if its number of rows may reach the limit */
};

struct tam_morsel_iterator {
    struct tam_scan_spec spec;
    const struct tam_visitor *visitor; /* NULL in a run */
    struct tam_pruner pruner;
    tamis_scan_stats stats; /* but for rows_read and rows_out */

    /* Rows known to pass that no morsel has. Unless counting, they come before all that do. */
    int64_t passed_unread;
    int64_t sure_to_pass; /* those, and such rows in morsels */
    bool has_morsels, finished;

    int64_t next_fragment; /* among those of the spec */
    struct tam_fragment *fragment;
    int64_t sure_at_end; /* of the fragment, if more is known of it than of its morsels */
    struct tam_chunk *chunk;
    int64_t row, chunk_start, verdict_end; /* in the fragment */
    tamis_verdict verdict;
};

/* Ends with tam_iterator_free(), also after a failure. */
TAM_MUST_USE int tam_iterator_init(struct tam_morsel_iterator *iterator,
                                   const struct tam_scan_spec *spec, tamis_error *error);
void tam_iterator_free(struct tam_morsel_iterator *iterator);

/* Takes one short step, which may or may not yield a morsel. */
TAM_MUST_USE int tam_iterator_step(struct tam_morsel_iterator *iterator, struct tam_morsel *out,
                                   tamis_error *error);

/* A whole walk with a visitor. *passed_unread rows of the offset lie in fragments that it skipped.
 */
TAM_MUST_USE int tam_visit_fragments(const struct tam_scan_spec *spec,
                                     const struct tam_visitor *visitor,
                                     const struct tam_run_control *control, int64_t *passed_unread,
                                     tamis_error *error);

/* Whether the next step may ask the source for more. */
static inline bool tam_iterator_needs_source(const struct tam_morsel_iterator *iterator)
{
    return !iterator->chunk;
}

#endif
