#include "formats/ipc/column.h"

#include "arrow/validate.h"
#include "base/mask.h"
#include "encoding/budget.h"
#include "formats/ipc/dictionary.h"
#include "formats/ipc/views.h"

/* Stands for every empty buffer, and so also for the one offset of an array without rows. */
static const _Alignas(64) uint8_t zeros[64];

/* One request, on its way down the fields of a column. */
struct reading {
    struct tam_ipc_batch *batch;
    const uint8_t *wanted; /* NULL for all */
    size_t column;         /* the node of the first flag */
    struct tam_budget budget;
    tamis_error *error;
};

/* Some rows of one node. */
struct part {
    size_t node;
    struct tam_span rows;
    /* NULL, or the rows that will be looked at. Below fixed-size lists, each of its `mask_bits`
     * bits stands for several rows. */
    const uint64_t *mask;
    size_t mask_bits;
    bool drops_rows; /* those outside the mask may be left out of the array */
    /* All rows, which each read of the column needs, so they are loaded and validated only once. */
    bool is_whole;
};

static bool is_in_file(const struct reading *r, const struct part *part)
{
    return r->batch->file && !r->batch->codec && !part->is_whole;
}

static size_t buffer_of(const struct reading *r, const struct part *part, size_t index)
{
    return r->batch->nodes[part->node].first_buffer + index;
}

static struct tam_extent in_file(const struct reading *r, size_t buffer, struct tam_extent range)
{
    range.start += r->batch->body_start + r->batch->buffers[buffer].start;
    return range;
}

/* A range of one of the node's buffers. With `skips`, the values of the rows outside the mask may
 * be junk. The caller releases out->owner, also after a failure. */
static int fetch(struct reading *r, const struct part *part, size_t index, struct tam_extent range,
                 bool skips, struct tam_slice *out)
{
    const struct tam_ipc_batch *batch = r->batch;
    const size_t buffer = buffer_of(r, part, index);

    *out = (struct tam_slice){{zeros, 0}, NULL};
    if (!range.size)
        return 0;
    if (!is_in_file(r, part)) {
        const struct tam_slice all = batch->buffers[buffer].loaded;

        tam_retain(all.owner);
        *out = (struct tam_slice){{all.bytes.data + range.start, range.size}, all.owner};
        return 0;
    }
    TAM_TRY(tam_budget_spend(&r->budget, range.size, r->error));
    TAM_TRY(tam_file_read_rows(batch->file, batch->context->pool, in_file(r, buffer, range),
                               skips ? part->mask : NULL, part->mask_bits, out, r->error));
    return tam_ipc_align(batch->context->pool, out, range.start, r->error);
}

/* Makes a slice the index-th buffer of an array, which takes over the reference. */
static void give(struct ArrowArray *array, size_t index, struct tam_slice slice)
{
    array->buffers[index] = slice.bytes.data;
    if (slice.owner)
        tam_array_keep(array, slice.owner);
    tam_release(slice.owner);
}

static int read_range(struct reading *r, const struct part *part, size_t index,
                      struct tam_extent range, bool skips, struct ArrowArray *out)
{
    struct tam_slice slice;
    const int status = fetch(r, part, index, range, skips, &slice);

    give(out, index, slice);
    return status;
}

static struct tam_extent values_of(struct tam_span rows, size_t width)
{
    return (struct tam_extent){rows.start * width, rows.length * width};
}

static int read_bits(struct reading *r, const struct part *part, size_t index,
                     struct ArrowArray *out)
{
    const size_t n = part->rows.length, shift = part->rows.start % 8;
    const struct tam_extent range = {part->rows.start / 8, n ? (shift + n + 7) / 8 : 0};
    struct tam_slice stored;

    if (!shift || !n)
        return read_range(r, part, index, range, false, out);

    void *bits = tam_array_alloc(out, index, r->batch->context->pool, 8 * tam_words(n));

    if (!bits)
        return tam_out_of_memory(r->error);

    const int status = fetch(r, part, index, range, false, &stored);

    if (!status)
        r->batch->context->kernels.bitmap.logic[TAM_COPY](bits, stored.bytes.data, shift, n);
    tam_release(stored.owner);
    return status;
}

