#include "formats/descriptor/scan.h"

static void floor_times(struct tam_recast *plan)
{
    plan->floors = true;
    for (size_t i = 0; plan->children && i < plan->from.field->n_children; i++)
        floor_times(&plan->children[i]);
}

int tam_descriptor_scan_new(tamis_source *source, const tamis_scan_options *query, tamis_scan **out,
                            tamis_error *error)
{
    TAM_TRY(tamis_scan_new(source, query, out, error));

    tamis_scan *scan = *out;

    /* The spec has the fragments of all the splits, in the order of the splits. */
    scan->splits = &scan->spec.fragments;
    scan->n_splits = 1;
    floor_times(&scan->recast);
    return 0;
}
