#include "zonemap/index.h"

#include <stdlib.h>

void tam_fragment_zones_identify(struct tam_fragment_zones *fragment, struct tam_identity identity,
                                 const struct tam_batch *batch)
{
    if (batch)
        tam_retain(batch->owner);
    if (fragment->batch)
        tam_release(fragment->batch->owner);
    fragment->identity = identity;
    fragment->batch = batch;
}

void tam_index_free(struct tam_index *index)
{
    for (size_t i = 0; i < index->n_fragments; i++) {
        tam_fragment_zones_identify(&index->fragments[i], (struct tam_identity){0}, NULL);
        tam_zone_list_free(&index->fragments[i].zones);
    }
    free(index->fragments);
    free(index->by_identity);
}

size_t tam_index_count_zones(const struct tam_index *index)
{
    size_t count = 0;

    for (size_t i = 0; i < index->n_fragments; i++)
        count += index->fragments[i].zones.count;
    return count;
}

/* The position of the first fragment whose id is not below `id`. */
static size_t position_of(const struct tam_index *index, int64_t id)
{
    size_t low = 0, high = index->n_fragments;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (index->fragments[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct tam_fragment_zones *tam_index_find(const struct tam_index *index, int64_t id)
{
    const size_t at = position_of(index, id);

    return at < index->n_fragments && index->fragments[at].id == id ? &index->fragments[at] : NULL;
}

static int compare_identities(const void *a, const void *b)
{
    return memcmp(&(*(const struct tam_fragment_zones *const *)a)->identity,
                  &(*(const struct tam_fragment_zones *const *)b)->identity,
                  sizeof(struct tam_identity));
}

/* NULL when out of memory. Of readers that sort at once, the first to finish wins. */
static const struct tam_fragment_zones **sorted_by_identity(struct tam_index *index)
{
    const struct tam_fragment_zones **sorted = index->by_identity, **first = NULL;

    if (sorted || !(sorted = calloc(index->n_fragments + 1, sizeof(void *))))
        return sorted;
    for (size_t i = 0; i < index->n_fragments; i++)
        sorted[i] = &index->fragments[i];
    qsort(sorted, index->n_fragments, sizeof(void *), compare_identities);
    if (atomic_compare_exchange_strong(&index->by_identity, &first, sorted))
        return sorted;
    free(sorted);
    return first;
}

const struct tam_fragment_zones *tam_index_find_identity(const struct tam_index *index,
                                                         struct tam_identity identity)
{
    const struct tam_fragment_zones sought = {.identity = identity}, *key = &sought;
    const struct tam_fragment_zones **sorted = sorted_by_identity((struct tam_index *)index);

    if (sorted) {
        const struct tam_fragment_zones **found =
            bsearch(&key, sorted, index->n_fragments, sizeof(void *), compare_identities);

        return found ? *found : NULL;
    }
    /* A lack of memory only makes it slower. */
    for (size_t i = 0; i < index->n_fragments; i++)
        if (tam_identity_equals(index->fragments[i].identity, identity))
            return &index->fragments[i];
    return NULL;
}

static int reserve_fragment(struct tam_index *index, tamis_error *error)
{
    if (index->closed)
        return tam_out_of_memory(error);
    if (index->n_fragments < index->capacity)
        return 0;

    const size_t capacity = 2 * index->capacity + 1;
    struct tam_fragment_zones *fragments = realloc(index->fragments, capacity * sizeof *fragments);

    if (!fragments)
        return tam_out_of_memory(error);
    index->fragments = fragments;
    index->capacity = capacity;
    return 0;
}

int tam_index_cover(struct tam_index *index, int64_t id, struct tam_fragment_zones **out,
                    tamis_error *error)
{
    const size_t at = position_of(index, id);

    if (index->by_identity)
        free(atomic_exchange(&index->by_identity, NULL));
    if (at == index->n_fragments || index->fragments[at].id != id) {
        TAM_TRY(reserve_fragment(index, error));
        memmove(index->fragments + at + 1, index->fragments + at,
                (index->n_fragments++ - at) * sizeof *index->fragments);
        index->fragments[at] =
            (struct tam_fragment_zones){.id = id, .zones.type = tam_column_values(&index->column)};
    }
    *out = &index->fragments[at];
    return 0;
}

int tam_index_copy(struct tam_index *index, int64_t id, const struct tam_fragment_zones *from,
                   tamis_error *error)
{
    struct tam_fragment_zones *copy;

    TAM_TRY(tam_index_cover(index, id, &copy, error));
    copy->rows = from->rows;
    tam_fragment_zones_identify(copy, from->identity, from->batch);
    return tam_zone_list_copy(&copy->zones, &from->zones, error);
}
