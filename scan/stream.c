/* The sink that turns the rows that pass into batches, and the ArrowArrayStream that delivers them,
 * cut to the offset, the limit and the batch size. */
#include "scan/stream.h"

#include <inttypes.h>
#include <stdlib.h>

#include "arrow/stream_error.h"
#include "arrow/text.h"
#include "base/mask.h"
#include "scan/fill.h"
#include "scan/run.h"
#include "scan/take.h"

struct batch_result {
    struct tam_morsel_result head;
    struct ArrowArray batch; /* the rows that pass; released if there are none */
};

/* Adds the fragment and the row to the message about a vector that could not be converted. */
static int blame_vector(const struct tam_morsel *morsel, int status, struct tam_recast_fault fault,
                        struct tam_rows passing, tamis_error *error)
{
    size_t row = tam_next_set(passing.mask, 0, passing.length);

    for (size_t i = 0; i < fault.row; i++)
        row = tam_next_set(passing.mask, row + 1, passing.length);
    tam_error_prefix_column(status, fault.column, morsel->fragment_row + (int64_t)row, error);
    tam_fragment_blame(&morsel->chunk->fragment->info, error);
    return status;
}

static int gather_column(struct tam_worker *worker, size_t column, struct tam_rows passing,
                         struct ArrowArray *out, tamis_error *error)
{
    const tamis_scan *scan = worker->scan;
    const struct tam_field *field = &scan->projection.children[column];
    struct tam_recast_fault fault = {0};
    struct tam_held *held;
    struct tam_rows rows;

    TAM_TRY(tam_worker_column(worker, field, passing, &held, &rows, error));

    const struct tam_selector selector = {&scan->kernels, scan->pool, &held->ref, .error = error};
    const int status =
        scan->recast.children
            ? tam_recast(&selector, &scan->recast.children[column], &held->array, rows, out, &fault)
            : tam_select(&selector, field, &held->array, rows, out);

    tam_release(&held->ref);
    return fault.column ? blame_vector(worker->morsel, status, fault, passing, error) : status;
}

static int check_text(const struct tam_worker *worker, const struct ArrowArray *batch,
                      tamis_error *error)
{
    const struct tam_field *output = &worker->scan->output;
    const struct tam_morsel *morsel = worker->morsel;

    for (size_t i = 0; i < output->n_children; i++) {
        if (tam_has_only_utf8(&output->children[i], batch->children[i]))
            continue;
        tam_error_set(
            error, "column \"%s\" has a string that is not UTF-8, in rows %" PRId64 " to %" PRId64,
            output->children[i].name, morsel->fragment_row,
            morsel->fragment_row + (int64_t)morsel->rows - 1);
        tam_fragment_blame(&morsel->chunk->fragment->info, error);
        return EINVAL;
    }
    return 0;
}

int tam_make_batch(struct tam_worker *worker, struct tam_rows passing, struct ArrowArray *batch,
                   tamis_error *error)
{
    const struct tam_field *output = &worker->scan->output;

    TAM_TRY(tam_array_new(output, passing.count, 0, batch, error));
    /* The columns that other threads are loading come last. */
    for (size_t i = 0; i < output->n_children; i++)
        if (tam_chunk_claim(worker->morsel->chunk, output->children[i].position) != TAM_LOADING)
            TAM_TRY(gather_column(worker, i, passing, batch->children[i], error));
    for (size_t i = 0; i < output->n_children; i++)
        if (!batch->children[i]->release)
            TAM_TRY(gather_column(worker, i, passing, batch->children[i], error));
    return worker->scan->validates_utf8 ? check_text(worker, batch, error) : 0;
}

static int gather_batch(const struct tam_sink *sink, struct tam_worker *worker,
                        struct tam_rows passing, struct tam_morsel_result *result,
                        tamis_error *error)
{
    (void)sink;
    return tam_make_batch(worker, passing, &((struct batch_result *)result)->batch, error);
}

static void free_batch(void *result)
{
    tam_array_release(&((struct batch_result *)result)->batch);
}

static const struct tam_sink batch_sink = {
    .consume = gather_batch, .result_size = sizeof(struct batch_result), .free_result = free_batch};

struct stream {
    tamis_error error; /* first, for tam_stream_last_error() */
    tamis_scan *scan;
    struct tam_field cut; /* the output, as the schema of whole batches */
    struct tam_arena arena;
    struct tam_run run;
    struct tam_row_range range;
    bool has_range;
    enum { NOT_BEGUN, RUNNING, ENDED } phase;
    int status;

    /* Rows [start, end) of a morsel's batch are still to be delivered. */
    struct tam_held *held;
    size_t start, end;
};

