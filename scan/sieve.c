#include "scan/sieve.h"

#include <stdlib.h>

#include "base/mask.h"
#include "filter/eval/eval.h"

/* One thread's state. */
struct sieve {
    struct tam_input input; /* first, for load() */
    const tamis_scan *scan;
    struct tam_evaluator evaluator;
    struct tam_arena arena;

    /* By position in the schema: the filter's projection of a column, and the array once read. */
    const struct tam_field **fields;
    const struct ArrowArray **arrays;
    struct tam_held **held;

    struct tam_morsel *morsel;
    const uint64_t *mask;
    struct tam_sieved *result;
};

static int init_sieve(struct sieve *sieve, const tamis_scan *scan, tamis_error *error)
{
    const struct tam_field *inputs = &scan->program.inputs;
    const size_t n_columns = scan->route.source->schema->n_children;

    sieve->fields = tam_arena_alloc(&sieve->arena, n_columns, sizeof(void *));
    sieve->arrays = tam_arena_alloc(&sieve->arena, n_columns, sizeof(void *));
    sieve->held = tam_arena_alloc(&sieve->arena, n_columns, sizeof(void *));
    if (!sieve->fields || !sieve->arrays || !sieve->held)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < inputs->n_children; i++)
        sieve->fields[inputs->children[i].position] = &inputs->children[i];
    TAM_TRY(tam_evaluator_init(&sieve->evaluator, &scan->kernels, &scan->program, error));
    sieve->scan = scan;
    return 0;
}

static void free_sieve(void *worker)
{
    struct sieve *sieve = worker;

    tam_evaluator_free(&sieve->evaluator);
    tam_arena_free(&sieve->arena);
}

static int read_column(struct sieve *sieve, const struct tam_field *field,
                       tamis_read_request request, struct tam_held **out, tamis_error *error)
{
    sieve->result->was_read = true;
    return tam_morsel_read(sieve->morsel, field, request, out, error);
}

/* Between two tests the mask has all the rows that may still pass, so no other is needed. */
static int read_input(struct sieve *sieve, size_t column, tamis_error *error)
{
    const tamis_scan *scan = sieve->scan;
    const size_t rows = sieve->morsel->rows;
    const tamis_read_request request = {
        .wanted = scan->program.wanted,
        .needed = tam_mask_find(sieve->mask, 0, rows, UINT64_MAX) < rows ? sieve->mask : NULL,
        .accepts_codes = tam_program_takes_codes(&scan->program, column)};

    TAM_TRY(read_column(sieve, sieve->fields[column], request, &sieve->held[column], error));
    sieve->arrays[column] = &sieve->held[column]->array;
    return 0;
}

/* Rather than wait while another thread warms the column, this one warms the filter's others. A
 * failure there counts only once a row depends on that column, and it is read again. */
static int load(struct tam_input *input, size_t column, tamis_error *error)
{
    struct sieve *sieve = (struct sieve *)input;
    struct tam_chunk *chunk = sieve->morsel->chunk;
    const struct tam_field *inputs = &sieve->scan->program.inputs;

    for (size_t i = 0; i < inputs->n_children && tam_chunk_claim(chunk, column) == TAM_WARMING;
         i++) {
        const size_t other = inputs->children[i].position;

        if (tam_chunk_claim(chunk, other) == TAM_COLD && read_input(sieve, other, NULL))
            break;
    }
    return read_input(sieve, column, error);
}

static void unload(struct sieve *sieve)
{
    const struct tam_field *inputs = &sieve->scan->program.inputs;

    for (size_t i = 0; i < inputs->n_children; i++) {
        const size_t column = inputs->children[i].position;

        if (sieve->held[column])
            tam_release(&sieve->held[column]->ref);
        sieve->held[column] = NULL;
        sieve->arrays[column] = NULL;
    }
}

static int evaluate(struct sieve *sieve, uint64_t *mask, tamis_error *error)
{
    const struct tam_morsel *morsel = sieve->morsel;

    TAM_TRY(tam_chunk_live_rows(morsel->chunk, morsel->start, morsel->rows, mask, error));
    if (!morsel->all_pass) {
        sieve->mask = mask;
        sieve->input =
            (struct tam_input){.columns = sieve->arrays, .rows = morsel->rows, .load = load};
        tam_eval_begin(&sieve->evaluator, &sieve->input, error);
        TAM_TRY(tam_eval(&sieve->evaluator, 0, morsel->rows, mask));
    }
    sieve->result->count = sieve->scan->kernels.count(mask, 0, morsel->rows);
    return 0;
}

/* The filter's array of a column, if it has the values and all the fields that the output needs. */
static struct tam_held *loaded(const struct sieve *sieve, const struct tam_field *field)
{
    const tamis_scan *scan = sieve->scan;
    struct tam_held *held = sieve->held[field->position];

