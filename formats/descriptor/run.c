/* tamis_descriptor_scan(): opens the data that a descriptor pins, and makes a scan of it. */
#include "base/utf8.h"
#include "formats/descriptor/fallback.h"
#include "formats/descriptor/pinned.h"
#include "formats/descriptor/preflight.h"
#include "formats/descriptor/scan.h"
#include "formats/descriptor/spark.h"
#include "formats/descriptor/splits.h"

struct run {
    const tamis_descriptor *descriptor;
    struct tam_arena arena;
    tamis_scan_options query;
    struct ArrowSchema output;
    tamis_source *source;
    tamis_scan *scan;
};

/* Another engine's functions need not mean what ours do, and its splits must agree on the time. */
static int check_session(const struct run *run, tamis_error *error)
{
    const tamis_session *session = &run->descriptor->session;
    const struct tam_program *program = &run->scan->program;

    if ((program->has_calls && !session->time_zone) || (program->now && !session->now))
        return TAM_FALL_BACK(error, TAMIS_REASON_UNSUPPORTED_FILTER,
                             "the filter computes values, but the descriptor has no \"%s\"",
                             session->time_zone ? "now" : "timeZone");
    return 0;
}

/* The engine has checked its query, so even one that we find invalid is for the engine to run. */
static int new_scan(struct run *run, tamis_error *error)
{
    tamis_error cause;
    const int status = tam_descriptor_scan_new(run->source, &run->query, &run->scan, &cause);

    if (!status)
        return check_session(run, error);
    tam_error_copy(error, &cause);
    switch (tamis_error_reason(&cause)) {
    case TAMIS_REASON_INVALID_FILTER:
    case TAMIS_REASON_UNSUPPORTED_FILTER:
        return tam_because(TAMIS_REASON_UNSUPPORTED_FILTER, ENOTSUP, error);
    case TAMIS_REASON_SCHEMA_MISMATCH:
        return tam_because(TAMIS_REASON_SCHEMA_MISMATCH, ENOTSUP, error);
    default:
        return tam_because(TAMIS_REASON_UNSUPPORTED_TYPE, status, error);
    }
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
                return TAM_FALL_BACK(error, TAMIS_REASON_UNSUPPORTED_FILTER,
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
    query->full_batches = options.full_batches;
    query->isa = options.isa;
    query->allocator = options.allocator;
    query->interrupted = options.interrupted;
    query->context = options.context;
    if (options.split && !options.has_split)
        return TAM_FAIL(error, EINVAL, "a split is chosen, but has_split is not set");
    if (options.has_split) {
        TAM_TRY(tam_descriptor_find_split(run->descriptor, options.split, &query->splits, error));
        query->n_splits = 1;
    }
    TAM_TRY(tam_field_export(&run->descriptor->output, &run->output, error));
    TAM_TRY(tam_descriptor_open(run->descriptor, query, &options, &run->source, error));
    TAM_TRY(new_scan(run, error));
    TAM_TRY(tam_check_unambiguous(run->source->schema, query->where, error));
    TAM_TRY(refuse_collations(run, error));
    TAM_TRY(tam_check_readable(run->scan, error));
    return options.skip_value_check ? 0 : tam_check_values(run->scan, query, error);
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

int tamis_descriptor_source_schema(const tamis_descriptor *descriptor,
                                   const tamis_run_options *options, struct ArrowSchema *out,
                                   tamis_error *error)
{
    const tamis_scan_options no_splits = {0};
    tamis_run_options ours;
    tamis_source *source;
    int status;

    TAM_TRY(tam_options_copy(&ours, sizeof ours, options, error));
    if (!(status = tam_descriptor_open(descriptor, &no_splits, &ours, &source, error)))
        status = tamis_source_schema(source, out, error);
    tamis_source_free(source);
    return tam_because(TAMIS_REASON_UNSUPPORTED_FORMAT, status, error);
}
