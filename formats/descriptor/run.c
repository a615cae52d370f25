/* From a descriptor to a scan of the data that it pins. */
#include <inttypes.h>
#include <stdlib.h>

#include "column/conform.h"
#include "column/ids.h"
#include "column/utf8.h"
#include "formats/descriptor/descriptor.h"
#include "formats/descriptor/fallback.h"
#include "formats/descriptor/spark.h"
#include "formats/open.h"
#include "scan/scan.h"

struct run {
    const tamis_descriptor *descriptor;
    struct tam_arena arena;
    tamis_scan_options query;
    struct ArrowSchema output;
    tamis_source *source;
    tamis_scan *scan;
};

static int choose_split(tamis_scan_options *query, int64_t index, tamis_error *error)
{
    for (size_t i = 0; i < query->n_splits; i++) {
        if (query->splits[i].index == index) {
            query->splits += i;
            query->n_splits = 1;
            return 0;
        }
    }
    return TAM_FAIL(error, EINVAL, "the descriptor has no split %" PRId64 " among its %zu", index,
                    query->n_splits);
}

/* The first file gives the schema. A task does not depend on the files of other splits. */
static int choose_files(struct run *run, struct tam_pinned_files *out, tamis_error *error)
{
    const struct tam_pinned_files all = run->descriptor->pinned;
    struct tam_pinned_file *files = tam_arena_alloc(&run->arena, all.count, sizeof *files);
    bool *is_needed = tam_arena_alloc(&run->arena, all.count, sizeof *is_needed);

    if (!files || !is_needed)
        return tam_out_of_memory(error);
    *out = (struct tam_pinned_files){files, 0};
    for (size_t i = 0; i < run->query.n_splits; i++) {
        const tamis_split *split = &run->query.splits[i];

        for (size_t j = 0; j < split->n_fragment_ids; j++) {
            const struct tam_pinned_file *file = bsearch(&split->fragment_ids[j], all.files,
                                                         all.count, sizeof *files, tam_compare_ids);

            if (!file)
                return TAM_FAIL(error, EINVAL, "\"files\" has no fragment %" PRId64,
                                split->fragment_ids[j]);
            is_needed[file - all.files] = true;
        }
    }
    for (size_t i = 0; i < all.count; i++)
        if (!i || is_needed[i])
            files[out->count++] = all.files[i];
    return 0;
}

static int open_source(struct run *run, int64_t max_buffer_size, tamis_error *error)
{
    tamis_open_options options = run->descriptor->open;
    struct tam_pinned_files pinned = {0};
    enum tam_file_kind kind;

    options.max_buffer_size = max_buffer_size;
    TAM_TRY(tam_check_storage(run->descriptor->path, &kind, error));
    if (run->descriptor->pinned.count)
        TAM_TRY(choose_files(run, &pinned, error));
    return tam_because(
        TAM_UNSUPPORTED_FORMAT,
        tam_open_pinned(run->descriptor->path, kind, &options, pinned, &run->source, error), error);
}

/* The engine has checked its query, so what we cannot make of it is for the engine to run. */
static int explain_failure(struct run *run, int status, tamis_error *error)
{
    struct tam_conformed conformed;
    struct tam_field *wanted;

    if (tam_filter_is_at_fault(run->source, &run->query, status))
        return tam_because(TAM_UNSUPPORTED_FILTER, ENOTSUP, error);
    if (status == EINVAL && !tam_schema_import(&run->arena, &run->output, &wanted, NULL) &&
        tam_conform(&run->arena, run->source->schema, wanted, &conformed, NULL) == EINVAL)
        return tam_because(TAM_SCHEMA_MISMATCH, ENOTSUP, error);
    return tam_because(TAM_UNSUPPORTED_TYPE, status, error);
}

static int refuse_collations(const struct run *run, tamis_error *error)
{
    const struct tam_field *inputs = &run->scan->program.inputs;
    const json_t *column;
    size_t i;

    json_array_foreach(json_object_get(run->descriptor->table_schema, "fields"), i, column)
    {
        const char *name = json_string_value(json_object_get(column, "name"));

        if (!name || !tam_spark_is_collated(column))
            continue;
        for (size_t j = 0; j < inputs->n_children; j++)
            if (tam_equal_ignoring_case(name, strlen(name), inputs->children[j].name))
                return TAM_FALL_BACK(error, TAM_UNSUPPORTED_FILTER,
                                     "column '%s' has a collation, and Tamis compares bytes", name);
    }
    return 0;
}

static int start(struct run *run, const tamis_run_options *given, tamis_error *error)
{
    tamis_scan_options *query = &run->query;
    tamis_run_options options;

    TAM_TRY(tam_options_copy(&options, sizeof options, given, error));
    query->output_schema = &run->output;
    query->threads = options.threads;
    query->isa = options.isa;
    query->allocator = options.allocator;
    query->interrupted = options.interrupted;
    query->context = options.context;
    if (options.split && !options.has_split)
        return TAM_FAIL(error, EINVAL, "a split is chosen, but has_split is not set");
    if (options.has_split)
        TAM_TRY(choose_split(query, options.split, error));
    TAM_TRY(tam_field_export(&run->descriptor->output, &run->output, error));
    TAM_TRY(open_source(run, options.max_buffer_size, error));

    const int status = tamis_scan_new(run->source, query, &run->scan, error);

    if (status)
        return explain_failure(run, status, error);
    TAM_TRY(tam_check_unambiguous(run->source->schema, query->where, error));
    TAM_TRY(refuse_collations(run, error));
    return tam_check_readable(run->scan, error);
}

int tamis_descriptor_scan(const tamis_descriptor *descriptor, const tamis_run_options *options,
                          tamis_scan **out, tamis_error *error)
{
    struct run run = {.descriptor = descriptor, .query = descriptor->query};
    const int status = start(&run, options, error);

    *out = status ? NULL : run.scan;
    if (status)
        tamis_scan_free(run.scan);
    tamis_source_free(run.source);
    if (run.output.release)
        run.output.release(&run.output);
    tam_arena_free(&run.arena);
    return status;
}
