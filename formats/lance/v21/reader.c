#include "formats/lance/v21/v21.h"

#include "formats/lance/v21/dictionary.h"
#include "formats/lance/v21/plan.h"
#include "formats/lance/v21/read.h"

/* One task's work for one request. */
struct gathering {
    const struct tam_v21_task *task;
    struct tam_v21_read read;
    struct tam_v21_shape shape;
    struct tam_v21_values values;
    uint64_t start, end; /* rows of the leaf's pages */
    size_t first_page, n_pages;
    struct tam_v21_bitmap scaled_mask;
    struct tam_v21_buffer parts; /* of struct tam_v21_coded_part, one a page */
};

static int read_page(struct gathering *g, struct tam_v21_page *page)
{
    struct tam_v21_read *read = &g->read;
    const uint64_t page_start = page->stored->start, start = TAM_MAX(g->start, page_start);

    TAM_TRY(tam_v21_index_get(read->job, read->leaf, page, &read->index));
    read->page = page;
    read->start = start - page_start;
    read->end = TAM_MIN(g->end - page_start, page->stored->rows);
    read->mask_offset = start - g->start;
    switch (page->layout) {
    case TAM_V21_MINI_BLOCK:
        return tam_v21_read_mini_block(read);
    case TAM_V21_FULL_ZIP:
        return tam_v21_read_full_zip(read);
    default:
        return tam_v21_read_constant(read);
    }
}

static int read_pages(struct gathering *g)
{
    struct tam_v21_job *job = g->read.job;

    if (g->read.keeps_codes)
        TAM_TRY(tam_v21_reserve(job, &g->parts, g->n_pages * sizeof(struct tam_v21_coded_part)));
    for (size_t i = 0; i < g->n_pages; i++) {
        const int status = read_page(g, &g->task->leaf.pages[g->first_page + i]);

        if (status) {
            tam_error_prefix(job->error, "page %zu", g->first_page + i);
            return status;
        }
        if (g->read.keeps_codes)
            ((struct tam_v21_coded_part *)g->parts.data)[i] =
                (struct tam_v21_coded_part){&g->read.index->dictionary, g->values.count};
    }
    return 0;
}

/* Below fixed-size lists of structs, a row of the table is several of the pages. */
static int scale_mask(struct gathering *g, size_t rows)
{
    const size_t scale = g->task->leaf.scale;

    for (size_t row = 0; row < rows; row++)
        TAM_TRY(tam_v21_add_same(g->read.job, &g->scaled_mask, tam_bit(g->read.mask, row), scale));
    g->read.mask = (const uint64_t *)g->scaled_mask.words.data;
    return 0;
}

static int finish_leaf(struct gathering *g, struct ArrowArray *out)
{
    const struct tam_v21_leaf *leaf = &g->task->leaf;
    const struct tam_v21_bitmap *validity = &g->shape.nodes[leaf->depth - 1].validity;
    const struct tam_field *field = tam_v21_leaf_field(leaf);
    const struct tam_field coded = tam_field_coded(field);

    if (g->values.count != validity->length)
        return tam_v21_corrupt(g->read.job, "the levels do not match the values");
    if (g->read.keeps_codes)
        TAM_TRY(tam_v21_finish_coded(&g->values, validity, (void *)g->parts.data, g->n_pages,
                                     field->dictionary ? field : &coded, out));
    else
        TAM_TRY(tam_v21_values_finish(&g->values, out));
    if (tam_field_has_validity(field))
        tam_v21_give_validity(g->read.job, validity, out);
    return 0;
}

static int gather(struct gathering *g, size_t rows, struct ArrowArray *array)
{
    const struct tam_v21_task *task = g->task;

    if (task->leaf.scale > 1 && g->end - g->start > g->read.job->context->max_buffer_size)
        return TAM_FAIL(g->read.job->error, EOVERFLOW,
                        "the fixed-size lists of one batch have too many items");
    if (g->read.mask && task->leaf.scale > 1)
        TAM_TRY(scale_mask(g, rows));
    TAM_TRY(read_pages(g));
    for (size_t step = 0; step < task->end; step++) {
        if (step)
            array = array->children[task->leaf.path[step]->position];
        if (step >= task->first)
            TAM_TRY(step + 1 < task->leaf.depth ? tam_v21_shape_finish(&g->shape, step, array)
                                                : finish_leaf(g, array));
    }
    return 0;
}

/* Codes save work only while testing the dictionary takes less than testing the rows. */
static bool answers_with_codes(const struct gathering *g, const tamis_read_request *request)
{
    const struct tam_v21_leaf *leaf = &g->task->leaf;
    const struct tam_v21_page *page = &leaf->pages[g->first_page];

    if (tam_v21_leaf_field(leaf)->dictionary)
        return true;
    return request->accepts_codes && leaf->depth == 1 && g->n_pages == 1 && page->has_dictionary &&
           page->dictionary_size <= (size_t)request->rows;
}

static int run_task(struct tam_v21_job *job, const struct tam_v21_task *task, bool is_split,
                    const tamis_read_request *request, struct ArrowArray *out)
{
    static const struct tam_field code = {
        .type = TAM_TYPE_UINT, .layout = TAM_LAYOUT_FIXED, .width = 4};
    const struct tam_v21_leaf *leaf = &task->leaf;
    const bool has_values = task->end == leaf->depth;
    const bool keeps_rows = !request->selection && request->needed && !leaf->max_rep &&
                            !tam_v21_leaf_field(leaf)->dictionary;
    const size_t expected =
        (size_t)(request->selection ? request->selected : request->rows) * leaf->scale;
    struct gathering g;

    /* Member by member, as most of the shape is never used. */
    g.task = task;
    g.start = (uint64_t)request->start * leaf->scale;
    g.end = g.start + (uint64_t)request->rows * leaf->scale;
    g.first_page = tam_lance_page_of(&leaf->stored, g.start);
    g.n_pages = tam_lance_page_of(&leaf->stored, g.end - 1) + 1 - g.first_page;
    g.scaled_mask = (struct tam_v21_bitmap){0};
    g.parts = (struct tam_v21_buffer){0};
    g.read = (struct tam_v21_read){.job = job,
                                   .leaf = leaf,
                                   .shape = &g.shape,
                                   .values = has_values ? &g.values : NULL,
                                   .keeps_codes = has_values && answers_with_codes(&g, request),
                                   .is_alone = g.n_pages == 1,
                                   .mask = keeps_rows ? request->needed : request->selection,
                                   .keeps_rows = keeps_rows};
    tam_v21_shape_init(&g.shape, job, leaf, task->first, is_split, expected);
    tam_v21_values_init(&g.values, job, g.read.keeps_codes ? &code : leaf->type, expected);

    const int status = gather(&g, (size_t)request->rows, out);

    tam_v21_values_free(&g.values);
    tam_v21_shape_free(&g.shape);
    tam_v21_buffer_free(&g.scaled_mask.words);
    tam_v21_buffer_free(&g.parts);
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
    struct tam_v21_job job;
    int status = tam_v21_job_begin(&job, plan->column.context, tam_budget_of(request), error);

    for (size_t i = 0; !status && i < plan->n_tasks; i++)
        status = run_task(&job, &plan->tasks[i], plan->is_split, request, out);
    tam_v21_job_end(&job);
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
        for (size_t page = 0; page < plan->tasks[i].leaf.stored.count; page++)
            tam_v21_index_free(atomic_exchange(&plan->tasks[i].leaf.pages[page].index, NULL));
}

const struct tam_lance_format tam_lance_v21 = {open_column, read_column, forget_indexes};
