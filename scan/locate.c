/* Finds the positions of fragments in a source from their ids. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/ids.h"
#include "scan/source.h"

struct tam_id_position {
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

static int list_by_id(const tamis_source *source, struct tam_id_position *entries,
                      tamis_error *error)
{
    for (int64_t i = 0; i < source->n_fragments; i++) {
        tamis_fragment_info info;

        TAM_TRY(tam_source_describe(source, i, &info, error));
        entries[i] = (struct tam_id_position){info.id, i};
    }
    qsort(entries, (size_t)source->n_fragments, sizeof *entries, tam_compare_ids);
    return 0;
}

/* Several threads may get here at once. The source keeps the list of the first to finish. */
static int sort_by_id(tamis_source *source, tamis_error *error)
{
    struct tam_id_position *entries = calloc((size_t)source->n_fragments + 1, sizeof *entries);
    struct tam_id_position *none = NULL;
    const int status = entries ? list_by_id(source, entries, error) : tam_out_of_memory(error);

    if (status || !atomic_compare_exchange_strong(&source->by_id, &none, entries))
        free(entries);
    return status;
}

/* Ids mostly rise with the position, so all fragments are listed only once a bisection fails. */
int tam_source_find(tamis_source *source, int64_t id, int64_t *position, tamis_error *error)
{
    if (!source->by_id) {
        *position = TAMIS_UNKNOWN;
        TAM_TRY(bisect(source, id, position, error));
        if (*position != TAMIS_UNKNOWN)
            return 0;
        TAM_TRY(sort_by_id(source, error));
    }

    const struct tam_id_position *entry =
        bsearch(&id, source->by_id, (size_t)source->n_fragments, sizeof *entry, tam_compare_ids);

    *position = entry ? entry->position : TAMIS_UNKNOWN;
    return 0;
}

int tam_source_position(tamis_source *source, int64_t id, int64_t *position, tamis_error *error)
{
    TAM_TRY(tam_source_find(source, id, position, error));
    if (*position == TAMIS_UNKNOWN)
        return TAM_FAIL(error, EINVAL, "the source has no fragment %" PRId64, id);
    return 0;
}

static int locate_part(tamis_source *source, int64_t id, int64_t *item, tamis_error *error)
{
    const int64_t part = id >> 32;

    if (!source->reader.find_part || part < 1 || part > TAM_MOST_PARTS)
        return tam_source_position(source, id, item, error);
    TAM_TRY(tam_source_position(source, tam_fragment_of_part(id), item, error));
    *item |= part << TAM_PART_SHIFT;
    return 0;
}

/* By position, and a whole fragment before its parts. */
static int compare_items(const void *a, const void *b)
{
    const struct tam_positions x = {(int64_t *)a, 1}, y = {(int64_t *)b, 1};
    const int order =
        tam_compare_ids(&(int64_t){tam_position_at(x, 0)}, &(int64_t){tam_position_at(y, 0)});

    return order ? order : tam_compare_ids(a, b);
}

int tam_source_locate(tamis_source *source, struct tam_arena *arena, const int64_t *ids,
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
        TAM_TRY(locate_part(source, ids[i], &out->items[i], error));
    qsort(out->items, n_ids, sizeof *out->items, compare_items);

    out->count = 0;
    for (int64_t i = 0, last = -1; i < (int64_t)n_ids; i++)
        if (last != out->items[i] && last != tam_position_at(*out, i))
            last = out->items[out->count++] = out->items[i];
    return 0;
}
