/* The public functions of <tamis/filter.h>: compile a filter, and run it on a host's batches. */
#include "filter/filter.h"

#include <inttypes.h>
#include <stdlib.h>

#include "arrow/project.h"
#include "arrow/select.h"
#include "arrow/validate.h"
#include "filter/keys.h"

static void destroy(struct tam_ref *ref)
{
    tamis_filter *filter = (tamis_filter *)ref;

    tam_release((struct tam_ref *)filter->origin);
    tam_arena_free(&filter->arena);
    free(filter);
}

/* Gives a compiled filter what it needs to run. Takes the filter. */
static int make_runnable(tamis_filter *filter, tamis_filter **out, tamis_error *error)
{
    int status =
        tam_pool_new(filter->has_allocator ? &filter->allocator : NULL, &filter->pool, error);

    if (status || (status = tam_evaluator_init(&filter->evaluator, &filter->kernels,
                                               &filter->program, error)))
        tamis_filter_free(filter);
    else
        *out = filter;
    return status;
}

static int init_filter(tamis_filter *filter, const struct ArrowSchema *schema,
                       struct tam_where where, const tamis_filter_options *given,
                       tamis_error *error)
{
    tamis_filter_options options;

    TAM_TRY(tam_options_copy(&options, sizeof options, given, error));
    where.float_order = options.float_order;
    where.session = options.session;
    filter->validates = options.validate;
    TAM_TRY(tam_kernels_init(&filter->kernels, options.isa, error));
    TAM_TRY(tam_schema_import(&filter->arena, schema, &filter->schema, error));
    TAM_TRY(tam_index_names(&filter->arena, filter->schema, error));
    TAM_TRY(tam_program_compile(&filter->arena, &filter->kernels, filter->schema, &where,
                                &filter->program, error));
    TAM_TRY(tam_project(&filter->arena, filter->schema, options.columns, options.n_columns, false,
                        &filter->output, error));
    if ((filter->has_allocator = options.allocator))
        filter->allocator = *options.allocator;
    return 0;
}

static int compile(const struct ArrowSchema *schema, struct tam_where where,
                   const tamis_filter_options *options, tamis_filter **out, tamis_error *error)
{
    *out = NULL;
    if (!where.text && !where.builder)
        return TAM_FAIL(error, EINVAL, "the filter's text or builder is NULL");

    tamis_filter *filter = calloc(1, sizeof *filter);

    if (!filter)
        return tam_out_of_memory(error);
    tam_ref_init(&filter->ref, destroy);

    const int status = init_filter(filter, schema, where, options, error);

    if (!status)
        return make_runnable(filter, out, error);
    tam_release(&filter->ref);
    return status;
}

int tamis_filter_clone(tamis_filter *filter, tamis_filter **out, tamis_error *error)
{
    tamis_filter *clone = malloc(sizeof *clone);

    *out = NULL;
    if (!clone)
        return tam_out_of_memory(error);
    *clone = (tamis_filter){.origin = filter->origin ? filter->origin : filter,
                            .allocator = filter->allocator,
                            .has_allocator = filter->has_allocator,
                            .schema = filter->schema,
                            .output = filter->output,
                            .program = filter->program,
                            .kernels = filter->kernels,
                            .validates = filter->validates};
    tam_ref_init(&clone->ref, destroy);
    tam_retain(&clone->origin->ref);
    return make_runnable(clone, out, error);
}

int tamis_filter_compile(const struct ArrowSchema *schema, const char *where,
                         const tamis_filter_options *options, tamis_filter **out,
                         tamis_error *error)
{
    return compile(schema, (struct tam_where){.text = where}, options, out, error);
}

int tamis_filter_compile_expr(const struct ArrowSchema *schema, const tamis_builder *builder,
                              const tamis_expr *where, const tamis_filter_options *options,
                              tamis_filter **out, tamis_error *error)
{
    return compile(schema, (struct tam_where){.builder = builder, .expr = where}, options, out,
                   error);
}

