#include "zonemap/match.h"

#include <inttypes.h>

/* The identity of a top-level column in one fragment. The fields of a struct share it, as the
 * source may take as long to tell it as the struct is wide. */
struct tam_column_identity {
    struct tam_identity identity;
    uint64_t generation;
};

int tam_matcher_init(struct tam_matcher *matcher, struct tam_arena *arena,
                     const tamis_zonemap *zonemap, tamis_error *error)
{
    *matcher = (struct tam_matcher){
        .zonemap = zonemap,
        .identities = tam_arena_alloc(arena, zonemap->n_indexes, sizeof *matcher->identities),
        .by_id = zonemap->is_of_source};
    return matcher->identities ? 0 : tam_out_of_memory(error);
}

static struct tam_identity identity_from_source(const tamis_fragment_info *info, const char *column)
{
    struct tam_identity identity = {{info->identity[0], info->identity[1]}};

    if (info->identify_column)
        info->identify_column(info->context, column, identity.words);
    if (info->identity_is_unique || tam_identity_is_zero(identity))
        return identity;
    return tam_identity_with_id(identity, info->id);
}

struct tam_identity tam_matcher_identity(struct tam_matcher *matcher, size_t position)
{
    const struct tam_index *index = &matcher->zonemap->indexes[position];
    struct tam_column_identity *shared = &matcher->identities[index->first_of_column];

    if (matcher->info.internal)
        return tam_identify_buffers(matcher->info.internal, &index->column);
    if (shared->generation != matcher->generation) {
        shared->identity = identity_from_source(&matcher->info, index->column.steps[0]->name);
        shared->generation = matcher->generation;
    }
    return shared->identity;
}

void tam_matcher_stamp(struct tam_matcher *matcher, size_t position,
                       struct tam_fragment_zones *zones)
{
    const struct tam_batch *batch = matcher->info.internal;
    /* A stream's batch may be gone by now, and nothing would keep its buffers from being reused. */
    const struct tam_identity identity =
        batch && !batch->owner ? (struct tam_identity){0} : tam_matcher_identity(matcher, position);

    if (tam_identity_is_zero(identity))
        tam_fragment_zones_identify(zones, TAM_UNKNOWN_IDENTITY, NULL);
    else
        tam_fragment_zones_identify(zones, identity, batch);
}

static bool fits(const struct tam_fragment_zones *zones, const tamis_fragment_info *info)
{
    return zones && !zones->lost && (info->rows == TAMIS_UNKNOWN || info->rows == zones->rows);
}

/* Zones that came from bytes have no buffers to go by, and hold a hash of the values instead. */
static bool has_same_content(const struct tam_index *index, const struct tam_fragment_zones *zones,
                             const struct tam_batch *batch)
{
    return !zones->batch && tam_identity_is_known(zones->identity) &&
           tam_identity_equals(zones->identity, tam_identify_content(batch, &index->column));
}

const struct tam_fragment_zones *tam_matcher_find(struct tam_matcher *matcher, size_t position)
{
    const tamis_fragment_info *info = &matcher->info;
    const struct tam_index *index = &matcher->zonemap->indexes[position];
    const struct tam_fragment_zones *of_id = tam_index_find(index, info->id);

    if (!fits(of_id, info))
        of_id = NULL;
    if (matcher->by_id)
        return of_id;

    const struct tam_identity identity = tam_matcher_identity(matcher, position);

    if (!tam_identity_is_known(identity))
        return NULL;
    if (of_id && tam_identity_equals(of_id->identity, identity))
        return of_id;
    if (!info->identity_is_unique && !info->internal)
        return NULL;

    /* Its id may have changed, as when a file was added before it. */
    const struct tam_fragment_zones *moved = tam_index_find_identity(index, identity);

    if (fits(moved, info))
        return moved;
    return of_id && info->internal && has_same_content(index, of_id, info->internal) ? of_id : NULL;
}

static int identify(struct tam_arena *arena, tamis_zonemap *zonemap,
                    const tamis_fragment_info *given, tamis_error *error)
{
    tamis_fragment_info info;
    struct tam_matcher matcher;

    TAM_TRY(tam_options_copy(&info, sizeof info, given, error));
    info.internal = NULL;
    for (size_t i = 0; i < zonemap->n_indexes; i++)
        if (!tam_index_find(&zonemap->indexes[i], info.id))
            return TAM_FAIL(error, EINVAL, "the zonemap has no fragment %" PRId64, info.id);
    TAM_TRY(tam_matcher_init(&matcher, arena, zonemap, error));
    tam_matcher_enter(&matcher, &info);
    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        struct tam_fragment_zones *zones;

        TAM_TRY(tam_index_cover(&zonemap->indexes[i], info.id, &zones, error));
        tam_matcher_stamp(&matcher, i, zones);
    }
    return 0;
}

int tamis_zonemap_identify(tamis_zonemap *zonemap, const tamis_fragment_info *fragment,
                           tamis_error *error)
{
    struct tam_arena arena = {0};
    const int status = fragment ? identify(&arena, zonemap, fragment, error)
                                : TAM_FAIL(error, EINVAL, "the fragment is NULL");

    tam_arena_free(&arena);
    return status;
}
