/* The zonemap of a source: threads measure morsels, and the caller joins their zones in order. */
#include "scan/build.h"

#include <inttypes.h>
#include <stdlib.h>

/* Measuring runs at the speed of memory, so morsels are large to keep the threads off the lock. */
#define MORSEL_ROWS 131072

/* The zones of one morsel, for each index. */
struct measured {
    struct tam_zone_list *lists;
    size_t count;
};

static int measure_column(const tamis_zonemap *zonemap, const struct tam_field *field,
                          const struct tam_morsel *morsel, struct measured *out, tamis_error *error)
{
    const tamis_read_request request = {.size = sizeof request,
                                        .column = (int64_t)field->position,
                                        .start = morsel->start,
                                        .rows = (int64_t)morsel->rows,
                                        .wanted = zonemap->wanted + field->id,
                                        .selected = (int64_t)morsel->rows};
    struct tam_held *held;
    int status = 0;

    TAM_TRY(tam_chunk_read(morsel->chunk, field, &request, &held, error));
    for (size_t link = zonemap->first_of_column[field->position]; !status && link;
         link = zonemap->next_of_index[link - 1]) {
        const struct tam_column *column = &zonemap->indexes[link - 1].column;
        const struct tam_stretch rows = {&held->array, 0, morsel->rows, morsel->fragment_row};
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
    return measured->lists[zonemap->first_of_column[field->position] - 1].count;
}

static int measure_morsel(const void *context, void *worker, const struct tam_morsel *morsel,
                          void *result, tamis_error *error)
{
    const tamis_zonemap *zonemap = context;
    const struct tam_field *inputs = &zonemap->inputs;
    struct measured *out = result;

    (void)worker;
    if (!(out->lists = calloc(zonemap->n_indexes, sizeof *out->lists)))
        return tam_out_of_memory(error);
    out->count = zonemap->n_indexes;
    /* The columns that other threads are warming come last. */
    for (size_t i = 0; i < inputs->n_children; i++)
        if (tam_chunk_claim(morsel->chunk, inputs->children[i].position) != TAM_WARMING)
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

static void free_nothing(void *worker)
{
    (void)worker;
}

static int join(tamis_zonemap *zonemap, const struct tam_morsel *morsel,
                const struct measured *measured, tamis_error *error)
{
    const tamis_fragment_info *info = &morsel->chunk->fragment->info;

    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        struct tam_covered *fragment;

        TAM_TRY(tam_index_cover(&zonemap->indexes[i], info->id, &fragment, error));
        if (fragment->rows != morsel->fragment_row)
            return TAM_FAIL(error, EINVAL, "two fragments have the id %" PRId64, info->id);
        if (!fragment->rows)
            tam_index_identity(&zonemap->indexes[i], info, fragment->identity);
        fragment->rows += (int64_t)morsel->rows;
        for (size_t j = 0; j < measured->lists[i].count; j++) {
            const struct tam_zone zone = tam_zone_at(&measured->lists[i], j);

            TAM_TRY(tam_zone_extend(&fragment->zones, &zone, zonemap->rows_per_zone, error));
        }
    }
    return 0;
}

/* A fragment without rows has no morsel to tell of it. */
static int cover_unread(tamis_zonemap *zonemap, const tamis_source *source,
                        struct tam_positions fragments, tamis_error *error)
{
    for (int64_t i = 0; tam_source_is_listed(source) && i < fragments.count; i++) {
        tamis_fragment_info info;
        struct tam_covered *fragment;

        TAM_TRY(tam_source_describe(source, tam_position_at(fragments, i), &info, error));
        for (size_t j = 0; j < zonemap->n_indexes; j++) {
            TAM_TRY(tam_index_cover(&zonemap->indexes[j], info.id, &fragment, error));
            tam_index_identity(&zonemap->indexes[j], &info, fragment->identity);
        }
    }
    return 0;
}

static int join_all(tamis_zonemap *zonemap, struct tam_pipeline *pipeline, int64_t n_fragments,
                    const tamis_zonemap_options *options, tamis_error *error)
{
    for (int64_t n_begun = 0, rows = 0;;) {
        const struct tam_morsel *morsel;
        void *result;

        TAM_TRY(tam_pipeline_next(pipeline, &morsel, &result, error));
        if (result) {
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

int tam_build_cover(tamis_zonemap *zonemap, tamis_source *source, struct tam_positions fragments,
                    const tamis_zonemap_options *options, tamis_error *error)
{
    const struct tam_route route = {
        .source = source, .fragments = fragments, .morsel_rows = MORSEL_ROWS};
    const struct tam_task task = {.work = measure_morsel,
                                  .free_worker = free_nothing,
                                  .free_result = free_measured,
                                  .result_size = sizeof(struct measured),
                                  .context = zonemap};
    struct tam_crew crew = {options->threads, options->interrupted, options->context};
    struct tam_pipeline *pipeline = NULL;
    struct tam_walk walk;

    TAM_TRY(tam_crew_resolve(&crew, error));
    TAM_TRY(cover_unread(zonemap, source, fragments, error));

    int status = tam_walk_init(&walk, &route, error);

    if (!status && !(status = tam_pipeline_new(&walk, &task, &crew, &pipeline, error)))
        status = join_all(zonemap, pipeline, fragments.count, options, error);
    tam_pipeline_free(pipeline);
    tam_walk_free(&walk);
    return status;
}

/* A matcher for each index, in the same column of `previous`; NULL if that lacks one. */
static int match_columns(struct tam_arena *arena, const tamis_zonemap *zonemap,
                         const tamis_zonemap *previous, struct tam_matcher **out,
                         tamis_error *error)
{
    struct tam_matcher *matchers = tam_arena_alloc(arena, zonemap->n_indexes, sizeof *matchers);

    *out = NULL;
    if (!matchers)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        for (size_t j = 0; j < previous->n_indexes; j++)
            if (tam_column_matches(&zonemap->indexes[i].column, &previous->indexes[j].column))
                matchers[i] = (struct tam_matcher){&previous->indexes[j], arena, NULL};
        if (!matchers[i].index)
            return 0;
    }
    *out = matchers;
    return 0;
}

int tam_build_reuse(struct tam_arena *arena, tamis_zonemap *zonemap, const tamis_source *source,
                    const tamis_zonemap *previous, struct tam_positions *fragments,
                    tamis_error *error)
{
    struct tam_matcher *matchers = NULL;

    if (previous && previous->rows_per_zone == zonemap->rows_per_zone &&
        tam_source_is_listed(source))
        TAM_TRY(match_columns(arena, zonemap, previous, &matchers, error));
    if (!matchers)
        return 0;

    struct tam_positions left = {
        tam_arena_alloc(arena, (size_t)fragments->count, sizeof *left.items), 0};

    if (!left.items)
        return tam_out_of_memory(error);
    for (int64_t i = 0; i < fragments->count; i++) {
        tamis_fragment_info info;
        bool is_known = true;

        TAM_TRY(tam_source_describe(source, tam_position_at(*fragments, i), &info, error));
        for (size_t j = 0; j < zonemap->n_indexes; j++)
            is_known &= tam_match_is_sure(tam_index_match(&matchers[j], &info), &info) &&
                        !tam_index_find(&zonemap->indexes[j], info.id);
        for (size_t j = 0; is_known && j < zonemap->n_indexes; j++)
            TAM_TRY(tam_index_copy(&zonemap->indexes[j], info.id,
                                   tam_index_match(&matchers[j], &info), error));
        if (!is_known)
            left.items[left.count++] = tam_position_at(*fragments, i);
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
    TAM_TRY(tam_source_locate(&(struct tam_locator){.source = source, .arena = arena},
                              options.fragment_ids, options.n_fragment_ids, &fragments, error));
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
