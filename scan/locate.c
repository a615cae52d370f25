/* From the ids of fragments to their positions in a source. */
#include <inttypes.h>
#include <stdlib.h>

#include "column/ids.h"
#include "scan/source.h"

/* Ids mostly rise with the position, so a bisection comes first. */
static int locate(const tamis_source *source, int64_t id, int64_t *position, tamis_error *error)
{
    tamis_fragment_info info;

    for (int64_t low = 0, high = source->n_fragments; low < high;) {
        *position = low + (high - low) / 2;
        TAM_TRY(tam_source_describe(source, *position, &info, error));
        if (info.id == id)
            return 0;
        if (info.id < id)
            low = *position + 1;
        else
            high = *position;
    }
    for (*position = 0; *position < source->n_fragments; ++*position) {
        TAM_TRY(tam_source_describe(source, *position, &info, error));
        if (info.id == id)
            return 0;
    }
    return TAM_FAIL(error, EINVAL, "the source has no fragment %" PRId64, id);
}

int tam_source_locate(struct tam_arena *arena, const tamis_source *source, const int64_t *ids,
                      size_t n_ids, struct tam_positions *out, tamis_error *error)
{
    *out = (struct tam_positions){NULL, source->n_fragments};
    if (!ids)
        return n_ids ? TAM_FAIL(error, EINVAL, "the %zu fragment ids are NULL", n_ids) : 0;
    if (!tam_source_is_listed(source))
        return TAM_FAIL(error, EINVAL, "the fragments of a stream cannot be chosen");
    if (!(out->items = tam_arena_alloc(arena, n_ids, sizeof *out->items)))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < n_ids; i++)
        TAM_TRY(locate(source, ids[i], &out->items[i], error));
    qsort(out->items, n_ids, sizeof *out->items, tam_compare_ids);

    out->count = 0;
    for (size_t i = 0; i < n_ids; i++)
        if (!i || out->items[i] != out->items[i - 1])
            out->items[out->count++] = out->items[i];
    return 0;
}