    if (!held || (held->array.dictionary && !field->dictionary))
        return NULL;
    for (size_t id = field->id; id < field->id + field->n_ids; id++)
        if (scan->wanted[id] && !scan->program.wanted[id])
            return NULL;
    return held;
}

/* Names the row of the fragment. `rows` are those of the morsel that passed. */
static int blame_vector(const struct sieve *sieve, int status, struct tam_recast_fault fault,
                        struct tam_rows rows, tamis_error *error)
{
    size_t row = tam_next_set(rows.mask, 0, rows.length);

    for (size_t i = 0; i < fault.row; i++)
        row = tam_next_set(rows.mask, row + 1, rows.length);
    tam_vector_blame(status, fault.column, sieve->morsel->fragment_row + (int64_t)row, error);
    tam_fragment_blame(&sieve->morsel->chunk->fragment->info, error);
    return status;
}

static int gather_column(struct sieve *sieve, size_t column, struct tam_rows rows,
                         tamis_error *error)
{
    const tamis_scan *scan = sieve->scan;
    const struct tam_field *field = &scan->projection.children[column];
    struct ArrowArray *out = sieve->result->batch.children[column];
    struct tam_held *held = loaded(sieve, field);
    struct tam_recast_fault fault = {0};
    const tamis_read_request request = {.wanted = scan->wanted,
                                        .selection = rows.count < rows.length ? rows.mask : NULL,
                                        .selected = (int64_t)rows.count};

    if (held)
        tam_retain(&held->ref);
    else
        TAM_TRY(read_column(sieve, field, request, &held, error));

    const struct tam_selector selector = {&scan->kernels, scan->pool, &held->ref, .error = error};
    const struct tam_rows kept =
        (size_t)held->array.length == rows.count ? tam_all_rows(0, rows.count) : rows;
    const int status =
        scan->recast.children
            ? tam_recast(&selector, &scan->recast.children[column], &held->array, kept, out, &fault)
            : tam_select(&selector, field, &held->array, kept, out);

    tam_release(&held->ref);
    return fault.column ? blame_vector(sieve, status, fault, rows, error) : status;
}

static int gather(struct sieve *sieve, const uint64_t *mask, tamis_error *error)
{
    const struct tam_field *output = &sieve->scan->output;
    const struct tam_rows rows = {0, sieve->morsel->rows, mask, sieve->result->count};
    struct ArrowArray *batch = &sieve->result->batch;

    TAM_TRY(tam_array_new(output, rows.count, 0, batch, error));
    /* The columns that other threads are warming come last. */
    for (size_t i = 0; i < output->n_children; i++)
        if (tam_chunk_claim(sieve->morsel->chunk, output->children[i].position) != TAM_WARMING)
            TAM_TRY(gather_column(sieve, i, rows, error));
    for (size_t i = 0; i < output->n_children; i++)
        if (!batch->children[i]->release)
            TAM_TRY(gather_column(sieve, i, rows, error));
    return 0;
}

static int sieve_morsel(const tamis_scan *scan, struct sieve *sieve, bool count_only,
                        tamis_error *error)
{
    struct tam_buffer *mask;

    if (!sieve->scan)
        TAM_TRY(init_sieve(sieve, scan, error));
    TAM_TRY(tam_buffer_new(scan->pool, tam_words(sieve->morsel->rows) * 8, &mask, error));

    int status = evaluate(sieve, mask->data, error);

    if (!status && !count_only && sieve->result->count)
        status = gather(sieve, mask->data, error);
    unload(sieve);
    tam_release(&mask->ref);
    return status;
}

static struct sieve *aim(struct sieve *sieve, struct tam_morsel *morsel, void *result)
{
    sieve->morsel = morsel;
    sieve->result = result;
    return sieve;
}

static int select_rows(const void *scan, void *worker, struct tam_morsel *morsel, void *result,
                       tamis_error *error)
{
    return sieve_morsel(scan, aim(worker, morsel, result), false, error);
}

static int count_rows(const void *scan, void *worker, struct tam_morsel *morsel, void *result,
                      tamis_error *error)
{
    return sieve_morsel(scan, aim(worker, morsel, result), true, error);
}

static void free_sieved(void *result)
{
    tam_array_release(&((struct tam_sieved *)result)->batch);
}

struct tam_task tam_sieve_task(const tamis_scan *scan, bool count_only)
{
    const uint8_t *read = count_only ? scan->program.wanted : scan->used;

    return (struct tam_task){.work = count_only ? count_rows : select_rows,
                             .free_worker = free_sieve,
                             .free_result = free_sieved,
                             .worker_size = sizeof(struct sieve),
                             .result_size = sizeof(struct tam_sieved),
                             .most_rows = tam_morsel_fit(scan->route.source, read),
                             .context = scan};
}
