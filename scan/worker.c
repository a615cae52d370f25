#include "scan/worker.h"

#include <stdlib.h>

#include "base/mask.h"
#include "scan/address.h"

/* Few rows pass if under one in this many does. Most blocks then hold none of them. */
#define FEW_SHARE 1024

static int init_worker(struct tam_worker *worker, const tamis_scan *scan, tamis_error *error)
{
    const struct tam_field *inputs = &scan->program.inputs;
    const size_t n_columns = scan->schema->n_children;

    worker->fields = tam_arena_alloc(&worker->arena, n_columns, sizeof(void *));
    worker->arrays = tam_arena_alloc(&worker->arena, n_columns, sizeof(void *));
    worker->held = tam_arena_alloc(&worker->arena, n_columns, sizeof(void *));
    if (!worker->fields || !worker->arrays || !worker->held)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < inputs->n_children; i++)
        worker->fields[inputs->children[i].position] = &inputs->children[i];
    TAM_TRY(tam_evaluator_init(&worker->evaluator, &scan->kernels, &scan->program, error));
    worker->scan = scan;
    return 0;
}

static void free_worker(void *state)
{
    struct tam_worker *worker = state;

    tam_evaluator_free(&worker->evaluator);
    tam_arena_free(&worker->arena);
}

static int read_column(struct tam_worker *worker, const struct tam_field *field,
                       tamis_read_request request, struct tam_held **out, tamis_error *error)
{
    worker->result->was_read = true;
    if (tam_is_virtual(worker->scan->spec.source, field))
        return tam_read_virtual(worker->morsel, field, request, worker->scan->pool, out, error);
    return tam_morsel_read(worker->morsel, field, request, out, error);
}

static const uint64_t *unless_full(const uint64_t *mask, size_t rows)
{
    return tam_mask_find(mask, 0, rows, UINT64_MAX) < rows ? mask : NULL;
}

/* Between two tests the mask has all the rows that may still pass, so no other is needed. */
static int read_input(struct tam_worker *worker, size_t column, tamis_error *error)
{
    const tamis_scan *scan = worker->scan;
    const size_t rows = worker->morsel->rows;
    const tamis_read_request request = {.wanted = scan->program.wanted,
                                        .needed = unless_full(worker->mask, rows),
                                        .accepts_codes =
                                            tam_program_takes_codes(&scan->program, column)};

    TAM_TRY(read_column(worker, worker->fields[column], request, &worker->held[column], error));
    worker->arrays[column] = &worker->held[column]->array;
    return 0;
}

/* Rather than wait while another thread loads the column, this one loads the filter's others. A
 * failure there counts only once a row depends on that column, and it is read again. */
static int load(struct tam_eval_input *input, size_t column, tamis_error *error)
{
    struct tam_worker *worker = (struct tam_worker *)input;
    struct tam_chunk *chunk = worker->morsel->chunk;
    const struct tam_field *inputs = &worker->scan->program.inputs;

    for (size_t i = 0; i < inputs->n_children && tam_chunk_claim(chunk, column) == TAM_LOADING;
         i++) {
        const size_t other = inputs->children[i].position;

        if (tam_chunk_claim(chunk, other) == TAM_NOT_LOADED && read_input(worker, other, NULL))
            break;
    }
    return read_input(worker, column, error);
}

/* A field that is also output is decoded once, for both uses, unless its test can do without
 * decoding strings or expanding a dictionary, or so few rows pass that reading them again is cheap.
 */
static int read_blocks(struct tam_eval_input *input, size_t column, struct tam_span rows,
                       const uint64_t *mask, struct tam_block_request *blocks, tamis_error *error)
{
    struct tam_worker *worker = (struct tam_worker *)input;
    const tamis_read_request request = {.wanted = worker->scan->program.wanted,
                                        .needed = unless_full(mask, rows.length)};

    if (tam_is_virtual(worker->scan->spec.source, worker->fields[column]))
        return 0;
    blocks->only_codes =
        worker->has_output && worker->scan->wanted[blocks->leaf->id] && !worker->few_passed;
    worker->result->was_read = true;
    return tam_morsel_read_blocks(worker->morsel, worker->fields[column], rows, request, blocks,
                                  error);
}

static void unload(struct tam_worker *worker)
{
    const struct tam_field *inputs = &worker->scan->program.inputs;

    for (size_t i = 0; i < inputs->n_children; i++) {
        const size_t column = inputs->children[i].position;

        if (worker->held[column])
            tam_release(&worker->held[column]->ref);
        worker->held[column] = NULL;
        worker->arrays[column] = NULL;
    }
}

