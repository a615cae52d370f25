#include "scan/scan.h"

#include <inttypes.h>
#include <stdlib.h>

#include "arrow/project.h"
#include "filter/eval/eval.h"
#include "scan/address.h"
#include "scan/conform.h"
#include "scan/prefetch.h"
#include "scan/take.h"
#include "vector/schema.h"

/* Smaller batches are cut from morsels of this size, so that they are full and cost little. */
#define LEAST_MORSEL_ROWS 8192

/* Row numbers in a morsel fit 32 bits, as kernels and sources may assume. */
#define MOST_MORSEL_ROWS (INT64_C(1) << 30)

static void destroy(struct tam_ref *ref)
{
    tamis_scan *scan = (tamis_scan *)ref;

    for (size_t i = 0; i < scan->zonemaps.count; i++)
        tamis_zonemap_free((tamis_zonemap *)scan->zonemaps.items[i]);
    tamis_source_free(scan->spec.source);
    tam_pool_close(scan->pool);
    tam_arena_free(&scan->arena);
    free(scan);
}

/* The documented size of a request to a host's source that decodes. */
#define HOST_REQUEST_ROWS 16384

/* For a remote reader that fetches rows on demand. */
enum { WAITING_THREADS = 16 };

static int check_not_negative(const char *name, int64_t value, tamis_error *error)
{
    if (value < 0)
        return TAM_FAIL(error, EINVAL, "the %s is negative: %" PRId64, name, value);
    return 0;
}

static int plan_rows(tamis_scan *scan, const tamis_scan_options *options, tamis_error *error)
{
    struct tam_scan_spec *spec = &scan->spec;
    const struct tam_source_reader *reader = &spec->source->reader;
    /* Decoded columns should stay in the cache. Within one tile, a column that is read late is also
     * read only for the rows that are left. */
    const int64_t cached = reader->batch_size_bounds_reads ? HOST_REQUEST_ROWS : TAM_TILE_ROWS;
    const int64_t usual = reader->decodes ? cached : TAMIS_DEFAULT_BATCH_SIZE;
    const int64_t batch_size = options->batch_size     ? options->batch_size
                               : options->full_batches ? TAMIS_DEFAULT_BATCH_SIZE
                                                       : usual;

    TAM_TRY(check_not_negative("offset", options->offset, error));
    TAM_TRY(check_not_negative("limit", options->limit, error));
    TAM_TRY(check_not_negative("batch size", batch_size, error));
    if (options->full_batches && batch_size > MOST_MORSEL_ROWS)
        return TAM_FAIL(error, EOVERFLOW, "a full batch has at most 2^30 rows, not %" PRId64,
                        batch_size);
    if (options->limit && !options->has_limit)
        return TAM_FAIL(error, EINVAL, "the limit is %" PRId64 ", but has_limit is not set",
                        options->limit);
    spec->offset = options->offset;
    if (!options->has_limit || __builtin_add_overflow(options->offset, options->limit, &spec->end))
        spec->end = INT64_MAX;
    scan->batch_size = (size_t)TAM_MIN(batch_size, MOST_MORSEL_ROWS);
    scan->fills_batches = options->full_batches;
    spec->morsel_rows = scan->batch_size;
    /* A native reader's memory is bounded by bytes, so small morsels would only be slow. */
    if (!reader->batch_size_bounds_reads)
        spec->morsel_rows *= (LEAST_MORSEL_ROWS + scan->batch_size - 1) / scan->batch_size;
    scan->count_morsel_rows =
        reader->decodes && !reader->batch_size_bounds_reads ? (size_t)usual : spec->morsel_rows;
    return 0;
}

static int plan_splits(tamis_scan *scan, const tamis_scan_options *options, tamis_error *error)
{
    struct tam_positions *all = &scan->spec.fragments;
    struct tam_positions *splits = tam_arena_alloc(&scan->arena, options->n_splits, sizeof *splits);
    size_t n_ids = 0;

    for (size_t i = 0; i < options->n_splits; i++)
        n_ids += options->splits[i].n_fragment_ids;
    if (!splits || !(all->items = tam_arena_alloc(&scan->arena, n_ids, sizeof *all->items)))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < options->n_splits; i++) {
        const tamis_split *split = &options->splits[i];

        TAM_TRY(tam_source_locate(scan->spec.source, &scan->arena,
                                  split->n_fragment_ids ? split->fragment_ids : all->items,
                                  split->n_fragment_ids, &splits[i], error));
        memcpy(all->items + all->count, splits[i].items,
               (size_t)splits[i].count * sizeof *all->items);
        all->count += splits[i].count;
    }
    /* Without a window, threads need not stop where a split ends. */
    if (options->n_splits && (options->has_limit || options->offset)) {
        scan->splits = splits;
        scan->n_splits = options->n_splits;
    }
    return 0;
}

