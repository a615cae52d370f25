/* A run as an ArrowArrayStream: cuts what passed to the offset, the limit and the batch size. */
#include <stdlib.h>

#include "arrow/select.h"
#include "scan/run.h"

struct stream {
    tamis_scan *scan;
    struct tam_field cut; /* the output, as the schema of whole batches */
    struct tam_arena arena;
    struct tam_run run;
    enum { NOT_BEGUN, RUNNING, ENDED } phase;
    int status;
    tamis_error error;

    /* Rows [start, end) of a morsel's batch are still to be delivered. */
    struct tam_held *held;
    size_t start, end;
};

/* A projection finds its arrays in the source's batches. This makes one that finds them in the
 * batches that it gave. */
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

static void drop_held(struct stream *s)
{
    if (s->held)
        tam_release(&s->held->ref);
    s->held = NULL;
}

static int cut_batch(struct stream *s, struct ArrowArray *out)
{
    const size_t rows = TAM_MIN(s->end - s->start, s->scan->batch_size);
    const struct tam_selector selector = {&s->scan->kernels, s->scan->pool, &s->held->ref,
                                          .error = &s->error};

    if (!s->cut.format) {
        s->cut = s->scan->output;
        TAM_TRY(renumber(&s->arena, &s->cut, &s->error));
    }
    TAM_TRY(tam_select(&selector, &s->cut, &s->held->array, tam_all_rows(s->start, rows), out));
    s->start += rows;
    if (s->start == s->end)
        drop_held(s);
    return 0;
}

/* Leaves *out released at the end. */
static int next_batch(struct stream *s, struct ArrowArray *out)
{
    const struct tam_route *route = &s->scan->route;

    if (s->phase == NOT_BEGUN) {
        s->phase = RUNNING;
        TAM_TRY(tam_run_begin(&s->run, s->scan, false, &s->error));
    }
    while (!s->held) {
        struct tam_sieved *sieved;

        TAM_TRY(tam_run_next(&s->run, &sieved, &s->error));
        if (!sieved)
            return 0;

        const int64_t passed = tam_run_passed(&s->run), first = passed - (int64_t)sieved->count;

        s->start = (size_t)TAM_MAX(route->offset - first, 0);
        s->end = (size_t)(TAM_MIN(passed, route->end) - first);
        if (s->start >= s->end)
            continue;
        if (s->end - s->start == sieved->count && sieved->count <= s->scan->batch_size) {
            *out = sieved->batch;
            sieved->batch.release = NULL;
            return 0;
        }
        TAM_TRY(tam_array_hold(&sieved->batch, &s->held, &s->error));
    }
    return cut_batch(s, out);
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
    s->status = next_batch(s, out);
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

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    const struct stream *s = stream->private_data;

    return *s->error.message ? s->error.message : NULL;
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
    TAM_TRY(tam_run_check(scan, error));

    struct stream *s = calloc(1, sizeof *s);

    if (!s)
        return tam_out_of_memory(error);
    tam_retain(&scan->ref);
    s->scan = scan;
    *out = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release, s};
    return 0;
}
