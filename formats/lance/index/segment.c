#include "formats/lance/index/segment.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/io/path.h"
#include "formats/lance/index/zones.h"
#include "formats/lance/roaring.h"

enum { UUID_SIZE = 16, LAST_VERSION = 1 };

/* A segment may list fragments that are gone, but it is refused if their ids are further than this
 * above those of the others: a small set of runs can hold billions. */
#define MOST_IDS_BEYOND (UINT64_C(1) << 24)

/* A fragment of the current version that a segment lists. */
struct listed {
    const struct tam_lance_fragment *fragment;
    struct tam_fragment_zones covered; /* `rows` is where its last zone ends */
};

struct segment {
    struct tam_lance_segments *all;
    const TamLanceIndex__Segment *stored;
    const struct tam_field *type;
    bool parents_may_be_null;
    struct tam_arena arena;
    struct listed *listed; /* by rising id */
    size_t n_listed;
    bool is_out_of_memory;

    /* Whether the zones so far come in order, are of listed fragments, and leave no row out. */
    bool tiles;
    uint64_t last_id;
};

static int compare_fragments(const void *a, const void *b)
{
    const int64_t x = (*(const struct tam_lance_fragment *const *)a)->id;
    const int64_t y = (*(const struct tam_lance_fragment *const *)b)->id;

    return (x > y) - (x < y);
}

static int sort_fragments(struct tam_arena *arena, struct tam_lance_version_view *view,
                          tamis_error *error)
{
    const size_t n = view->dataset->n_fragments;

    if (!(view->fragments = tam_arena_alloc(arena, n + 1, sizeof(void *))))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < n; i++)
        view->fragments[i] = &view->dataset->fragments[i];
    qsort(view->fragments, n, sizeof(void *), compare_fragments);
    return 0;
}

static const struct tam_lance_fragment *find_fragment(struct tam_lance_version_view view,
                                                      int64_t id)
{
    const struct tam_lance_fragment sought = {.id = id}, *key = &sought;
    const struct tam_lance_fragment **found =
        view.fragments ? bsearch(&key, view.fragments, view.dataset->n_fragments, sizeof(void *),
                                 compare_fragments)
                       : NULL;

    return found ? *found : NULL;
}

/* Opens the version that a segment was built on. It is no failure if that has been cleaned up. */
static int open_past(struct tam_lance_segments *all, uint64_t version, tamis_error *error)
{
    const struct tam_lance_dataset *now = all->now.dataset;
    const struct tam_storage *storage = now->context.storage;
    const tamis_open_options options = {
        .size = sizeof options,
        .version = version,
        .max_buffer_size = (int64_t)now->context.max_buffer_size,
        .storage = tam_storage_is_remote(storage) ? (tamis_storage *)storage : NULL};

    if (version == all->past_version)
        return 0;
    tam_lance_dataset_close(all->past_dataset);
    all->past_version = 0;
    all->past_dataset = NULL;
    all->past = (struct tam_lance_version_view){0};
    if (!version)
        return 0;

    const int status =
        tam_lance_dataset_open(now->checkout.place, &options, &all->past_dataset, error);

    if (status && status != ENOENT)
        return status;
    if ((all->past.dataset = all->past_dataset))
        TAM_TRY(sort_fragments(&all->past_dataset->arena, &all->past, error));
    all->past_version = version;
    return 0;
}

/* A commit that writes a column anew should take its fragments off the segment's list, but it is up
 * to the writer to say what it changed. */
static bool was_rewritten(const struct segment *s, const struct tam_lance_fragment *now)
{
    const struct tam_lance_fragment *past = find_fragment(s->all->past, now->id);

    if (!past)
        return false;

    const struct tam_lance_holding *is = tam_lance_holding_of(now, s->stored->field_ids[0]);
    const struct tam_lance_holding *was = tam_lance_holding_of(past, s->stored->field_ids[0]);

    if (!is || !was)
        return is || was;
    return is->column != was->column ||
           strcmp(now->files[is->file].name, past->files[was->file].name) != 0;
}

static void list_fragment(void *state, uint32_t id)
{
    struct segment *s = state;
    const struct tam_lance_fragment *fragment = find_fragment(s->all->now, id);

    if (!fragment || s->is_out_of_memory)
        return;

    struct listed *listed = tam_arena_grow(&s->arena, s->listed, s->n_listed, sizeof *listed);

    if ((s->is_out_of_memory = !listed))
        return;
    s->listed = listed;
    listed[s->n_listed++] = (struct listed){fragment, {.id = id, .zones.type = s->type}};
}

static int list_fragments(struct segment *s, tamis_error *error)
{
    const size_t n = s->all->now.dataset->n_fragments;

    if (!n || !s->stored->fragments.len)
        return 0;
    if (!s->all->now.fragments)
        TAM_TRY(sort_fragments(&s->all->arena, &s->all->now, error));

    const uint64_t end = (uint64_t)s->all->now.fragments[n - 1]->id + MOST_IDS_BEYOND;

    TAM_TRY(tam_lance_roaring_visit(tam_lance_bytes(s->stored->fragments), end, list_fragment, s,
                                    error));
    return s->is_out_of_memory ? tam_out_of_memory(error) : 0;
}

