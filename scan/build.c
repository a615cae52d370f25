#include "scan/build.h"

#include <inttypes.h>
#include <stdlib.h>

#include "zonemap/match.h"

/* Measuring runs at the speed of memory, so morsels are large to keep the threads off the lock. */
#define MORSEL_ROWS 131072

/* The zones of one morsel, for each index. */
struct measured {
    struct tam_zone_list *lists;
    size_t count;
};

static int measure_column(const tamis_zonemap *zonemap, const struct tam_field *field,
                          struct tam_morsel *morsel, struct measured *out, tamis_error *error)
{
    const tamis_read_request request = {.wanted = zonemap->wanted};
    struct tam_held *held;
    int status = 0;

    TAM_TRY(tam_morsel_read(morsel, field, request, &held, error));
    for (size_t link = zonemap->last_of_column[field->position]; !status && link;
         link = zonemap->next_of_index[link - 1]) {
        const struct tam_column *column = &zonemap->indexes[link - 1].column;
        const struct tam_column_rows rows = {&held->array, 0, morsel->rows, morsel->fragment_row};
        struct tam_zone_list *list = &out->lists[link - 1];

        list->type = tam_column_values(column);
        status = tam_measure(&zonemap->kernels, column, rows, zonemap->rows_per_zone, list, error);
    }
    tam_release(&held->ref);
    return status;
}

static bool is_measured(const tamis_zonemap *zonemap, const struct tam_field *field,
                        const struct measured *measured)
{
    return measured->lists[zonemap->last_of_column[field->position] - 1].count;
}

static int measure_morsel(const void *context, void *worker, struct tam_morsel *morsel,
                          void *result, tamis_error *error)
{
    const tamis_zonemap *zonemap = context;
    const struct tam_field *inputs = &zonemap->inputs;
    struct measured *out = result;

    (void)worker;
    if (!(out->lists = calloc(zonemap->n_indexes, sizeof *out->lists)))
        return tam_out_of_memory(error);
    out->count = zonemap->n_indexes;
    /* The columns that other threads are loading come last. */
    for (size_t i = 0; i < inputs->n_children; i++)
        if (tam_chunk_claim(morsel->chunk, inputs->children[i].position) != TAM_LOADING)
            TAM_TRY(measure_column(zonemap, &inputs->children[i], morsel, out, error));
    for (size_t i = 0; i < inputs->n_children; i++)
        if (!is_measured(zonemap, &inputs->children[i], out))
            TAM_TRY(measure_column(zonemap, &inputs->children[i], morsel, out, error));
    return 0;
}

static void free_measured(void *result)
{
    struct measured *measured = result;

    for (size_t i = 0; i < measured->count; i++)
        tam_zone_list_free(&measured->lists[i]);
    free(measured->lists);
}

/* Adds a fragment without rows to each index that lacks it, and records its identity. */
static int begin_fragment(tamis_zonemap *zonemap, struct tam_matcher *matcher,
                          const tamis_fragment_info *info, tamis_error *error)
{
    tam_matcher_enter(matcher, info);
    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        struct tam_fragment_zones *fragment;

        TAM_TRY(tam_index_cover(&zonemap->indexes[i], info->id, &fragment, error));
        tam_matcher_stamp(matcher, i, fragment);
    }
    return 0;
}

static int join(tamis_zonemap *zonemap, const struct tam_morsel *morsel,
                const struct measured *measured, tamis_error *error)
{
    const tamis_fragment_info *info = &morsel->chunk->fragment->info;

    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        struct tam_fragment_zones *fragment;

        TAM_TRY(tam_index_cover(&zonemap->indexes[i], info->id, &fragment, error));
        if (fragment->rows != morsel->fragment_row)
            return TAM_FAIL(error, EINVAL, "two fragments have the id %" PRId64, info->id);
        fragment->rows += (int64_t)morsel->rows;
        for (size_t j = 0; j < measured->lists[i].count; j++) {
            const struct tam_zone zone = tam_zone_at(&measured->lists[i], j);

            TAM_TRY(tam_zone_extend(&fragment->zones, &zone, zonemap->rows_per_zone, error));
        }
    }
    return 0;
}

