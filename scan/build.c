/* The zonemap of a source: threads measure morsels, and the caller joins their zones in order. */
#include <inttypes.h>
#include <stdlib.h>

#include "scan/pipeline.h"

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
    for (size_t i = 0; !status && i < zonemap->n_indexes; i++) {
        const struct tam_column *column = &zonemap->indexes[i].column;
        const struct tam_stretch rows = {&held->array, 0, morsel->rows, morsel->fragment_row};

        out->lists[i].type = tam_column_values(column);
        if (column->steps[0]->position == field->position)
            status = tam_measure(&zonemap->kernels, column, rows, zonemap->rows_per_zone,
                                 &out->lists[i], error);
    }
    tam_release(&held->ref);
    return status;
}

static bool is_measured(const tamis_zonemap *zonemap, const struct tam_field *field,
                        const struct measured *measured)
{
    for (size_t i = 0; i < zonemap->n_indexes; i++)
        if (zonemap->indexes[i].column.steps[0]->position == field->position)
            return measured->lists[i].count;
    return true;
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
        memcpy(fragment->identity, info->identity, sizeof info->identity);
        fragment->rows += (int64_t)morsel->rows;
        for (size_t j = 0; j < measured->lists[i].count; j++) {
            const struct tam_zone zone = tam_zone_at(&measured->lists[i], j);

            TAM_TRY(tam_zone_extend(&fragment->zones, &zone, zonemap->rows_per_zone, error));
        }
    }
    return 0;
}

static int cover_source(tamis_zonemap *zonemap, tamis_source *source, struct tam_crew crew,
                        tamis_error *error)
{
    const struct tam_route route = {.source = source, .morsel_rows = MORSEL_ROWS};
    const struct tam_task task = {.work = measure_morsel,
                                  .free_worker = free_nothing,
                                  .free_result = free_measured,
                                  .result_size = sizeof(struct measured),
                                  .context = zonemap};
    struct tam_pipeline *pipeline = NULL;
    const struct tam_morsel *morsel;
    struct tam_walk walk;
    void *result;

    TAM_TRY(tam_crew_resolve(&crew, error));

    int status = tam_walk_init(&walk, &route, error);

    if (!status)
        status = tam_pipeline_new(&walk, &task, &crew, &pipeline, error);
    while (!status && !(status = tam_pipeline_next(pipeline, &morsel, &result, error)) && result)
        status = join(zonemap, morsel, result, error);
    tam_pipeline_free(pipeline);
    tam_walk_free(&walk);
    return status;
}

int tamis_zonemap_build(tamis_source *source, const char *const *columns, size_t n_columns,
                        const tamis_zonemap_options *given, tamis_zonemap **out, tamis_error *error)
{
    tamis_zonemap_options options;
    struct ArrowSchema schema;

    *out = NULL;
    if (!source)
        return TAM_FAIL(error, EINVAL, "the source is NULL");
    TAM_TRY(tam_options_copy(&options, sizeof options, given, error));
    TAM_TRY(tamis_source_schema(source, &schema, error));

    const struct tam_crew crew = {options.threads, options.interrupted, options.context};
    int status = tamis_zonemap_new(&schema, columns, n_columns, given, out, error);

    schema.release(&schema);
    if (!status)
        status = cover_source(*out, source, crew, error);
    if (status) {
        tamis_zonemap_free(*out);
        *out = NULL;
    }
    return status;
}