static int renumber(struct tam_arena *arena, struct tam_field *field, tamis_error *error)
{
    if (field->dictionary) {
        field->dictionary = tam_arena_copy(arena, field->dictionary, sizeof *field);
        return field->dictionary ? renumber(arena, field->dictionary, error)
                                 : tam_out_of_memory(error);
    }
    field->children =
        tam_arena_copy(arena, field->children, field->n_children * sizeof *field->children);
    if (!field->children)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < field->n_children; i++) {
        field->children[i].position = i;
        TAM_TRY(renumber(arena, &field->children[i], error));
    }
    return 0;
}

int tam_batch_type(struct tam_arena *arena, const tamis_scan *scan, struct tam_field *out,
                   tamis_error *error)
{
    *out = scan->output;
    return renumber(arena, out, error);
}

static void drop_held(struct stream *s)
{
    if (s->held)
        tam_release(&s->held->ref);
    s->held = NULL;
}

static int make_cut_type(struct stream *s)
{
    return s->cut.format ? 0 : tam_batch_type(&s->arena, s->scan, &s->cut, &s->error);
}

static int cut_batch(struct stream *s, size_t most_rows, struct ArrowArray *out)
{
    const size_t rows = TAM_MIN(s->end - s->start, most_rows);
    const struct tam_selector selector = {&s->scan->kernels, s->scan->pool, &s->held->ref,
                                          .error = &s->error};

    TAM_TRY(make_cut_type(s));
    TAM_TRY(tam_select(&selector, &s->cut, &s->held->array, tam_all_rows(s->start, rows), out));
    s->start += rows;
    if (s->start == s->end)
        drop_held(s);
    return 0;
}

/* A tam_next_batch. */
static int next_batch(void *stream, size_t most_rows, struct ArrowArray *out)
{
    struct stream *s = stream;

    while (!s->held) {
        struct tam_morsel_result *result;

        TAM_TRY(tam_run_next(&s->run, &result, &s->error));
        if (!result)
            return 0;

        const struct tam_span window = tam_run_window(&s->run, result);
        struct ArrowArray *batch = &((struct batch_result *)result)->batch;

        if (!window.length)
            continue;
        if (window.length == result->count && result->count <= most_rows) {
            *out = *batch;
            batch->release = NULL;
            return 0;
        }
        s->start = window.start;
        s->end = window.start + window.length;
        TAM_TRY(tam_array_hold(batch, &s->held, &s->error));
    }
    return cut_batch(s, most_rows, out);
}

/* Leaves *out released at the end. */
static int deliver(struct stream *s, struct ArrowArray *out)
{
    if (s->phase == NOT_BEGUN) {
        s->phase = RUNNING;
        TAM_TRY(tam_run_begin_range(&s->run, s->scan, &batch_sink, s->has_range ? &s->range : NULL,
                                    &s->error));
    }
    if (!s->scan->fills_batches)
        return next_batch(s, s->scan->batch_size, out);
    TAM_TRY(make_cut_type(s));
    return tam_fill_batch(s->scan, &s->cut, next_batch, s, out, &s->error);
}

static void end_run(struct stream *s)
{
    drop_held(s);
    if (s->phase == RUNNING)
        tam_run_finish(&s->run);
    s->phase = ENDED;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    struct stream *s = stream->private_data;

    *out = (struct ArrowArray){0};
    if (s->phase == ENDED)
        return s->status;
    s->status = deliver(s, out);
    tam_run_report(&s->run, out->release ? out->length : 0);
    if (!out->release)
        end_run(s);
    return s->status;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    struct stream *s = stream->private_data;

    return tamis_scan_schema(s->scan, out, &s->error);
}

static void release(struct ArrowArrayStream *stream)
{
    struct stream *s = stream->private_data;

    end_run(s);
    tam_arena_free(&s->arena);
    tamis_scan_free(s->scan);
    free(s);
    stream->release = NULL;
}

int tamis_scan_stream(tamis_scan *scan, struct ArrowArrayStream *out, tamis_error *error)
{
    if (scan->take.keys)
        return tam_take_stream(scan, out, error);
    TAM_TRY(tam_run_prepare(scan, &batch_sink, error));

    struct stream *s = calloc(1, sizeof *s);

    if (!s)
        return tam_out_of_memory(error);
    tam_retain(&scan->ref);
    s->scan = scan;
    *out = (struct ArrowArrayStream){get_schema, get_next, tam_stream_last_error, release, s};
    return 0;
}

int tamis_scan_stream_range(tamis_scan *scan, const tamis_row_range *range,
                            struct ArrowArrayStream *out, tamis_error *error)
{
    struct tam_row_range ours;

    TAM_TRY(tam_check_divisible(scan, error));
    if (range->fragment_id == TAMIS_UNKNOWN && !tam_source_is_listed(scan->spec.source))
        return tamis_scan_stream(scan, out, error);
    TAM_TRY(tam_range_import(scan->spec.source, *range, &ours, error));
    TAM_TRY(tamis_scan_stream(scan, out, error));

    struct stream *s = out->private_data;

    s->range = ours;
    s->has_range = true;
    return 0;
}
