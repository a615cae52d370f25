#include "formats/lance/v21/v21.h"

#include "encoding/dictionary.h"
#include "formats/lance/v21/plan.h"
#include "formats/lance/v21/read.h"

/* One task's work for one request. */
struct gathering {
    struct tam_v21_read read; /* first, for append_page() */
    const struct tam_v21_task *task;
    struct tam_shape shape;
    struct tam_values values;
    struct tam_span rows, pages; /* of the leaf */
    struct tam_bitmap scaled_mask;
    bool keeps_codes;
    struct tam_coded_parts parts; /* if so, one for each page */
};

int tam_v21_read_page(struct tam_v21_read *read, size_t page, struct tam_span rows,
                      int (*action)(struct tam_v21_read *read))
{
    const struct tam_lance_page *stored = read->leaf->pages[page].stored;
    const uint64_t start = TAM_MAX(rows.start, stored->start);
    struct tam_v21_index *index;
    int status = tam_v21_index_get(read->decoder, read->inflater, read->leaf, page, &index);

    if (!status) {
        read->page = &read->leaf->pages[page];
        read->index = index;
        read->start = start - stored->start;
        read->end = TAM_MIN(rows.start + rows.length - stored->start, stored->rows);
        read->mask_offset = start - rows.start;
        status = action(read);
        tam_release(&index->ref);
    }
    if (status)
        tam_error_prefix(read->decoder->error, "page %zu", page);
    return status;
}

static int append_page(struct tam_v21_read *read)
{
    struct gathering *g = (struct gathering *)read;

    switch (read->page->layout) {
    case TAM_V21_MINI_BLOCK:
        TAM_TRY(tam_v21_read_mini_block(read));
        break;
    case TAM_V21_FULL_ZIP:
        TAM_TRY(tam_v21_read_full_zip(read));
        break;
    default:
        TAM_TRY(tam_v21_read_constant(read));
    }
    return g->keeps_codes ? tam_coded_parts_end(&g->parts, &g->values, read->index->dictionary.held)
                          : 0;
}

/* Below fixed-size lists of structs, a row of the table is several of the pages. */
static int scale_mask(struct gathering *g, size_t rows)
{
    const size_t scale = g->task->leaf.nesting.scale;

    for (size_t row = 0; row < rows; row++)
        TAM_TRY(tam_bitmap_add_same(g->read.decoder, &g->scaled_mask, tam_bit(g->read.mask, row),
                                    scale));
    g->read.mask = (const uint64_t *)g->scaled_mask.words.data;
    return 0;
}

static int finish_leaf(struct gathering *g, struct ArrowArray *out)
{
    const struct tam_v21_leaf *leaf = &g->task->leaf;
    const struct tam_bitmap *validity = tam_shape_leaf_validity(&g->shape);
    const struct tam_field *field = tam_v21_leaf_field(leaf);
    const struct tam_field coded = tam_field_coded(field);

    if (g->values.count != validity->length)
        return tam_corrupt(g->read.decoder, "the levels do not match the values");
    if (g->keeps_codes)
        TAM_TRY(tam_coded_parts_finish(&g->parts, &g->values, validity,
                                       field->dictionary ? field : &coded, out));
    else
        TAM_TRY(tam_values_finish(&g->values, out));
    if (tam_field_has_validity(field))
        tam_bitmap_give_validity(g->read.decoder, validity, out);
    return 0;
}

static int gather(struct gathering *g, size_t rows, struct ArrowArray *array)
{
    const struct tam_v21_task *task = g->task;

    if (task->leaf.nesting.scale > 1 && g->rows.length > g->read.decoder->max_buffer_size)
        return TAM_FAIL(g->read.decoder->error, EOVERFLOW,
                        "the fixed-size lists of one batch have too many items");
    if (g->read.mask && task->leaf.nesting.scale > 1)
        TAM_TRY(scale_mask(g, rows));
    for (size_t i = 0; i < g->pages.length; i++)
        TAM_TRY(tam_v21_read_page(&g->read, g->pages.start + i, g->rows, append_page));
    for (size_t step = 0; step < task->end; step++) {
        if (step)
            array = array->children[task->leaf.nesting.path[step]->position];
        if (step >= task->first)
            TAM_TRY(step + 1 < task->leaf.nesting.depth ? tam_shape_finish(&g->shape, step, array)
                                                        : finish_leaf(g, array));
    }
    return 0;
}

/* A plain leaf is left as codes only within one page, as merging dictionaries would cost more than
 * the codes save. */