static int compare_listed(const void *id, const void *listed)
{
    const uint64_t x = *(const uint64_t *)id;
    const uint64_t y = (uint64_t)((const struct listed *)listed)->covered.id;

    return (x > y) - (x < y);
}

static int add_zone(void *state, const struct tam_lance_zone *stored, tamis_error *error)
{
    struct segment *s = state;
    struct listed *listed =
        bsearch(&stored->fragment_id, s->listed, s->n_listed, sizeof *listed, compare_listed);
    struct tam_zone zone = stored->zone;

    s->tiles &= listed && stored->fragment_id >= s->last_id && zone.start == listed->covered.rows;
    s->last_id = stored->fragment_id;
    if (!listed)
        return 0;

    struct tam_fragment_zones *covered = &listed->covered;

    covered->lost |=
        zone.start < covered->rows || zone.start + zone.length > listed->fragment->rows;
    covered->rows = zone.start + zone.length;
    /* Lance counts the field's own nulls. */
    if (s->parents_may_be_null && !zone.null_count)
        zone.null_count = 1;
    return covered->lost || !stored->tells ? 0 : tam_zone_append(&covered->zones, &zone, error);
}

static int locate(struct segment *s, const char **path, tamis_error *error)
{
    char name[sizeof "_indices/00000000-0000-0000-0000-000000000000/zonemap.lance"] = "_indices/";
    size_t at = strlen(name);

    if (!s->stored->uuid || s->stored->uuid->bytes.len != UUID_SIZE)
        return TAM_FAIL(error, EINVAL, "it has no UUID");
    for (size_t i = 0; i < UUID_SIZE; i++)
        at += (size_t)snprintf(name + at, sizeof name - at, "%s%02x",
                               i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "",
                               s->stored->uuid->bytes.data[i]);
    snprintf(name + at, sizeof name - at, "/zonemap.lance");
    *path = tam_path_join(&s->arena, s->all->now.dataset->checkout.place, name);
    return *path ? 0 : tam_out_of_memory(error);
}

/* Lance's first builder cut the stream of live rows into zones, and took them to be the rows of
 * whole fragments. They are, if they add up to that for every fragment. Later builders also keep a
 * bitmap of nulls, which an index loses when it takes in zones that have none. */
static int check_builder(struct segment *s, tamis_error *error)
{
    const TamLanceIndex__Zonemap *details;

    TAM_TRY(tam_lance_unpack(&s->arena, &tam_lance_index__zonemap__descriptor,
                             tam_lance_bytes(s->stored->details->value), &details, error));
    for (size_t i = 0; i < s->n_listed; i++)
        s->tiles &= s->listed[i].covered.rows == s->listed[i].fragment->rows;
    if (details->has_null_bitmap || s->tiles)
        return 0;
    return TAM_FAIL(error, ENOTSUP,
                    "its zones may be misplaced, as older versions of Lance left them: build it "
                    "again");
}

static int read_segment(struct segment *s, struct tam_index *index, tamis_error *error)
{
    const char *path;
    bool is_ours;

    if (s->stored->version < 0 || s->stored->version > LAST_VERSION)
        return TAM_FAIL(error, ENOTSUP, "its version, %" PRId32 ", is not supported",
                        s->stored->version);
    TAM_TRY(list_fragments(s, error));
    if (!s->n_listed)
        return 0;
    TAM_TRY(locate(s, &path, error));
    TAM_TRY(tam_lance_zones_read(&s->all->now.dataset->context, path, s->type, add_zone, s,
                                 &is_ours, error));
    if (!is_ours)
        TAM_TRY(check_builder(s, error));
    TAM_TRY(open_past(s->all, s->stored->dataset_version, error));

    for (struct listed *listed = s->listed; listed < s->listed + s->n_listed; listed++) {
        struct tam_fragment_zones *covered = &listed->covered;

        covered->rows = listed->fragment->rows;
        if (covered->zones.count && !covered->lost && !was_rewritten(s, listed->fragment) &&
            !tam_index_find(index, covered->id))
            TAM_TRY(tam_index_copy(index, covered->id, covered, error));
    }
    return 0;
}

int tam_lance_segment_read(struct tam_lance_segments *segments,
                           const TamLanceIndex__Segment *segment, bool parents_may_be_null,
                           struct tam_index *index, tamis_error *error)
{
    struct segment s = {.all = segments,
                        .stored = segment,
                        .type = tam_column_values(&index->column),
                        .parents_may_be_null = parents_may_be_null,
                        .tiles = true};
    const int status = read_segment(&s, index, error);

    for (size_t i = 0; i < s.n_listed; i++)
        tam_zone_list_free(&s.listed[i].covered.zones);
    tam_arena_free(&s.arena);
    return status;
}

void tam_lance_segments_clear(struct tam_lance_segments *segments)
{
    tam_lance_dataset_close(segments->past_dataset);
    tam_arena_free(&segments->arena);
}