/* Validates the rows that an array holds, against the whole node's children and data. */
static int validate(const struct reading *r, const struct part *part,
                    const struct ArrowArray *array)
{
    struct tam_ipc_batch *batch = r->batch;
    struct tam_ipc_array *node = &batch->nodes[part->node];
    const struct tam_untrusted checked = {batch->layout[part->node].field, array,
                                          batch->sizes + node->first_buffer, part->rows.start};

    if (atomic_load_explicit(&node->is_valid, memory_order_relaxed))
        return 0;
    TAM_TRY(tam_validate_rows(&batch->context->kernels, &checked,
                              (struct tam_span){0, (size_t)array->length}, r->error));
    if (part->is_whole)
        atomic_store_explicit(&node->is_valid, true, memory_order_relaxed);
    return 0;
}

static TAM_INLINE void subtract(void *out, const void *offsets, size_t n, size_t first,
                                size_t width)
{
    for (size_t i = 0; i < n; i++)
        tam_store_int(out, i, width, (int64_t)(tam_load_uint(offsets, i, width) - first));
}

static int rebase_offsets(const struct reading *r, const void *offsets, size_t n, size_t width,
                          struct ArrowArray *out)
{
    const size_t first = tam_load_uint(offsets, 0, width);
    void *restrict rebased = tam_array_alloc(out, 1, r->batch->context->pool, n * width);

    if (!rebased)
        return tam_out_of_memory(r->error);
    if (width == sizeof(int32_t))
        subtract(rebased, offsets, n, first, sizeof(int32_t));
    else
        subtract(rebased, offsets, n, first, sizeof(int64_t));
    return 0;
}

/* Reads and validates offsets. *items are the bytes, or the child's rows, that they count from. */
static int read_offsets(struct reading *r, const struct part *part, struct ArrowArray *out,
                        struct tam_span *items)
{
    const size_t width = r->batch->layout[part->node].field->width, n = part->rows.length;
    struct tam_slice stored;
    int status =
        fetch(r, part, 1, (struct tam_extent){part->rows.start * width, n ? (n + 1) * width : 0},
              false, &stored);

    out->buffers[1] = stored.bytes.data;
    if (!status && !(status = validate(r, part, out))) {
        items->start = part->is_whole ? 0 : tam_load_uint(stored.bytes.data, 0, width);
        items->length = tam_load_uint(stored.bytes.data, n, width) - items->start;
        if (!items->start) {
            give(out, 1, stored);
            return 0;
        }
        status = rebase_offsets(r, stored.bytes.data, n + 1, width, out);
    }
    tam_release(stored.owner);
    return status;
}

static int read_strings(struct reading *r, const struct part *part, struct ArrowArray *out)
{
    struct tam_slice data;
    struct tam_span bytes;

    TAM_TRY(read_offsets(r, part, out, &bytes));
    if (!is_in_file(r, part) || !part->mask || part->mask_bits != part->rows.length)
        return read_range(r, part, 2, values_of(bytes, 1), false, out);
    TAM_TRY(tam_budget_spend(&r->budget, bytes.length, r->error));
    TAM_TRY(tam_file_read_strings(r->batch->file, r->batch->context->pool,
                                  in_file(r, buffer_of(r, part, 2), values_of(bytes, 1)),
                                  part->mask, part->mask_bits, out->buffers[1],
                                  r->batch->layout[part->node].field->width, &data, r->error));
    give(out, 2, data);
    return 0;
}

/* An array of the views and the validity of the rows in the mask. */
static int select_views(const struct reading *r, const struct part *part, struct ArrowArray *views,
                        struct ArrowArray *out)
{
    const struct tam_ipc_context *context = r->batch->context;
    const size_t n = part->rows.length, count = context->kernels.bitmap.count(part->mask, 0, n);

    TAM_TRY(tam_array_new(r->batch->layout[part->node].field, count, 0, out, r->error));

    void *selected = tam_array_alloc(out, 1, context->pool, count * sizeof(struct tam_view));

    if (!selected)
        return tam_out_of_memory(r->error);
    context->kernels.compact.values[TAM_W128](selected, views->buffers[1], part->mask, n);
    if (!views->buffers[0])
        return 0;

    uint64_t *validity = tam_array_alloc(out, 0, context->pool, 8 * tam_words(n));

    if (!validity)
        return tam_out_of_memory(r->error);
    context->kernels.compact.bits(validity, views->buffers[0], 0, part->mask, n);
    out->null_count = -1;
    return 0;
}

/* Reads the views, but not their data, into an array that has its validity. Only those in the mask
 * are read and validated. */