static int plan_fragments(tamis_scan *scan, const tamis_scan_options *options, tamis_error *error)
{
    const bool has_ranges = options->row_ranges || options->n_row_ranges;
    const bool has_addresses = options->row_addresses || options->n_row_addresses;

    scan->splits = &scan->spec.fragments;
    scan->n_splits = 1;
    if (has_ranges + has_addresses + (options->fragment_ids || options->splits) > 1)
        return TAM_FAIL(error, EINVAL, "give only one of fragments, row ranges and row addresses");
    if (has_addresses)
        return tam_take_plan(scan, options, error);
    if (has_ranges)
        return tam_ranges_import(&scan->arena, scan->spec.source, options->row_ranges,
                                 options->n_row_ranges, &scan->spec.ranges, &scan->spec.fragments,
                                 error);
    if (!options->splits)
        return tam_source_locate(scan->spec.source, &scan->arena, options->fragment_ids,
                                 options->n_fragment_ids, &scan->spec.fragments, error);
    if (options->fragment_ids)
        return TAM_FAIL(error, EINVAL, "give fragment_ids or splits, not both");
    return plan_splits(scan, options, error);
}

static int project_columns(tamis_scan *scan, const tamis_scan_options *options, tamis_error *error)
{
    const struct tam_field *schema = options->columns ? scan->schema : scan->spec.source->schema;

    TAM_TRY(tam_project(&scan->arena, schema, options->columns, options->n_columns,
                        options->widen_structs, &scan->projection, error));
    scan->output = scan->projection;
    if (!options->vectors_as_lists && !options->vector_element)
        return 0;
    TAM_TRY(tam_vectors_as_lists(&scan->arena, &scan->projection, options->vector_element,
                                 &scan->output, error));
    return tam_recast_plan(&scan->arena, &scan->projection, &scan->output, false, &scan->recast,
                           error);
}

static int project_schema(tamis_scan *scan, const tamis_scan_options *options, tamis_error *error)
{
    struct tam_conformed conformed;
    struct tam_field *wanted;

    if (options->columns || options->widen_structs || options->vectors_as_lists ||
        options->vector_element)
        return TAM_FAIL(error, EINVAL, "output_schema leaves no choice of columns or vectors");
    TAM_TRY(tam_schema_import(&scan->arena, options->output_schema, &wanted, error));
    TAM_TRY(tam_conform(&scan->arena, scan->schema, wanted, &conformed, error));
    scan->projection = conformed.projection;
    scan->output = conformed.output;
    if (!conformed.converts)
        return 0;
    return tam_recast_plan(&scan->arena, &scan->projection, &scan->output, true, &scan->recast,
                           error);
}

static int bind_columns(tamis_scan *scan, const tamis_scan_options *options, tamis_error *error)
{
    const struct tam_field *schema = scan->schema;
    const struct tam_where where = {options->where, options->builder, options->expr,
                                    options->float_order, options->session};

    TAM_TRY(
        tam_program_compile(&scan->arena, &scan->kernels, schema, &where, &scan->program, error));
    TAM_TRY((options->output_schema ? project_schema : project_columns)(scan, options, error));
    scan->wanted = tam_arena_alloc(&scan->arena, schema->n_ids, 1);
    scan->used = tam_arena_copy(&scan->arena, scan->program.wanted, schema->n_ids);
    if (!scan->wanted || !scan->used)
        return tam_out_of_memory(error);
    tam_field_mark(&scan->projection, scan->wanted);
    tam_field_mark(&scan->projection, scan->used);
    scan->spec.program = &scan->program;
    scan->spec.output_fields = scan->wanted;
    return scan->spec.source->reader.is_remote
               ? tam_choose_early_fields(&scan->arena, schema, &scan->spec, error)
               : 0;
}

/* Few scans name a virtual column, so the schema that has them is made only for a second try. */
static int plan_columns(tamis_scan *scan, const tamis_scan_options *options, tamis_error *error)
{
    tamis_error first;

    scan->schema = scan->spec.source->schema;

    const int status = bind_columns(scan, options, &first);

    if (status != EINVAL)
        return status ? TAM_FAIL_AS(error, status, &first) : 0;
    TAM_TRY(tam_add_virtual_columns(&scan->arena, scan->spec.source, &scan->schema, error));
    return bind_columns(scan, options, error);
}