static int evaluate(struct tam_worker *worker, uint64_t *mask, tamis_error *error)
{
    const struct tam_morsel *morsel = worker->morsel;

    TAM_TRY(tam_chunk_live_rows(morsel->chunk, morsel->start, morsel->rows, mask, error));
    if (morsel->has_gaps)
        tam_ranges_narrow(worker->scan->spec.ranges, morsel->chunk->fragment->position,
                          morsel->fragment_row, morsel->rows, mask);
    if (!morsel->all_pass) {
        worker->mask = mask;
        worker->input = (struct tam_eval_input){
            .columns = worker->arrays,
            .rows = morsel->rows,
            .load = load,
            .held = worker->held,
            .read_blocks = worker->scan->spec.source->reader.read_blocks ? read_blocks : NULL,
        };
        tam_eval_begin(&worker->evaluator, &worker->input, error);
        TAM_TRY(tam_eval(&worker->evaluator, 0, morsel->rows, mask));
    }
    worker->result->count = worker->scan->kernels.bitmap.count(mask, 0, morsel->rows);
    worker->few_passed = worker->result->count < morsel->rows / FEW_SHARE;
    return 0;
}

/* Whether the reader answered with codes for a plain field. */
static bool has_stored_codes(const struct tam_field *field, const struct ArrowArray *array)
{
    for (size_t i = 0; field->layout == TAM_LAYOUT_STRUCT && i < field->n_children; i++)
        if (has_stored_codes(&field->children[i], array->children[field->children[i].position]))
            return true;
    return array->dictionary && !field->dictionary;
}

/* The filter's array of a column, if it has the values and all the fields that the output needs. */
static struct tam_held *loaded(const struct tam_worker *worker, const struct tam_field *field)
{
    const tamis_scan *scan = worker->scan;
    struct tam_held *held = worker->held[field->position];

    if (!held || has_stored_codes(worker->fields[field->position], &held->array))
        return NULL;
    for (size_t id = field->id; id < field->id + field->n_ids; id++)
        if (scan->wanted[id] && !scan->program.wanted[id])
            return NULL;
    return held;
}

int tam_worker_column(struct tam_worker *worker, const struct tam_field *field,
                      struct tam_rows passing, struct tam_held **out, struct tam_rows *rows,
                      tamis_error *error)
{
    const tamis_read_request request = {.wanted = worker->scan->wanted,
                                        .selection =
                                            passing.count < passing.length ? passing.mask : NULL,
                                        .selected = (int64_t)passing.count};

    if ((*out = loaded(worker, field)))
        tam_retain(&(*out)->ref);
    else
        TAM_TRY(read_column(worker, field, request, out, error));
    *rows =
        (size_t)(*out)->array.length == passing.count ? tam_all_rows(0, passing.count) : passing;
    return 0;
}

static int filter_morsel(const void *context, void *state, struct tam_morsel *morsel, void *result,
                         tamis_error *error)
{
    const struct tam_work *work = context;
    const struct tam_sink *sink = work->sink;
    struct tam_worker *worker = state;
    struct tam_buffer *mask;

    if (!worker->scan)
        TAM_TRY(init_worker(worker, work->scan, error));
    TAM_TRY(tam_buffer_new(work->scan->pool, tam_words(morsel->rows) * 8, &mask, error));
    worker->has_output = sink->consume;
    worker->morsel = morsel;
    worker->result = result;

    int status = evaluate(worker, mask->data, error);
    const struct tam_rows passing = {0, morsel->rows, mask->data, worker->result->count};

    if (!status && sink->consume && passing.count)
        status = sink->consume(sink, worker, passing, result, error);
    unload(worker);
    tam_release(&mask->ref);
    return status;
}

struct tam_task tam_worker_task(const struct tam_work *work)
{
    const tamis_scan *scan = work->scan;
    const uint8_t *read = work->sink->consume ? scan->used : scan->program.wanted;

    return (struct tam_task){.work = filter_morsel,
                             .free_worker = free_worker,
                             .free_result = work->sink->free_result,
                             .worker_size = sizeof(struct tam_worker),
                             .result_size = work->sink->result_size,
                             .most_rows = tam_morsel_fit(scan->spec.source, read),
                             .context = work};
}