void tamis_filter_free(tamis_filter *filter)
{
    if (!filter)
        return;
    tam_evaluator_free(&filter->evaluator);
    tam_pool_close(filter->pool);
    tam_release(&filter->ref);
}

int tamis_filter_schema(const tamis_filter *filter, struct ArrowSchema *out, tamis_error *error)
{
    return tam_field_export(&filter->output, out, error);
}

static int check_columns(const tamis_filter *filter, const struct tam_field *projection,
                         const struct ArrowArray *batch, tamis_error *error)
{
    TAM_TRY(tam_columns_check(projection, batch, error));
    return filter->validates ? tam_validate_columns(&filter->kernels, projection, batch, error) : 0;
}

/* Checks what the filter reads, and no other column. */
static int begin(tamis_filter *filter, const struct ArrowArray *batch, struct tam_eval_input *input,
                 tamis_error *error)
{
    TAM_TRY(tam_batch_check(filter->schema, batch, error));
    TAM_TRY(check_columns(filter, &filter->program.inputs, batch, error));
    *input = (struct tam_eval_input){.columns = (const struct ArrowArray *const *)batch->children,
                                     .rows = (size_t)batch->length};
    tam_eval_begin(&filter->evaluator, input, error);
    return 0;
}

/* The mask of the n rows from `start` that are selected and pass. */
static int eval_rows(tamis_filter *filter, const struct ArrowArray *batch, const uint8_t *selection,
                     size_t start, size_t n, uint64_t *mask)
{
    if (selection)
        filter->kernels.bitmap.logic[TAM_COPY](mask, selection, start, n);
    else
        tam_mask_fill(mask, n);
    return tam_eval(&filter->evaluator, (size_t)batch->offset + start, n, mask);
}

static int to_bitmap(tamis_filter *filter, const struct ArrowArray *batch, const uint8_t *selection,
                     uint8_t *bitmap, tamis_error *error)
{
    _Alignas(64) uint64_t mask[TAM_TILE_WORDS];
    struct tam_eval_input input;

    TAM_TRY(begin(filter, batch, &input, error));
    for (size_t start = 0; start < input.rows; start += TAM_TILE_ROWS) {
        const size_t n = TAM_MIN(input.rows - start, TAM_TILE_ROWS);

        TAM_TRY(eval_rows(filter, batch, selection, start, n, mask));
        memcpy(bitmap + start / 8, mask, (n + 7) / 8);
    }
    return 0;
}

int tamis_filter_mask(tamis_filter *filter, const struct ArrowArray *batch, uint8_t *bitmap,
                      tamis_error *error)
{
    return to_bitmap(filter, batch, NULL, bitmap, error);
}

int tamis_filter_refine(tamis_filter *filter, const struct ArrowArray *batch, uint8_t *bitmap,
                        tamis_error *error)
{
    return to_bitmap(filter, batch, bitmap, bitmap, error);
}

/* The kernel needs slack, which the caller's array is sure to have only before its last rows. */
static size_t list_rows(const struct tamis_kernels *k, uint32_t *out, const uint64_t *mask,
                        size_t start, size_t n, size_t rows)
{
    enum { SLACK_ROWS = TAM_SLACK / sizeof *out };
    const size_t direct =
        rows - start - n >= SLACK_ROWS ? n : (n - TAM_MIN(n, SLACK_ROWS)) / 64 * 64;
    const size_t n_direct = direct ? k->bitmap.indices(out, mask, direct, (uint32_t)start) : 0;
    uint32_t tail[64 + 2 * SLACK_ROWS];

    if (direct == n)
        return n_direct;

    const size_t n_tail =
        k->bitmap.indices(tail, mask + direct / 64, n - direct, (uint32_t)(start + direct));

    memcpy(out + n_direct, tail, n_tail * sizeof *out);
    return n_direct + n_tail;
}

