/* Merges zonemaps that cover different fragments, different columns or both. */
#include <inttypes.h>
#include <stdlib.h>

#include "zonemap/zonemap.h"

/* A fragment of a part, and the index of the result that it belongs in. */
struct entry {
    size_t index, part;
    const struct tam_fragment_zones *fragment;
};

struct merger {
    tamis_zonemap *out;
    bool refuse_repeats;
    struct tam_arena arena;
    struct entry *entries;
    size_t n_entries;
    tamis_error *error;
};

/* The position in the result of a part's column, which is added if it is new. */
static int find_index(struct merger *m, const struct tam_column *column, size_t *out)
{
    const char *names[TAM_MAX_TYPE_DEPTH + 1];
    const struct tam_index *known = tam_zonemap_find(m->out, column);
    struct tam_index *index;

    if (known) {
        *out = (size_t)(known - m->out->indexes);
        if (tam_column_matches(&known->column, column))
            return 0;
        return TAM_FAIL(m->error, EINVAL, "the column '%s' is %s in one zonemap and %s in another",
                        tam_column_field(column)->name,
                        tam_type_name(tam_column_values(&known->column)).text,
                        tam_type_name(tam_column_values(column)).text);
    }
    *out = m->out->n_indexes;
    for (size_t i = 0; i < column->depth; i++)
        names[i] = column->steps[i]->name;
    return tam_zonemap_add_index(m->out, names, column->depth, tam_column_values(column)->format,
                                 &index, m->error);
}

static int list_part(struct merger *m, const tamis_zonemap *part, size_t number)
{
    if (part->rows_per_zone != m->out->rows_per_zone)
        return TAM_FAIL(m->error, EINVAL,
                        "zones of %" PRId64 " and of %" PRId64 " rows cannot be merged",
                        m->out->rows_per_zone, part->rows_per_zone);
    for (size_t i = 0; i < part->n_indexes; i++) {
        struct entry entry = {.part = number};

        TAM_TRY(find_index(m, &part->indexes[i].column, &entry.index));
        for (size_t j = 0; j < part->indexes[i].n_fragments; j++) {
            entry.fragment = &part->indexes[i].fragments[j];
            if (entry.fragment->lost)
                continue;
            if (!(m->entries = tam_arena_grow(&m->arena, m->entries, m->n_entries, sizeof entry)))
                return tam_out_of_memory(m->error);
            m->entries[m->n_entries++] = entry;
        }
    }
    return 0;
}

static int order_of(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_id(const void *a, const void *b)
{
    const struct entry *x = a, *y = b;

    return x->fragment->id != y->fragment->id ? order_of(x->fragment->id, y->fragment->id)
                                              : order_of((int64_t)x->part, (int64_t)y->part);
}

static bool have_same_zones(const struct tam_fragment_zones *a, const struct tam_fragment_zones *b)
{
    bool equal = a->rows == b->rows;

    for (size_t i = 0; equal && i < a->zones.count; i++) {
        const struct tam_zone x = tam_zone_at(&a->zones, i), y = tam_zone_at(&b->zones, i);

        equal = x.null_count == y.null_count && x.nan_count == y.nan_count &&
                !tam_bound_compare(x.min, y.min) && !tam_bound_compare(x.max, y.max);
    }
    return equal;
}

/* Whether two fragments with one id are each of another file. Batches are known by their position
 * in their source, whatever their buffers. */
static bool are_apart(const struct tam_fragment_zones *a, const struct tam_fragment_zones *b)
{
    if (tam_identity_is_zero(a->identity) || tam_identity_is_zero(b->identity))
        return false;
    if (a->batch || b->batch)
        return !(a->batch && b->batch) && !have_same_zones(a, b);
    if (tam_identity_equals(a->identity, b->identity))
        return !tam_identity_is_known(a->identity) && !have_same_zones(a, b);
    return true;
}

/* Copies the first fragment of each id. Keeps, of the others, those that need an id of their own:
 * files that were each indexed alone all have the id 0, and scans find them by identity. */
static int copy_firsts(struct merger *m)
{
    size_t n_left = 0;

    for (size_t i = 0; i < m->n_entries; i++) {
        const struct tam_fragment_zones *fragment = m->entries[i].fragment;
        struct tam_index *index = &m->out->indexes[m->entries[i].index];
        const struct tam_fragment_zones *first = tam_index_find(index, fragment->id);

        if (!first)
            TAM_TRY(tam_index_copy(index, fragment->id, fragment, m->error));
        else if (m->refuse_repeats)
            return TAM_FAIL(m->error, EINVAL, "fragment %" PRId64 " is covered twice", first->id);
        else if (are_apart(first, fragment))
            m->entries[n_left++] = m->entries[i];
        else if (!have_same_zones(first, fragment))
            return TAM_FAIL(m->error, EINVAL,
                            "the zonemaps disagree on fragment %" PRId64
                            ": build each part from the whole source, for some of its fragments",
                            first->id);
    }
    m->n_entries = n_left;
    return 0;
}

static int merge(struct merger *m, const tamis_zonemap *const *parts, size_t n_parts)
{
    for (size_t i = 0; i < n_parts; i++)
        if (!parts[i])
            return TAM_FAIL(m->error, EINVAL, "zonemap %zu is NULL", i);
    TAM_TRY(tam_zonemap_create(parts[0]->rows_per_zone, &m->out, m->error));
    for (size_t i = 0; i < n_parts; i++)
        TAM_TRY(list_part(m, parts[i], i));
    if (m->n_entries)
        qsort(m->entries, m->n_entries, sizeof *m->entries, by_id);
    TAM_TRY(copy_firsts(m));

    for (size_t i = 0; i < m->n_entries; i++) {
        struct tam_index *index = &m->out->indexes[m->entries[i].index];
        const int64_t last = index->fragments[index->n_fragments - 1].id;

        if (last == INT64_MAX)
            return TAM_FAIL(m->error, EOVERFLOW, "no id is left for a fragment");
        TAM_TRY(tam_index_copy(index, last + 1, m->entries[i].fragment, m->error));
    }
    return 0;
}

int tam_zonemap_merge(const tamis_zonemap *const *parts, size_t n_parts, bool refuse_repeats,
                      tamis_zonemap **out, tamis_error *error)
{
    struct merger m = {.refuse_repeats = refuse_repeats, .error = error};
    const int status = n_parts ? merge(&m, parts, n_parts)
                               : TAM_FAIL(error, EINVAL, "there is no zonemap to merge");

    tam_arena_free(&m.arena);
    return tam_zonemap_hand_over(status, m.out, out);
}

int tamis_zonemap_merge(const tamis_zonemap *const *parts, size_t n_parts, tamis_zonemap **out,
                        tamis_error *error)
{
    return tam_zonemap_merge(parts, n_parts, false, out, error);
}