static int read_bare_views(struct reading *r, const struct part *part, struct ArrowArray *out)
{
    const size_t n = part->rows.length;
    const bool has_mask = part->mask && part->mask_bits == n;
    const bool skips = has_mask && (part->drops_rows || is_in_file(r, part));

    TAM_TRY(read_range(r, part, 1, values_of(part->rows, sizeof(struct tam_view)), skips, out));
    if (skips && part->drops_rows) {
        struct ArrowArray all = *out;

        out->release = NULL;

        const int status = select_views(r, part, &all, out);

        tam_array_release(&all);
        TAM_TRY(status);
    } else if (skips) {
        struct tam_view *views = (struct tam_view *)out->buffers[1]; /* a copy of the file's */

        for (size_t end = 0, start; (start = tam_mask_find(part->mask, end, n, UINT64_MAX)) < n;) {
            end = tam_next_set(part->mask, start, n);
            memset(views + start, 0, (end - start) * sizeof *views);
        }
    }

    struct ArrowArray with_data = *out;

    with_data.n_buffers = (int64_t)r->batch->nodes[part->node].n_buffers + 1;
    return validate(r, part, &with_data);
}

static int read_views(struct reading *r, const struct part *part, struct ArrowArray *out)
{
    TAM_TRY(read_bare_views(r, part, out));
    return tam_ipc_attach_strings(r->batch, part->node, part->rows.length,
                                  is_in_file(r, part) ? &r->budget : NULL, out, r->error);
}

/* Reads the node's own buffers after the validity, and finds the rows of its children. */
static int read_buffers(struct reading *r, const struct part *part, struct ArrowArray *out,
                        struct part *below)
{
    const struct tam_field *field = r->batch->layout[part->node].field;
    const struct tam_span rows = part->rows;

    switch (field->layout) {
    case TAM_LAYOUT_BITS:
        TAM_TRY(read_bits(r, part, 1, out));
        break;
    case TAM_LAYOUT_FIXED:
        TAM_TRY(read_range(r, part, 1, values_of(rows, field->width), !field->dictionary, out));
        break;
    case TAM_LAYOUT_BYTES:
        return read_strings(r, part, out);
    case TAM_LAYOUT_VIEW:
        return read_views(r, part, out);
    case TAM_LAYOUT_LIST:
        below->mask = NULL;
        return read_offsets(r, part, out, &below->rows);
    case TAM_LAYOUT_FIXED_LIST:
        below->rows = (struct tam_span){rows.start * field->width, rows.length * field->width};
        break;
    case TAM_LAYOUT_LIST_VIEW:
        TAM_TRY(read_range(r, part, 1, values_of(rows, field->width), false, out));
        TAM_TRY(read_range(r, part, 2, values_of(rows, field->width), false, out));
        below->is_whole = true;
        break;
    case TAM_LAYOUT_DENSE_UNION:
        TAM_TRY(read_range(r, part, 1, values_of(rows, sizeof(int32_t)), false, out));
        below->is_whole = true;
        /* fall through */
    case TAM_LAYOUT_SPARSE_UNION:
        TAM_TRY(read_range(r, part, 0, values_of(rows, 1), false, out));
        break;
    default:
        break;
    }
    return validate(r, part, out);
}

static int read_node(struct reading *r, struct part part, struct ArrowArray *out);

/* The children that are not wanted get only a length. */
static int read_children(struct reading *r, size_t parent, struct part below,
                         struct ArrowArray *out)
{
    const struct tam_ipc_node *layout = r->batch->layout;
    const struct tam_field *field = layout[parent].field;

    below.node = parent + 1;
    below.drops_rows = false;
    for (size_t i = 0; i < field->n_children; i++, below.node = layout[below.node].end) {
        const bool is_run_ends = field->layout == TAM_LAYOUT_RUN_END && i == 0;

        if (below.is_whole) {
            below.rows = (struct tam_span){0, (size_t)r->batch->nodes[below.node].stated.length};
            below.mask = NULL;
        }
        out->children[i]->length = (int64_t)below.rows.length;
        if (!r->wanted || r->wanted[below.node - r->column] || is_run_ends)
            TAM_TRY(read_node(r, below, out->children[i]));
    }
    return 0;
}

/* Makes an array without buffers of the whole node, and checks that the stored ones are long enough
 * for it. If the node has a validity bitmap, `zeros` stands in for it. */
