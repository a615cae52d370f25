/* From the ids of fragments to their positions in a source. */
#include <inttypes.h>
#include <stdlib.h>

#include "column/ids.h"
#include "scan/source.h"

struct tam_place {
    int64_t id, position;
};

/* Leaves *position alone if it does not come upon the id. */
static int bisect(const tamis_source *source, int64_t id, int64_t *position, tamis_error *error)
{
    for (int64_t low = 0, high = source->n_fragments; low < high;) {
        const int64_t middle = low + (high - low) / 2;
        tamis_fragment_info info;

        TAM_TRY(tam_source_describe(source, middle, &info, error));
        if (info.id == id) {
            *position = middle;
            break;
        }
        if (info.id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

static int sort_by_id(struct tam_locator *locator, tamis_error *error)
{
    const size_t n = (size_t)locator->source->n_fragments;
    struct tam_place *places = tam_arena_alloc(locator->arena, n, sizeof *places);

    if (!places)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < n; i++) {
        tamis_fragment_info info;

        TAM_TRY(tam_source_describe(locator->source, (int64_t)i, &info, error));
        places[i] = (struct tam_place){info.id, (int64_t)i};
    }
    qsort(places, n, sizeof *places, tam_compare_ids);
    locator->by_id = places;
    return 0;
}

/* Ids mostly rise with the position, so all fragments are listed only once a bisection fails. */
static int locate(struct tam_locator *locator, int64_t id, int64_t *position, tamis_error *error)
{
    if (!locator->by_id) {
        *position = TAMIS_UNKNOWN;
        TAM_TRY(bisect(locator->source, id, position, error));
        if (*position != TAMIS_UNKNOWN)
            return 0;
        TAM_TRY(sort_by_id(locator, error));
    }

    const struct tam_place *place = bsearch(
        &id, locator->by_id, (size_t)locator->source->n_fragments, sizeof *place, tam_compare_ids);

    if (!place)
        return TAM_FAIL(error, EINVAL, "the source has no fragment %" PRId64, id);
    *position = place->position;
    return 0;
}

int tam_source_locate(struct tam_locator *locator, const int64_t *ids, size_t n_ids,
                      struct tam_positions *out, tamis_error *error)
{
    const tamis_source *source = locator->source;

    *out = (struct tam_positions){NULL, source->n_fragments};
    if (!ids)
        return n_ids ? TAM_FAIL(error, EINVAL, "the %zu fragment ids are NULL", n_ids) : 0;
    if (!tam_source_is_listed(source))
        return TAM_FAIL(error, EINVAL, "the fragments of a stream cannot be chosen");
    if (!(out->items = tam_arena_alloc(locator->arena, n_ids, sizeof *out->items)))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < n_ids; i++)
        TAM_TRY(locate(locator, ids[i], &out->items[i], error));
    qsort(out->items, n_ids, sizeof *out->items, tam_compare_ids);

    out->count = 0;
    for (size_t i = 0; i < n_ids; i++)
        if (!i || out->items[i] != out->items[i - 1])
            out->items[out->count++] = out->items[i];
    return 0;
}