/* All are begun before any is read, since a fragment without rows has no morsel to tell of it. */
static int begin_listed(tamis_zonemap *zonemap, struct tam_matcher *matcher,
                        const struct tam_scan_spec *spec, tamis_error *error)
{
    for (int64_t i = 0; tam_source_is_listed(spec->source) && i < spec->fragments.count; i++) {
        tamis_fragment_info info;

        TAM_TRY(
            tam_source_describe(spec->source, tam_position_at(spec->fragments, i), &info, error));
        TAM_TRY(begin_fragment(zonemap, matcher, &info, error));
    }
    return 0;
}

static int join_all(tamis_zonemap *zonemap, struct tam_matcher *matcher,
                    struct tam_scheduler *scheduler, int64_t n_fragments,
                    const tamis_zonemap_options *options, tamis_error *error)
{
    for (int64_t n_begun = 0, rows = 0;;) {
        const struct tam_morsel *morsel;
        void *result;

        TAM_TRY(tam_scheduler_next(scheduler, &morsel, &result, error));
        if (result) {
            const struct tam_fragment *fragment = morsel->chunk->fragment;

            if (!morsel->fragment_row && !tam_source_is_listed(fragment->source))
                TAM_TRY(begin_fragment(zonemap, matcher, &fragment->info, error));
            TAM_TRY(join(zonemap, morsel, result, error));
            n_begun += !morsel->fragment_row;
            rows += (int64_t)morsel->rows;
        }
        if (options->progress)
            options->progress(options->context,
                              result ? n_begun - 1 : TAM_MAX(n_fragments, n_begun), n_fragments,
                              rows);
        if (!result)
            return 0;
    }
}

static int cover(tamis_zonemap *zonemap, tamis_source *source, struct tam_positions fragments,
                 const tamis_zonemap_options *options, tamis_error *error)
{
    const struct tam_scan_spec spec = {.source = source,
                                       .fragments = fragments,
                                       .output_fields = zonemap->wanted,
                                       .morsel_rows = MORSEL_ROWS};
    const struct tam_task task = {.work = measure_morsel,
                                  .free_result = free_measured,
                                  .result_size = sizeof(struct measured),
                                  .most_rows = tam_morsel_fit(source, zonemap->wanted),
                                  .context = zonemap};
    struct tam_run_control control = {options->threads, options->interrupted, options->context};
    struct tam_scheduler *scheduler = NULL;
    struct tam_arena arena = {0};
    struct tam_matcher matcher;
    struct tam_morsel_iterator iterator = {0};
    int status;

    TAM_TRY(tam_resolve_threads(&control, error));
    if (!(status = tam_matcher_init(&matcher, &arena, zonemap, error)) &&
        !(status = begin_listed(zonemap, &matcher, &spec, error)) &&
        !(status = tam_iterator_init(&iterator, &spec, NULL, error)) &&
        !(status = tam_scheduler_new(&iterator, &task, &control, &scheduler, error)))
        status = join_all(zonemap, &matcher, scheduler, fragments.count, options, error);
    tam_scheduler_free(scheduler);
    tam_iterator_free(&iterator);
    tam_arena_free(&arena);
    return status;
}

int tam_build_cover(tamis_zonemap *zonemap, tamis_source *source, struct tam_positions fragments,
                    const tamis_zonemap_options *options, tamis_error *error)
{
    tamis_source *unified;

    TAM_TRY(tam_source_unify(source, &unified, error));

    const int status = cover(zonemap, unified, fragments, options, error);

    tamis_source_free(unified);
    return status;
}

/* For each index of a build: its position in the previous zonemap, and a fragment's zones there. */
struct reuse {
    size_t position;
    const struct tam_fragment_zones *zones;
};

/* False if `previous` lacks a column. */
static bool match_columns(const tamis_zonemap *zonemap, const tamis_zonemap *previous,
                          struct reuse *out)
{
    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        const struct tam_index *index = tam_zonemap_find(previous, &zonemap->indexes[i].column);