static bool answers_with_codes(const struct gathering *g, const tamis_read_request *request)
{
    const struct tam_v21_leaf *leaf = &g->task->leaf;

    if (tam_v21_leaf_field(leaf)->dictionary)
        return true;
    return request->accepts_codes && g->pages.length == 1 &&
           leaf->pages[g->pages.start].has_dictionary;
}

static int run_task(struct tam_decoder *decoder, struct tam_v21_inflater *inflater,
                    const struct tam_v21_task *task, bool is_split,
                    const tamis_read_request *request, struct ArrowArray *out)
{
    const struct tam_v21_leaf *leaf = &task->leaf;
    const struct tam_field coded = tam_field_coded(leaf->type);
    const size_t scale = leaf->nesting.scale;
    const bool has_values = task->end == leaf->nesting.depth;
    const bool keeps_rows = !request->selection && request->needed && !leaf->nesting.max_rep &&
                            !tam_v21_leaf_field(leaf)->dictionary;
    const size_t expected =
        (size_t)(request->selection ? request->selected : request->rows) * scale;
    struct gathering g;

    /* Member by member, as most of the shape is never used. */
    g.task = task;
    g.rows = (struct tam_span){(size_t)request->start * scale, (size_t)request->rows * scale};
    g.pages = tam_v21_pages_of(leaf, g.rows);
    g.scaled_mask = (struct tam_bitmap){0};
    g.keeps_codes = has_values && answers_with_codes(&g, request);
    g.parts = (struct tam_coded_parts){0};
    g.read = (struct tam_v21_read){.decoder = decoder,
                                   .inflater = inflater,
                                   .leaf = leaf,
                                   .shape = &g.shape,
                                   .values = has_values ? &g.values : NULL,
                                   .is_alone = g.pages.length == 1,
                                   .mask = keeps_rows ? request->needed : request->selection,
                                   .keeps_rows = keeps_rows};
    tam_shape_init(&g.shape, decoder, leaf->nesting, task->first, is_split, expected);
    tam_values_init(&g.values, decoder, g.keeps_codes ? &coded : leaf->type, expected);

    const int status = gather(&g, (size_t)request->rows, out);

    tam_values_free(&g.values);
    tam_shape_free(&g.shape);
    tam_growing_free(&g.scaled_mask.words);
    tam_coded_parts_free(&g.parts);
    return status;
}

/* Checks that the leaves agree on the length of each field, and adds those that no file holds. */
static int complete(const struct tam_lance_column *column, const struct tam_field *field,
                    size_t length, struct ArrowArray *array, tamis_error *error)
{
    if (!array->release)
        return tam_lance_nulls(column->context, field, length, array, error);
    if ((size_t)array->length != length)
        return TAM_FAIL(error, EINVAL, "the levels give '%s' %zu values instead of %zu",
                        field->name, (size_t)array->length, length);
    if (field->layout == TAM_LAYOUT_LIST)
        length = tam_load_uint(array->buffers[1], length, field->width);
    else if (field->layout == TAM_LAYOUT_FIXED_LIST)
        length *= field->width;
    for (size_t i = 0; i < field->n_children; i++)
        if (tam_v21_is_wanted(column, &field->children[i]))
            TAM_TRY(complete(column, &field->children[i], length, array->children[i], error));
    return 0;
}

static int read_column(void *state, const tamis_read_request *request, struct ArrowArray *out,
                       tamis_error *error)
{
    const struct tam_v21_plan *plan = state;
    struct tam_decoder decoder = tam_lance_decoder(plan->column.context, request, error);
    struct tam_v21_inflater inflater = {0};
    int status = tam_decoder_begin(&decoder);

    for (size_t i = 0; !status && i < plan->n_tasks; i++)
        status = run_task(&decoder, &inflater, &plan->tasks[i], plan->is_split, request, out);
    tam_v21_inflater_free(&inflater);
    tam_decoder_end(&decoder);
    TAM_TRY(status);
    return complete(&plan->column, plan->column.field,
                    (size_t)(request->selection ? request->selected : request->rows), out, error);
}

static int open_column(const struct tam_lance_column *column, struct tam_arena *arena, void **out,
                       tamis_error *error)
{
    *out = tam_arena_alloc(arena, 1, sizeof(struct tam_v21_plan));
    return *out ? tam_v21_plan(column, arena, *out, error) : tam_out_of_memory(error);
}

static void forget_indexes(void *state)
{
    const struct tam_v21_plan *plan = state;

    for (size_t i = 0; i < plan->n_tasks; i++)
        tam_page_cache_clear(plan->tasks[i].leaf.indexes);
}

const struct tam_lance_format tam_lance_v21 = {open_column, read_column, tam_v21_read_blocks,
                                               forget_indexes};
