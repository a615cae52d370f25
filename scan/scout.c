#include "scan/scout.h"

#include <stdlib.h>

struct tam_scout {
    struct tam_morsel_iterator iterator;
    struct tam_visitor visitor;
    size_t n_opened, n_foreseen;
};

static int foresee(void *context, int64_t position, const tamis_fragment_info *info,
                   tamis_error *error)
{
    struct tam_scout *scout = context;
    const tamis_source *source = scout->iterator.spec.source;

    (void)info;
    (void)error;
    source->reader.foresee(source->state, position);
    scout->n_foreseen++;
    return 0;
}

static int start(struct tam_scout **out, const struct tam_scan_spec *spec, tamis_error *error)
{
    struct tam_scout *scout = *out = calloc(1, sizeof *scout);

    if (!scout)
        return tam_out_of_memory(error);
    scout->visitor = (struct tam_visitor){.visit = foresee, .context = scout};
    return tam_iterator_init(&scout->iterator, spec, &scout->visitor, error);
}

int tam_scout_advance(struct tam_scout **state, const struct tam_scan_spec *spec,
                      tamis_error *error)
{
    if (!spec->source->reader.foresee)
        return 0;
    if (!*state)
        TAM_TRY(start(state, spec, error));

    struct tam_scout *scout = *state;
    const size_t opened = ++scout->n_opened;
    /* A limit may be met at any moment, so the lead grows only with the work already done. */
    const size_t lead = spec->program && spec->end < INT64_MAX
                            ? TAM_MIN(2 * (opened - 1), TAM_FRAGMENTS_AHEAD)
                            : TAM_FRAGMENTS_AHEAD;

    while (!scout->iterator.finished && scout->n_foreseen < opened + lead)
        TAM_TRY(tam_iterator_step(&scout->iterator, &(struct tam_morsel){0}, error));
    return 0;
}

void tam_scout_free(struct tam_scout *scout)
{
    if (scout)
        tam_iterator_free(&scout->iterator);
    free(scout);
}