        if (!index || !tam_column_matches(&index->column, &zonemap->indexes[i].column))
            return false;
        out[i].position = (size_t)(index - previous->indexes);
    }
    return true;
}

/* Whether the previous zonemap covers the fragment in every column. */
static bool match_fragment(const tamis_zonemap *zonemap, struct tam_matcher *previous,
                           const tamis_fragment_info *info, struct reuse *out)
{
    tam_matcher_enter(previous, info);
    for (size_t i = 0; i < zonemap->n_indexes; i++)
        if (tam_index_find(&zonemap->indexes[i], info->id) ||
            !(out[i].zones = tam_matcher_find(previous, out[i].position)))
            return false;
    return true;
}

int tam_build_reuse(struct tam_arena *arena, tamis_zonemap *zonemap, const tamis_source *source,
                    const tamis_zonemap *previous, struct tam_positions *fragments,
                    tamis_error *error)
{
    if (!previous || previous->rows_per_zone != zonemap->rows_per_zone ||
        !tam_source_is_listed(source))
        return 0;

    struct reuse *reuse = tam_arena_alloc(arena, zonemap->n_indexes, sizeof *reuse);
    struct tam_matcher matcher;
    struct tam_positions left = {
        tam_arena_alloc(arena, (size_t)fragments->count, sizeof *left.items), 0};

    if (!reuse || !left.items)
        return tam_out_of_memory(error);
    if (!match_columns(zonemap, previous, reuse))
        return 0;
    TAM_TRY(tam_matcher_init(&matcher, arena, previous, error));
    for (int64_t i = 0; i < fragments->count; i++) {
        tamis_fragment_info info;

        TAM_TRY(tam_source_describe(source, tam_position_at(*fragments, i), &info, error));
        if (!match_fragment(zonemap, &matcher, &info, reuse)) {
            left.items[left.count++] = tam_position_at(*fragments, i);
            continue;
        }
        for (size_t j = 0; j < zonemap->n_indexes; j++)
            TAM_TRY(tam_index_copy(&zonemap->indexes[j], info.id, reuse[j].zones, error));
    }
    *fragments = left;
    return 0;
}

int tam_build_begin(const tamis_source *source, const char *const *columns, size_t n_columns,
                    const tamis_zonemap_options *options, tamis_zonemap **out, tamis_error *error)
{
    struct ArrowSchema schema;

    *out = NULL;
    if (!source)
        return TAM_FAIL(error, EINVAL, "the source is NULL");
    TAM_TRY(tamis_source_schema(source, &schema, error));

    const int status = tamis_zonemap_new(&schema, columns, n_columns, options, out, error);

    schema.release(&schema);
    return status;
}

static int build(struct tam_arena *arena, tamis_zonemap *zonemap, tamis_source *source,
                 const tamis_zonemap_options *given, tamis_error *error)
{
    tamis_zonemap_options options;
    struct tam_positions fragments;

    TAM_TRY(tam_options_copy(&options, sizeof options, given, error));
    TAM_TRY(tam_source_locate(source, arena, options.fragment_ids, options.n_fragment_ids,
                              &fragments, error));
    for (int64_t i = 0; fragments.items && i < fragments.count; i++)
        if (tam_part_at(fragments, i))
            return TAM_FAIL(error, EINVAL, "a zonemap covers whole fragments, not parts of them");
    TAM_TRY(tam_build_reuse(arena, zonemap, source, options.previous, &fragments, error));
    return tam_build_cover(zonemap, source, fragments, &options, error);
}

int tamis_zonemap_build(tamis_source *source, const char *const *columns, size_t n_columns,
                        const tamis_zonemap_options *options, tamis_zonemap **out,
                        tamis_error *error)
{
    struct tam_arena arena = {0};

    TAM_TRY(tam_build_begin(source, columns, n_columns, options, out, error));

    const int status = build(&arena, *out, source, options, error);

    tam_arena_free(&arena);
    return tam_zonemap_hand_over(status, *out, out);
}
