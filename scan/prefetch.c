#include "scan/prefetch.h"

/* Each call in vain leaves out four times as many morsels as the one before, within these bounds.
 */
enum { LEAST_BACKOFF = 4, MOST_BACKOFF = 256 };

enum { LONG_VALUE = 1000 };

/* Whether the limit may be met by the morsels so far, which it is if all of their rows pass. */
static bool may_meet_limit(const struct tam_prefetcher *prefetcher,
                           const struct tam_morsel_iterator *iterator)
{
    return iterator->spec.program &&
           prefetcher->rows >= iterator->spec.end - iterator->passed_unread;
}

static void note_outcome(struct tam_prefetcher *prefetcher, enum tam_prefetch_outcome outcome)
{
    if (outcome == TAM_PREFETCH_COVERED)
        return;
    prefetcher->is_fetching = outcome == TAM_PREFETCH_STARTED;
    if (prefetcher->is_fetching)
        prefetcher->backoff = 0;
    else
        prefetcher->backoff =
            TAM_MIN(TAM_MAX(4 * prefetcher->backoff, LEAST_BACKOFF), MOST_BACKOFF);
    prefetcher->skip = prefetcher->backoff;
}

/* A second round trip mostly costs more than output that turns out not to be needed. */
int tam_choose_early_fields(struct tam_arena *arena, const struct tam_field *schema,
                            struct tam_scan_spec *spec, tamis_error *error)
{
    uint8_t *early = tam_arena_copy(arena, spec->program->wanted, schema->n_ids);

    if (!(spec->early_fields = early))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < schema->n_children; i++) {
        const struct tam_field *column = &schema->children[i];
        const bool is_short = column->layout == TAM_LAYOUT_FIXED || column->type == TAM_TYPE_BOOL;

        if ((is_short && column->width < LONG_VALUE) || !spec->source->reader.fetches_rows)
            for (size_t id = column->id; id < column->id + column->n_ids; id++)
                early[id] |= spec->output_fields[id];
    }
    return 0;
}

static void prefetch_remote(const struct tam_scan_spec *spec, const struct tam_morsel *morsel)
{
    const uint8_t *wanted = morsel->all_pass     ? spec->output_fields
                            : spec->early_fields ? spec->early_fields
                                                 : spec->program->wanted;

    if (wanted)
        spec->source->reader.prefetch(morsel->chunk, morsel->start, morsel->rows, wanted);
}

void tam_prefetch(struct tam_prefetcher *prefetcher, const struct tam_morsel_iterator *iterator,
                  const struct tam_morsel *morsel)
{
    const struct tam_scan_spec *spec = &iterator->spec;

    if (spec->source->reader.is_remote) {
        prefetch_remote(spec, morsel);
        return;
    }

    /* The output columns of other morsels are read only if a row passes. */
    const uint8_t *wanted = morsel->all_pass ? spec->output_fields : spec->program->wanted;
    /* The first morsel is read at once, so a call would be ahead of nothing. A call for one with
     * gaps would fetch pages that hold no wanted row. */
    const bool is_worthwhile =
        wanted && prefetcher->rows && !morsel->has_gaps && !may_meet_limit(prefetcher, iterator);

    prefetcher->rows += (int64_t)morsel->rows;
    if (is_worthwhile && prefetcher->skip)
        prefetcher->skip--;
    else if (is_worthwhile)
        note_outcome(prefetcher, spec->source->reader.prefetch(morsel->chunk, morsel->start,
                                                               morsel->rows, wanted));
    prefetcher->is_fetching &= !may_meet_limit(prefetcher, iterator);
}