int tamis_filter_indices(tamis_filter *filter, const struct ArrowArray *batch,
                         const uint8_t *selection, uint32_t *indices, int64_t *count,
                         tamis_error *error)
{
    _Alignas(64) uint64_t mask[TAM_TILE_WORDS];
    struct tam_eval_input input;

    *count = 0;
    TAM_TRY(begin(filter, batch, &input, error));
    if (input.rows > (size_t)UINT32_MAX + 1)
        return TAM_FAIL(error, EOVERFLOW, "32-bit indices cannot number %" PRId64 " rows",
                        batch->length);
    for (size_t start = 0; start < input.rows; start += TAM_TILE_ROWS) {
        const size_t n = TAM_MIN(input.rows - start, TAM_TILE_ROWS);

        TAM_TRY(eval_rows(filter, batch, selection, start, n, mask));
        *count +=
            (int64_t)list_rows(&filter->kernels, indices + *count, mask, start, n, input.rows);
    }
    return 0;
}

/* Writes the mask of the batch, and counts its rows in keys->count. */
static int eval_with_keys(tamis_filter *filter, const struct tam_selector *selector,
                          const struct ArrowArray *batch, const uint8_t *selection, uint64_t *mask,
                          struct tam_keys *keys)
{
    const size_t rows = (size_t)batch->length;

    for (size_t start = 0; start < rows; start += TAM_TILE_ROWS) {
        struct tam_rows tile = {start, TAM_MIN(rows - start, TAM_TILE_ROWS), mask + start / 64, 0};

        TAM_TRY(eval_rows(filter, batch, selection, start, tile.length, mask + start / 64));
        tile.count = filter->kernels.bitmap.count(tile.mask, 0, tile.length);
        if (!start)
            TAM_TRY(tam_keys_begin(keys, selector, &filter->output, filter->program.wanted, batch,
                                   tile));
        tam_keys_add(keys, &filter->kernels, tile);
    }
    tam_keys_finish(keys);
    return 0;
}

static int select_passing(tamis_filter *filter, const struct ArrowArray *batch,
                          const uint8_t *selection, struct tam_ref *owner, struct ArrowArray *out,
                          tamis_error *error)
{
    struct tam_selector selector = {&filter->kernels, filter->pool, owner, error,
                                    .shares_strings = true};
    struct tam_eval_input input;
    struct tam_keys keys = {0};
    struct tam_buffer *mask;

    TAM_TRY(begin(filter, batch, &input, error));
    TAM_TRY(check_columns(filter, &filter->output, batch, error));
    TAM_TRY(tam_buffer_new(filter->pool, tam_words(input.rows) * 8, &mask, error));

    int status = eval_with_keys(filter, &selector, batch, selection, mask->data, &keys);

    if (!status) {
        const struct tam_rows rows = {0, input.rows, mask->data, keys.count};

        /* No row is null, and consumers want neither a bitmap nor an offset on a batch. */
        struct ArrowArray without_validity = *batch;

        without_validity.null_count = 0;
        selector.compacted = keys.columns;
        selector.n_compacted = keys.n_columns;
        status = tam_select(&selector, &filter->output, &without_validity, rows, out);
    }
    tam_keys_drop(&keys);
    tam_release(&mask->ref);
    return status;
}

int tamis_filter_apply(tamis_filter *filter, const struct ArrowArray *batch, struct ArrowArray *out,
                       tamis_error *error)
{
    return select_passing(filter, batch, NULL, NULL, out, error);
}

int tamis_filter_apply_selected(tamis_filter *filter, const struct ArrowArray *batch,
                                const uint8_t *selection, struct ArrowArray *out,
                                tamis_error *error)
{
    return select_passing(filter, batch, selection, NULL, out, error);
}

int tamis_filter_consume(tamis_filter *filter, struct ArrowArray *batch, const uint8_t *selection,
                         struct ArrowArray *out, tamis_error *error)
{
    struct tam_held *held;

    if (!batch)
        return tam_batch_check(filter->schema, batch, error);
    TAM_TRY(tam_array_hold(batch, &held, error));

    const int status = select_passing(filter, &held->array, selection, &held->ref, out, error);

    tam_release(&held->ref);
    return status;
}
