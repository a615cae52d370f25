/* Row selection (see select.h) for layouts with children. Each layout turns the mask of its own
 * rows into a mask of its child's rows. */
#include "arrow/cover.h"
#include "arrow/select_private.h"

static int select_child(const struct tam_selector *s, const struct tam_field *field,
                        const struct ArrowArray *array, size_t index, struct tam_rows rows,
                        struct ArrowArray *out)
{
    const struct tam_field *child = &field->children[index];

    return tam_select(s, child, array->children[child->position], rows, out->children[index]);
}

static int select_children(const struct tam_selector *s, const struct tam_field *field,
                           const struct ArrowArray *array, struct tam_rows rows,
                           struct ArrowArray *out)
{
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(select_child(s, field, array, i, rows, out));
    return 0;
}

static int new_empty_mask(const struct tam_selector *s, size_t n, struct tam_buffer **out)
{
    TAM_TRY(tam_buffer_new(s->pool, tam_words(n) * 8, out, s->error));
    memset((*out)->data, 0, tam_words(n) * 8);
    return 0;
}

static size_t first_item(const struct tam_field *field, const struct ArrowArray *array, size_t slot)
{
    return field->layout == TAM_LAYOUT_LIST ? tam_offset_at(field, array, slot)
                                            : slot * field->width;
}

/* The `count` items of the selected rows of lists that lie end to end. */
static int select_items(const struct tam_selector *s, const struct tam_field *field,
                        const struct ArrowArray *array, struct tam_rows rows, size_t count,
                        struct ArrowArray *out)
{
    const size_t base = first_item(field, array, rows.start);
    const size_t length = first_item(field, array, rows.start + rows.length) - base;
    struct tam_buffer *mask;

    /* Items of the null type can be very many, and differ in nothing. */
    if (count == length || field->children->layout == TAM_LAYOUT_NULL)
        return select_child(s, field, array, 0, tam_all_rows(base, count), out);
    TAM_TRY(new_empty_mask(s, length, &mask));
    for (size_t start, end = 0; tam_next_run(rows.mask, rows.length, &start, &end);)
        tam_mask_assign(mask->data, first_item(field, array, rows.start + start) - base,
                        first_item(field, array, rows.start + end) - base, true);

    const int status =
        select_child(s, field, array, 0, (struct tam_rows){base, length, mask->data, count}, out);

    tam_release(&mask->ref);
    return status;
}

static int select_lists(const struct tam_selector *s, const struct tam_field *field,
                        const struct ArrowArray *array, struct tam_rows rows,
                        struct ArrowArray *out)
{
    size_t count;

    TAM_TRY(tam_select_offsets(s, field, array, rows, out, &count));
    return select_items(s, field, array, rows, count, out);
}

/* A list of plain values without nulls, such as an embedding, moves as one wide value. */
static int select_fixed_lists(const struct tam_selector *s, const struct tam_field *field,
                              const struct ArrowArray *array, struct tam_rows rows,
                              struct ArrowArray *out)
{
    const struct tam_field *item = field->children;
    const struct ArrowArray *items = array->children[0];
    const size_t count = rows.count * field->width, row_bytes = field->width * item->width;

    if (!rows.mask || item->layout != TAM_LAYOUT_FIXED || item->dictionary ||
        tam_validity(item, items) || !row_bytes)
        return select_items(s, field, array, rows, count, out);
    TAM_TRY(tam_array_new(item, count, 0, out->children[0], s->error));
    return tam_select_buffer(s, tam_value_at(item, items, (size_t)items->offset), row_bytes, rows,
                             out->children[0], 1);
}

/* Rows that shared items go on sharing them, so the child never grows. Null rows become empty. */
static TAM_NOINLINE int select_list_views(const struct tam_selector *s,
                                          const struct tam_field *field,
                                          const struct ArrowArray *array, struct tam_rows rows,
                                          struct ArrowArray *out)
{
    const size_t width = field->width;
    const void *validity = tam_validity(field, array);
    void *offsets = tam_array_alloc(out, 1, s->pool, rows.count * width);
    void *sizes = tam_array_alloc(out, 2, s->pool, rows.count * width);
    struct tam_cover cover = {0};

    if (!offsets || !sizes)
        return tam_out_of_memory(s->error);
    for (size_t i = 0, row = 0; i < rows.count; i++, row++) {
        struct tam_span items = {0};

        row = tam_next_selected(rows, row);
        if (!validity || tam_bit(validity, rows.start + row))
            items = tam_items_at(field, array, rows.start + row);
        if (items.length)
            tam_cover_add(&cover, items.start, items.length);
        tam_store_int(offsets, i, width, items.length ? (int64_t)items.start : 0);
        tam_store_int(sizes, i, width, (int64_t)items.length);
    }
    TAM_TRY(tam_cover_begin_marks(&cover, s->pool, s->error));
    for (size_t i = 0; i < rows.count; i++) {
        const struct tam_span items = tam_items_at(field, out, i);

        if (items.length)
            tam_cover_mark(&cover, items.start, items.length);
    }

