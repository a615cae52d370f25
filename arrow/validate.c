#include "arrow/validate.h"

#include <inttypes.h>

/* Rows tested at a time: their mask fits the stack. */
enum { BLOCK_ROWS = 4096 };

static int need_items(const struct tam_untrusted *node, size_t buffer, size_t count, size_t width,
                      const char *what, tamis_error *error)
{
    const size_t size = (size_t)node->sizes[buffer];

    if (width && size / width < count)
        return TAM_FAIL(error, EINVAL, "%zu bytes of %s are too few for %" PRId64 " rows", size,
                        what, node->array->length);
    return 0;
}

static int need_children(const struct tam_untrusted *node, size_t items_a_row, tamis_error *error)
{
    for (size_t i = 0; items_a_row && i < node->field->n_children; i++) {
        const int64_t length = node->array->children[i]->length;

        if (length / (int64_t)items_a_row < node->array->length)
            return TAM_FAIL(error, EINVAL,
                            "a child of %" PRId64 " rows is too short for %" PRId64 " rows", length,
                            node->array->length);
    }
    return 0;
}

int tam_validate_sizes(const struct tam_untrusted *node, tamis_error *error)
{
    const size_t n = (size_t)node->array->length, width = node->field->width;

    if (tam_validity(node->field, node->array))
        TAM_TRY(need_items(node, 0, (n + 7) / 8, 1, "validity", error));
    switch (node->field->layout) {
    case TAM_LAYOUT_NULL:
    case TAM_LAYOUT_RUN_END:
        return 0;
    case TAM_LAYOUT_BITS:
        return need_items(node, 1, (n + 7) / 8, 1, "values", error);
    case TAM_LAYOUT_FIXED:
    case TAM_LAYOUT_VIEW:
        return need_items(node, 1, n, width, "values", error);
    case TAM_LAYOUT_BYTES:
    case TAM_LAYOUT_LIST:
        return need_items(node, 1, n ? n + 1 : 0, width, "offsets", error);
    case TAM_LAYOUT_LIST_VIEW:
        TAM_TRY(need_items(node, 1, n, width, "offsets", error));
        return need_items(node, 2, n, width, "sizes", error);
    case TAM_LAYOUT_FIXED_LIST:
        return need_children(node, width, error);
    case TAM_LAYOUT_STRUCT:
        return need_children(node, 1, error);
    case TAM_LAYOUT_SPARSE_UNION:
        TAM_TRY(need_items(node, 0, n, 1, "type ids", error));
        return need_children(node, 1, error);
    case TAM_LAYOUT_DENSE_UNION:
        TAM_TRY(need_items(node, 0, n, 1, "type ids", error));
        return need_items(node, 1, n, sizeof(int32_t), "offsets", error);
    }
    return 0;
}

/* Whether n + 1 integers never fall or go below 0. Gathering sign bits, with no comparison, is what
 * the compiler can vectorize for any CPU. */
static bool rise_32(const uint8_t *values, size_t n)
{
    uint32_t signs = (uint32_t)tam_load_uint(values, 0, 4);

    for (size_t i = 0; i < n; i++) {
        const uint32_t next = (uint32_t)tam_load_uint(values, i + 1, 4);

        signs |= next | (next - (uint32_t)tam_load_uint(values, i, 4));
    }
    return !(signs >> 31);
}

static bool rise_64(const uint8_t *values, size_t n)
{
    uint64_t signs = tam_load_uint(values, 0, 8);

    for (size_t i = 0; i < n; i++) {
        const uint64_t next = tam_load_uint(values, i + 1, 8);

        signs |= next | (next - tam_load_uint(values, i, 8));
    }
    return !(signs >> 63);
}

static size_t slot_of(const struct tam_untrusted *node, size_t row)
{
    return (size_t)node->array->offset + row;
}

static int check_offsets(const struct tam_untrusted *node, struct tam_span rows, int64_t limit,
                         tamis_error *error)
{
    const size_t width = node->field->width;
    const uint8_t *offsets = tam_value_at(node->field, node->array, slot_of(node, rows.start));
    size_t i = 0;

    if ((width == 4 ? rise_32(offsets, rows.length) : rise_64(offsets, rows.length)) &&
        tam_load_int(offsets, rows.length, width) <= limit)
        return 0;
    for (;; i++) {
        const int64_t first = tam_load_int(offsets, i, width);
        const int64_t end = tam_load_int(offsets, i + 1, width);

        if (first < 0 || end < first || end > limit || i + 1 == rows.length)
            return TAM_FAIL(error, EINVAL,
                            "row %zu has the offsets %" PRId64 " to %" PRId64 ", out of %" PRId64,
                            node->first_row + rows.start + i, first, end, limit);
    }
}