static int plan_zonemaps(tamis_scan *scan, struct tam_zonemap_store *store,
                         const tamis_scan_options *options, tamis_error *error)
{
    const tamis_source *source = scan->spec.source;
    struct tam_zonemap_list *list = &scan->zonemaps;

    list->arena = &scan->arena;
    list->wanted = scan->program.wanted;
    if (options->zonemap) {
        tam_retain((struct tam_ref *)&options->zonemap->ref);
        TAM_TRY(tam_zonemap_list_add(list, options->zonemap, error));
    }
    if (!options->ignore_stored_zonemaps && !tam_node_is_constant(scan->program.root)) {
        if (store)
            TAM_TRY(store->find(store, list, error));
        if (source->reader.find_zonemaps)
            TAM_TRY(source->reader.find_zonemaps(source->state, list, error));
    }
    scan->spec.zonemaps = list->items;
    scan->spec.n_zonemaps = list->count;
    scan->spec.ignores_statistics = options->ignore_statistics;
    return 0;
}

static int init_scan(tamis_scan *scan, struct tam_zonemap_store *store,
                     const tamis_scan_options *options, tamis_error *error)
{
    scan->control =
        (struct tam_run_control){options->threads, options->interrupted, options->context};
    scan->validates_utf8 = options->validate_utf8;
    TAM_TRY(plan_fragments(scan, options, error));
    tam_scan_set_stats(
        scan, &(tamis_scan_stats){.fragments_total = TAM_MAX(scan->spec.fragments.count, 0),
                                  .progress = -1});
    TAM_TRY(tam_resolve_threads(&scan->control, error));
    if (!options->threads && scan->spec.source->reader.is_remote &&
        scan->spec.source->reader.fetches_rows)
        scan->control.threads = TAM_MAX(scan->control.threads, WAITING_THREADS);
    TAM_TRY(tam_kernels_init(&scan->kernels, options->isa, error));
    TAM_TRY(plan_rows(scan, options, error));
    TAM_TRY(plan_columns(scan, options, error));
    TAM_TRY(plan_zonemaps(scan, store, options, error));
    return tam_pool_new(options->allocator, &scan->pool, error);
}

int tam_scan_new(tamis_source *source, struct tam_zonemap_store *store,
                 const tamis_scan_options *options, tamis_scan **out, tamis_error *error)
{
    tamis_scan *scan = malloc(sizeof *scan);

    if (!scan)
        return tam_out_of_memory(error);
    *scan = (tamis_scan){.spec.source = source};
    tam_lock_init(&scan->lock);
    tam_ref_init(&scan->ref, destroy);
    tam_retain(&source->ref);

    const int status = init_scan(scan, store, options, error);

    if (status)
        tamis_scan_free(scan);
    else
        *out = scan;
    return status;
}

void tamis_scan_free(tamis_scan *scan)
{
    if (scan)
        tam_release(&scan->ref);
}

const char *tamis_scan_warning(const tamis_scan *scan, size_t index)
{
    return index < scan->zonemaps.n_warnings ? scan->zonemaps.warnings[index] : NULL;
}

int tamis_scan_schema(const tamis_scan *scan, struct ArrowSchema *out, tamis_error *error)
{
    return tam_field_export(&scan->output, out, error);
}

bool tamis_scan_reads_column(const tamis_scan *scan, int64_t column)
{
    const struct tam_field *schema = scan->spec.source->schema;

    if (column < 0 || (size_t)column >= schema->n_children)
        return false;
    return scan->used[schema->children[column].id];
}

void tam_scan_set_stats(tamis_scan *scan, const tamis_scan_stats *stats)
{
    int64_t words[TAM_COUNT(scan->stats_words)];
    const bool is_locked = tam_lock(&scan->lock);

    memcpy(words, stats, sizeof words);
    for (size_t i = 0; i < TAM_COUNT(words); i++)
        atomic_store_explicit(&scan->stats_words[i], words[i], memory_order_relaxed);
    if (is_locked)
        tam_unlock(&scan->lock);
}

int tamis_scan_get_stats(tamis_scan *scan, tamis_scan_stats *stats, tamis_error *error)
{
    TAM_TRY(tam_size_check(stats->size, error));

    int64_t words[TAM_COUNT(scan->stats_words)];
    const bool is_locked = tam_lock(&scan->lock);

    for (size_t i = 0; i < TAM_COUNT(words); i++)
        words[i] = atomic_load_explicit(&scan->stats_words[i], memory_order_relaxed);
    if (is_locked)
        tam_unlock(&scan->lock);
    tam_figures_copy(stats, words, sizeof words);
    return 0;
}