    const int status = select_child(s, field, array, 0, tam_cover_rows(&cover), out);

    for (size_t i = 0; i < rows.count; i++) {
        const struct tam_span items = tam_items_at(field, out, i);

        if (items.length)
            tam_store_int(offsets, i, width, (int64_t)tam_cover_place(&cover, items.start));
    }
    tam_cover_free(&cover);
    return status;
}

/* `out` has its tags, and a copy of its offsets to change. `covers` has one for each child. */
static int select_members(const struct tam_selector *s, const struct tam_field *field,
                          const struct ArrowArray *array, struct tam_cover *covers,
                          struct ArrowArray *out)
{
    const size_t n = (size_t)out->length;
    uint32_t *offsets = (uint32_t *)out->buffers[1];

    for (size_t i = 0; i < n; i++)
        tam_cover_add(&covers[tam_union_child(field, out, i)], offsets[i], 1);
    for (size_t child = 0; child < field->n_children; child++)
        TAM_TRY(tam_cover_begin_marks(&covers[child], s->pool, s->error));
    for (size_t i = 0; i < n; i++)
        tam_cover_mark(&covers[tam_union_child(field, out, i)], offsets[i], 1);
    for (size_t child = 0; child < field->n_children; child++)
        TAM_TRY(select_child(s, field, array, child, tam_cover_rows(&covers[child]), out));
    for (size_t i = 0; i < n; i++)
        offsets[i] = (uint32_t)tam_cover_place(&covers[tam_union_child(field, out, i)], offsets[i]);
    return 0;
}

static TAM_NOINLINE int select_dense_union(const struct tam_selector *s,
                                           const struct tam_field *field,
                                           const struct ArrowArray *array, struct tam_rows rows,
                                           struct ArrowArray *out)
{
    const struct tam_selector copier = {s->kernels, s->pool, NULL, .error = s->error};
    const size_t size = field->n_children * sizeof(struct tam_cover);
    struct tam_buffer *scratch;

    TAM_TRY(tam_select_buffer(s, array->buffers[0], 1, rows, out, 0));
    TAM_TRY(tam_select_buffer(&copier, array->buffers[1], sizeof(int32_t), rows, out, 1));
    TAM_TRY(tam_buffer_new(s->pool, size, &scratch, s->error));

    struct tam_cover *covers = memset(scratch->data, 0, size);
    const int status = select_members(s, field, array, covers, out);

    for (size_t i = 0; i < field->n_children; i++)
        tam_cover_free(&covers[i]);
    tam_release(&scratch->ref);
    return status;
}

/* Keeps each run that has a selected row. */
static int select_runs(const struct tam_selector *s, const struct tam_field *field,
                       const struct ArrowArray *array, struct tam_rows rows, struct ArrowArray *out)
{
    const size_t first = tam_run_at(field, array, rows.start), width = field->children[0].width;
    const size_t n_runs = tam_run_at(field, array, rows.start + rows.length - 1) + 1 - first;
    struct tam_rows runs = {.start = first, .length = n_runs};
    struct tam_buffer *mask;

    TAM_TRY(tam_array_new(&field->children[0], 0, 0, out->children[0], s->error));

    void *ends = tam_array_alloc(out->children[0], 1, s->pool, n_runs * width);

    if (!ends)
        return tam_out_of_memory(s->error);
    TAM_TRY(new_empty_mask(s, n_runs, &mask));
    for (size_t run = 0, start = 0, total = 0; run < n_runs; run++) {
        const size_t end =
            TAM_MIN(tam_run_end(field, array, first + run) - rows.start, rows.length);
        const size_t kept =
            rows.mask ? s->kernels->bitmap.count(rows.mask, start, end - start) : end - start;

        if (kept) {
            total += kept;
            tam_set_bit(mask->data, run);
            tam_store_int(ends, runs.count++, width, (int64_t)total);
        }
        start = end;
    }
    out->children[0]->length = (int64_t)runs.count;
    runs.mask = mask->data;

    const int status = select_child(s, field, array, 1, runs, out);

    tam_release(&mask->ref);
    return status;
}

int tam_select_nested(const struct tam_selector *s, const struct tam_field *field,
                      const struct ArrowArray *array, struct tam_rows rows, struct ArrowArray *out)
{
    switch (field->layout) {
    case TAM_LAYOUT_LIST:
        return select_lists(s, field, array, rows, out);
    case TAM_LAYOUT_FIXED_LIST:
        return select_fixed_lists(s, field, array, rows, out);
    case TAM_LAYOUT_LIST_VIEW:
        return select_list_views(s, field, array, rows, out);
    case TAM_LAYOUT_DENSE_UNION:
        return select_dense_union(s, field, array, rows, out);
    case TAM_LAYOUT_RUN_END:
        return select_runs(s, field, array, rows, out);
    case TAM_LAYOUT_SPARSE_UNION:
        TAM_TRY(tam_select_buffer(s, array->buffers[0], 1, rows, out, 0));
        return select_children(s, field, array, rows, out);
    default:
        return select_children(s, field, array, rows, out);
    }
}