/* Without a branch, as short and long strings mix unpredictably. */
static TAM_INLINE bool view_strays(const uint8_t *bytes, const int64_t *sizes, size_t n_buffers)
{
    struct tam_view view;

    memcpy(&view, bytes, sizeof view);

    const size_t known = view.buffer < n_buffers;
    const int64_t room = sizes[view.buffer & -known] & -(int64_t)known;

    return (view.size > TAM_VIEW_INLINE) &
           (((int64_t)view.offset + view.size > room) | (view.offset | view.size) >> 31);
}

static int check_views(const struct tam_untrusted *node, struct tam_span rows, tamis_error *error)
{
    const struct ArrowArray *array = node->array;
    const size_t n_buffers = (size_t)array->n_buffers - tam_field_buffers(node->field);
    const int64_t *sizes = n_buffers ? node->sizes + 2 : node->sizes;
    const void *validity = tam_validity(node->field, array);
    const uint8_t *views = tam_value_at(node->field, array, slot_of(node, 0));

    for (size_t row = rows.start; row < rows.start + rows.length; row++)
        if (view_strays(views + row * sizeof(struct tam_view), sizes, n_buffers) &&
            (!validity || tam_bit(validity, slot_of(node, row))))
            return TAM_FAIL(error, EINVAL, "the view in row %zu points outside its data",
                            node->first_row + row);
    return 0;
}

static int check_codes(const struct tamis_kernels *kernels, const struct tam_untrusted *node,
                       struct tam_span rows, tamis_error *error)
{
    const struct tam_field *field = node->field;
    const void *validity = tam_validity(field, node->array);
    const uint64_t n_values = (uint64_t)node->array->dictionary->length;
    const uint64_t most = tam_last_code(field);
    const struct tam_range unknown = {.hi = {{TAM_MIN(n_values - 1, most)}}, .negate = true};
    uint64_t mask[BLOCK_ROWS / 64];

    for (size_t row = rows.start, end = row + rows.length; row < end; row += BLOCK_ROWS) {
        const size_t n = TAM_MIN(end - row, BLOCK_ROWS), slot = slot_of(node, row);

        if (validity)
            kernels->bitmap.logic[TAM_COPY](mask, validity, slot, n);
        else
            tam_mask_fill(mask, n);
        if (n_values)
            kernels->range.integers[tam_width_of(field->width)](
                mask, tam_value_at(field, node->array, slot), n, &unknown);
        for (size_t i = 0; i < tam_words(n); i++) {
            if (!mask[i])
                continue;
            row += i * 64 + tam_lowest_bit(mask[i]);
            return TAM_FAIL(error, EINVAL,
                            "row %zu has the code %" PRId64 ", in a dictionary of %" PRIu64
                            " values",
                            node->first_row + row,
                            tam_int_at(field, node->array, slot_of(node, row)), n_values);
        }
    }
    return 0;
}

/* The format asks this of null rows too. */
static int check_list_views(const struct tam_untrusted *node, struct tam_span rows,
                            tamis_error *error)
{
    const struct ArrowArray *array = node->array;
    const int64_t limit = array->children[0]->length;

    for (size_t row = rows.start; row < rows.start + rows.length; row++) {
        const int64_t first =
            tam_load_int(array->buffers[1], slot_of(node, row), node->field->width);
        const int64_t size =
            tam_load_int(array->buffers[2], slot_of(node, row), node->field->width);

        if (first < 0 || size < 0 || size > limit - first)
            return TAM_FAIL(error, EINVAL,
                            "row %zu has %" PRId64 " items from %" PRId64 ", out of %" PRId64,
                            node->first_row + row, size, first, limit);
    }
    return 0;
}