static int begin_node(const struct reading *r, size_t index, struct ArrowArray *out)
{
    const struct tam_ipc_batch *batch = r->batch;
    const struct tam_field *field = batch->layout[index].field;
    const struct tam_ipc_array *node = &batch->nodes[index];
    const struct tam_untrusted checked = {field, out, batch->sizes + node->first_buffer, 0};

    TAM_TRY(tam_array_new(field, (size_t)node->stated.length, 0, out, r->error));
    if (tam_field_has_validity(field) && node->stated.length &&
        (node->stated.null_count == IPC_NOT_COUNTED ? *checked.sizes : node->stated.null_count)) {
        out->buffers[0] = zeros;
        out->null_count = node->stated.null_count;
    }
    for (size_t i = 0, child = index + 1; i < field->n_children;
         i++, child = batch->layout[child].end)
        out->children[i]->length = batch->nodes[child].stated.length;
    if (field->dictionary)
        TAM_TRY(tam_ipc_dictionary_read(node->dictionary, node->dictionary_length, out->dictionary,
                                        r->error));
    return tam_validate_sizes(&checked, r->error);
}

/* Counts the nulls unless they are known, and drops a bitmap that has none. */
static void settle_validity(const struct tamis_kernels *kernels, struct ArrowArray *array)
{
    if (array->null_count < 0)
        array->null_count = array->length - (int64_t)kernels->bitmap.count(array->buffers[0], 0,
                                                                           (size_t)array->length);
    if (!array->null_count)
        array->buffers[0] = NULL;
}

/* The format rules out nulls among a map's entries and keys, which may not have been wanted. */
static int check_map(const struct ArrowArray *entries, tamis_error *error)
{
    if (entries->release && (entries->null_count || entries->children[0]->null_count))
        return TAM_FAIL(error, EINVAL, "a map has a null key");
    return 0;
}

/* Runs cannot be cut without their ends, so this is the one kind of array with an offset. */
static int read_runs(struct reading *r, struct part part, struct ArrowArray *out)
{
    const struct part all = {.node = part.node, .is_whole = true};

    TAM_TRY(read_children(r, part.node, all, out));
    TAM_TRY(validate(r, &all, out));
    out->offset = part.rows.length ? (int64_t)part.rows.start : 0;
    out->length = (int64_t)part.rows.length;
    return 0;
}

static int read_node(struct reading *r, struct part part, struct ArrowArray *out)
{
    const struct tam_field *field = r->batch->layout[part.node].field;
    const int64_t rows = (int64_t)part.rows.length;
    struct part below = part;

    if (!is_in_file(r, &part))
        TAM_TRY(tam_ipc_batch_load(r->batch, part.node, 0, r->error));
    TAM_TRY(begin_node(r, part.node, out));
    if (field->layout == TAM_LAYOUT_RUN_END)
        return read_runs(r, part, out);
    /* The stated count of nulls holds, and is validated, only for all the rows. */
    if (out->null_count && out->length != rows)
        out->null_count = field->layout == TAM_LAYOUT_NULL ? rows : -1;
    out->length = rows;

    const bool has_bitmap = tam_validity(field, out);

    if (has_bitmap)
        TAM_TRY(read_bits(r, &part, 0, out));
    TAM_TRY(read_buffers(r, &part, out, &below));
    if (has_bitmap)
        settle_validity(&r->batch->context->kernels, out);
    TAM_TRY(read_children(r, part.node, below, out));
    return field->type == TAM_TYPE_MAP ? check_map(out->children[0], r->error) : 0;
}

static int read_column(struct reading *r, struct part part, struct ArrowArray *out)
{
    out->release = NULL;

    const int status = read_node(r, part, out);

    if (status)
        tam_array_release(out);
    return status;
}

int tam_ipc_read(struct tam_ipc_batch *batch, size_t node, const tamis_read_request *request,
                 struct ArrowArray *out, tamis_error *error)
{
    struct reading r = {batch, request->wanted, node, tam_budget_of(request), error};
    struct part part = {.node = node,
                        .rows = {(size_t)request->start, (size_t)request->rows},
                        .mask = request->selection ? request->selection : request->needed,
                        .mask_bits = (size_t)request->rows,
                        .drops_rows = request->selection};
    const int status = read_column(&r, part, out);

    if (status != EINVAL || !part.drops_rows)
        return status;
    /* With every row in its place, the message names the right one. */
    part.drops_rows = false;
    r.budget = TAM_NO_BUDGET;
    return read_column(&r, part, out);
}

int tam_ipc_read_whole(struct tam_ipc_batch *batch, struct ArrowArray *out, tamis_error *error)
{
    struct reading r = {.batch = batch, .budget = TAM_NO_BUDGET, .error = error};

    return read_column(&r, (struct part){.rows = {0, batch->rows}, .is_whole = true}, out);
}
