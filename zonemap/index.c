#include "zonemap/index.h"

#include <stdlib.h>

void tam_index_identity(const struct tam_index *index, const tamis_fragment_info *info,
                        uint64_t identity[2])
{
    memcpy(identity, info->identity, sizeof info->identity);
    if (info->identify_column)
        info->identify_column(info->context, index->column.steps[0]->name, identity);
    /* Another fragment may have the same version, and a merge may hand these zones its id. */
    if (!info->identity_is_unique && tam_has_identity(identity))
        identity[1] += (uint64_t)info->id * UINT64_C(0x9e3779b97f4a7c15);
}

void tam_index_free(struct tam_index *index)
{
    for (size_t i = 0; i < index->n_fragments; i++)
        tam_zone_list_free(&index->fragments[i].zones);
    free(index->fragments);
}

size_t tam_index_count_zones(const struct tam_index *index)
{
    size_t count = 0;

    for (size_t i = 0; i < index->n_fragments; i++)
        count += index->fragments[i].zones.count;
    return count;
}

/* The place of the first fragment whose id is not below `id`. */
static size_t place_of(const struct tam_index *index, int64_t id)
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

const struct tam_covered *tam_index_find(const struct tam_index *index, int64_t id)
{
    const size_t at = place_of(index, id);

    return at < index->n_fragments && index->fragments[at].id == id ? &index->fragments[at] : NULL;
}

static int reserve_fragment(struct tam_index *index, tamis_error *error)
{
    if (index->closed)
        return tam_out_of_memory(error);
    if (index->n_fragments < index->capacity)
        return 0;

    const size_t capacity = 2 * index->capacity + 1;
    struct tam_covered *fragments = realloc(index->fragments, capacity * sizeof *fragments);

    if (!fragments)
        return tam_out_of_memory(error);
    index->fragments = fragments;
    index->capacity = capacity;
    return 0;
}

int tam_index_cover(struct tam_index *index, int64_t id, struct tam_covered **out,
                    tamis_error *error)
{
    const size_t at = place_of(index, id);

    if (at == index->n_fragments || index->fragments[at].id != id) {
        TAM_TRY(reserve_fragment(index, error));
        memmove(index->fragments + at + 1, index->fragments + at,
                (index->n_fragments++ - at) * sizeof *index->fragments);
        index->fragments[at] =
            (struct tam_covered){.id = id, .zones.type = tam_column_values(&index->column)};
    }
    *out = &index->fragments[at];
    return 0;
}

int tam_index_copy(struct tam_index *index, int64_t id, const struct tam_covered *from,
                   tamis_error *error)
{
    struct tam_covered *copy;

    TAM_TRY(tam_index_cover(index, id, &copy, error));
    copy->rows = from->rows;
    memcpy(copy->identity, from->identity, sizeof copy->identity);
    return tam_zone_list_copy(&copy->zones, &from->zones, error);
}

static int compare_identities(const void *a, const void *b)
{
    return memcmp((*(const struct tam_covered *const *)a)->identity,
                  (*(const struct tam_covered *const *)b)->identity, sizeof(uint64_t[2]));
}

static const struct tam_covered *search_in_order(const struct tam_index *index,
                                                 const struct tam_covered *sought)
{
    for (size_t i = 0; i < index->n_fragments; i++)
        if (!memcmp(index->fragments[i].identity, sought->identity, sizeof sought->identity))
            return &index->fragments[i];
    return NULL;
}

/* For a fragment whose id has changed, as when a file was added before it. A lack of memory only
 * makes it slower. */
static const struct tam_covered *find_moved(struct tam_matcher *matcher, const uint64_t identity[2])
{
    const size_t n = matcher->index->n_fragments;
    const struct tam_covered sought = {.identity = {identity[0], identity[1]}}, *key = &sought;

    if (!matcher->by_identity) {
        if (!(matcher->by_identity = tam_arena_alloc(matcher->arena, n, sizeof(void *))))
            return search_in_order(matcher->index, key);
        for (size_t i = 0; i < n; i++)
            matcher->by_identity[i] = &matcher->index->fragments[i];
        qsort(matcher->by_identity, n, sizeof(void *), compare_identities);
    }

    const struct tam_covered **found =
        bsearch(&key, matcher->by_identity, n, sizeof(void *), compare_identities);

    return found ? *found : NULL;
}

const struct tam_covered *tam_index_match(struct tam_matcher *matcher,
                                          const tamis_fragment_info *info)
{
    const struct tam_covered *match = tam_index_find(matcher->index, info->id);
    uint64_t identity[2];

    tam_index_identity(matcher->index, info, identity);
    if (tam_has_identity(identity) &&
        (!match || (tam_has_identity(match->identity) &&
                    memcmp(match->identity, identity, sizeof identity) != 0)))
        match = info->identity_is_unique ? find_moved(matcher, identity) : NULL;
    if (match && (match->lost || (info->rows != TAMIS_UNKNOWN && info->rows != match->rows)))
        return NULL;
    return match;
}