static int check_union(const struct tam_untrusted *node, struct tam_span rows, tamis_error *error)
{
    const struct ArrowArray *array = node->array;
    const uint8_t *tags = (const uint8_t *)array->buffers[0] + slot_of(node, 0);

    for (size_t row = rows.start; row < rows.start + rows.length; row++) {
        if (tags[row] > INT8_MAX || node->field->child_of_tag[tags[row]] < 0)
            return TAM_FAIL(error, EINVAL, "row %zu has the unknown type id %d",
                            node->first_row + row, tags[row]);
        if (node->field->layout == TAM_LAYOUT_SPARSE_UNION)
            continue;

        const int64_t offset = tam_load_int(array->buffers[1], slot_of(node, row), sizeof(int32_t));
        const int64_t limit = array->children[node->field->child_of_tag[tags[row]]]->length;

        if (offset < 0 || offset >= limit)
            return TAM_FAIL(error, EINVAL, "row %zu has the offset %" PRId64 ", out of %" PRId64,
                            node->first_row + row, offset, limit);
    }
    return 0;
}

/* Checks every run end, whatever the rows, since finding any row searches them all. */
static int check_run_ends(const struct tam_untrusted *node, tamis_error *error)
{
    const struct ArrowArray *ends = node->array->children[0];
    int64_t last = 0;

    if (ends->null_count > 0 || ends->length > node->array->children[1]->length)
        return TAM_FAIL(error, EINVAL, "a run lacks its end or its value");
    for (size_t run = 0; run < (size_t)ends->length; run++) {
        const int64_t end = tam_int_at(node->field->children, ends, (size_t)ends->offset + run);

        if (end <= last)
            return TAM_FAIL(error, EINVAL, "run %zu goes from row %" PRId64 " to %" PRId64, run,
                            last, end);
        last = end;
    }
    if (last - node->array->offset < node->array->length)
        return TAM_FAIL(error, EINVAL, "the runs cover %" PRId64 " of %" PRId64 " rows", last,
                        node->array->length);
    return 0;
}

static int check_null_count(const struct tamis_kernels *kernels, const struct ArrowArray *array,
                            tamis_error *error)
{
    const int64_t nulls =
        array->length - (int64_t)kernels->bitmap.count(array->buffers[0], (size_t)array->offset,
                                                       (size_t)array->length);

    if (nulls != array->null_count)
        return TAM_FAIL(error, EINVAL, "%" PRId64 " rows are null, but the null count is %" PRId64,
                        nulls, array->null_count);
    return 0;
}

int tam_validate_rows(const struct tamis_kernels *kernels, const struct tam_untrusted *node,
                      struct tam_span rows, tamis_error *error)
{
    const struct ArrowArray *array = node->array;

    if (node->field->layout == TAM_LAYOUT_RUN_END)
        return check_run_ends(node, error);
    if (!rows.length)
        return 0;
    if (rows.length == (size_t)array->length && array->null_count >= 0 &&
        tam_field_has_validity(node->field) && array->buffers[0])
        TAM_TRY(check_null_count(kernels, array, error));
    if (node->field->dictionary)
        return check_codes(kernels, node, rows, error);
    switch (node->field->layout) {
    case TAM_LAYOUT_BYTES:
        return check_offsets(node, rows, node->sizes[2], error);
    case TAM_LAYOUT_LIST:
        return check_offsets(node, rows, array->children[0]->length, error);
    case TAM_LAYOUT_VIEW:
        return check_views(node, rows, error);
    case TAM_LAYOUT_LIST_VIEW:
        return check_list_views(node, rows, error);
    case TAM_LAYOUT_SPARSE_UNION:
    case TAM_LAYOUT_DENSE_UNION:
        return check_union(node, rows, error);
    default:
        return 0;
    }
}

struct tam_span tam_child_rows(const struct tam_field *field, const struct ArrowArray *array,
                               size_t child, struct tam_span rows)
{
    const size_t slot = (size_t)array->offset + rows.start;
    size_t first;

    if (field->layout == TAM_LAYOUT_LIST_VIEW || field->layout == TAM_LAYOUT_DENSE_UNION)
        return (struct tam_span){0,
                                 (size_t)array->children[field->children[child].position]->length};
    if (!rows.length)
        return (struct tam_span){0, 0};
    switch (field->layout) {
    case TAM_LAYOUT_LIST:
        first = tam_offset_at(field, array, slot);
        return (struct tam_span){first, tam_offset_at(field, array, slot + rows.length) - first};
    case TAM_LAYOUT_FIXED_LIST:
        return (struct tam_span){slot * field->width, rows.length * field->width};
    case TAM_LAYOUT_RUN_END:
        first = tam_run_at(field, array, slot);
        return (struct tam_span){first,
                                 tam_run_at(field, array, slot + rows.length - 1) + 1 - first};
    default:
        return (struct tam_span){slot, rows.length};
    }
}
