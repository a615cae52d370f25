#include "formats/ipc/body.h"

#include "column/validate.h"
#include "formats/ipc/flatbuffer.h"
#include "formats/ipc/format.h"

static const uint8_t zeros[IPC_ALIGNMENT];

/* The n slots of an array from `slot`, on their way into a body. */
struct slice {
    struct tam_ipc_body *body;
    const struct tam_selector *selector;
    const struct tam_field *field;
    const struct ArrowArray *array;
    size_t slot, n;
};

static int push(const struct slice *slice, struct tam_stack *stack, const void *item, size_t size)
{
    void *room = tam_stack_push(stack, size);

    if (!room)
        return tam_out_of_memory(slice->selector->error);
    memcpy(room, item, size);
    return 0;
}

/* Takes the reference, even on failure. */
static int keep(const struct slice *slice, struct tam_ref *copy)
{
    const int status = push(slice, &slice->body->copies, &copy, sizeof copy);

    if (status)
        tam_release(copy);
    return status;
}

static int add_buffer(const struct slice *slice, const void *bytes, size_t first, size_t size)
{
    struct tam_ipc_body *body = slice->body;
    const struct ipc_buffer buffer = {(int64_t)body->size, (int64_t)size};
    const void *data = size ? (const uint8_t *)bytes + first : zeros;

    body->size += size + ipc_padding(size);
    TAM_TRY(push(slice, &body->data, &data, sizeof data));
    return push(slice, &body->buffers, &buffer, sizeof buffer);
}

/* Adds a buffer for the caller to fill. */
static int add_copy(const struct slice *slice, size_t size, void **out)
{
    struct tam_buffer *copy;

    TAM_TRY(tam_buffer_new(slice->selector->pool, size, &copy, slice->selector->error));
    *out = copy->data;
    TAM_TRY(keep(slice, &copy->ref));
    return add_buffer(slice, *out, 0, size);
}

static int add_values(const struct slice *slice, size_t index, size_t width)
{
    return add_buffer(slice, slice->array->buffers[index], slice->slot * width, slice->n * width);
}

/* Always a copy: the bits after the last belong to rows that are not to be written. */
static int add_bits(const struct slice *slice, const void *bits)
{
    void *copy;

    TAM_TRY(add_copy(slice, (slice->n + 7) / 8, &copy));
    slice->selector->kernels->logic[TAM_COPY](copy, bits, slice->slot, slice->n);
    return 0;
}

static int add_node(const struct slice *slice)
{
    const void *validity = slice->n ? tam_validity(slice->field, slice->array) : NULL;
    struct ipc_node node = {.length = (int64_t)slice->n};

    if (slice->field->layout == TAM_LAYOUT_NULL)
        node.null_count = node.length;
    if (validity)
        node.null_count =
            node.length - (int64_t)slice->selector->kernels->count(validity, slice->slot, slice->n);
    TAM_TRY(push(slice, &slice->body->nodes, &node, sizeof node));
    if (!tam_field_has_validity(slice->field))
        return 0;
    return node.null_count ? add_bits(slice, validity) : add_buffer(slice, NULL, 0, 0);
}

static int add_codes(const struct slice *slice)
{
    const struct tam_code_map *map = slice->body->maps ? slice->body->maps++ : NULL;
    const struct tam_span slots = {slice->slot, slice->n};
    void *codes;

    if (!map || !map->codes)
        return add_values(slice, 1, slice->field->width);
    TAM_TRY(add_copy(slice, slice->n * slice->field->width, &codes));
    return tam_recode(map, slice->field, slice->array, slots, codes, slice->selector->error);
}

static TAM_INLINE void subtract(void *restrict out, const void *restrict values, size_t n,
                                size_t first, size_t width)
{
    for (size_t i = 0; i < n; i++)
        tam_store_int(out, i, width, (int64_t)(tam_load_uint(values, i, width) - first));
}

static int add_offsets(const struct slice *slice)
{
    const size_t width = slice->field->width, n = slice->n + 1;
    const void *offsets = slice->n ? tam_value_at(slice->field, slice->array, slice->slot) : zeros;
    const size_t first = tam_load_uint(offsets, 0, width);
    void *rebased;

    if (!first)
        return add_buffer(slice, offsets, 0, n * width);
    TAM_TRY(add_copy(slice, n * width, &rebased));
    if (width == sizeof(int32_t))
        subtract(rebased, offsets, n, first, sizeof(int32_t));
    else
        subtract(rebased, offsets, n, first, sizeof(int64_t));
    return 0;
}

static int add_strings(const struct slice *slice)
{
    TAM_TRY(add_offsets(slice));
    if (!slice->n)
        return add_buffer(slice, NULL, 0, 0);

    const size_t first = tam_offset_at(slice->field, slice->array, slice->slot);
    const size_t end = tam_offset_at(slice->field, slice->array, slice->slot + slice->n);

    return add_buffer(slice, slice->array->buffers[2], first, end - first);
}

static size_t data_size(const struct ArrowArray *views, size_t index)
{
    return tam_load_uint(views->buffers[views->n_buffers - 1], index, sizeof(int64_t));
}

static int add_views(const struct slice *slice)
{
    const size_t n_data = tam_data_buffers(slice->field, slice->array);

    TAM_TRY(add_values(slice, 1, sizeof(struct tam_view)));
    for (size_t i = 0; i < n_data; i++)
        TAM_TRY(add_buffer(slice, slice->array->buffers[2 + i], 0, data_size(slice->array, i)));
    return push(slice, &slice->body->variadic_counts, &n_data, sizeof(int64_t));
}

/* Whether a copy of the strings is smaller than the buffers that they lie in. It may not be even
 * for a few rows, since views can share their bytes. */
static bool views_waste_data(const struct slice *slice)
{
    const void *validity = tam_validity(slice->field, slice->array);
    size_t held = 0, used = 0;

    for (size_t i = 0; i < tam_data_buffers(slice->field, slice->array); i++)
        held += data_size(slice->array, i);
    for (size_t slot = slice->slot; used < held && slot < slice->slot + slice->n; slot++) {
        const size_t size = tam_load_uint(tam_value_at(slice->field, slice->array, slot), 0, 4);

        used += size > TAM_VIEW_INLINE && (!validity || tam_bit(validity, slot)) ? size : 0;
    }
    return used < held;
}

/* Puts a copy with no more than the slice needs in place of its array. */
static int trim(struct slice *slice)
{
    const struct tam_rows rows = tam_all_rows(slice->slot - (size_t)slice->array->offset, slice->n);
    struct tam_selector selector = *slice->selector;
    struct ArrowArray array;
    struct tam_held *held;

    if (slice->field->layout == TAM_LAYOUT_VIEW)
        selector.owner = NULL;
    TAM_TRY(tam_select_trimmed(&selector, slice->field, slice->array, rows, &array));
    TAM_TRY(tam_array_hold(&array, &held, selector.error));
    slice->array = &held->array;
    slice->slot = 0;
    return keep(slice, &held->ref);
}

static int add_buffers(const struct slice *slice)
{
    const size_t width = slice->field->width;

    switch (slice->field->layout) {
    case TAM_LAYOUT_BITS:
        return add_bits(slice, slice->array->buffers[1]);
    case TAM_LAYOUT_FIXED:
        return slice->field->dictionary ? add_codes(slice) : add_values(slice, 1, width);
    case TAM_LAYOUT_BYTES:
        return add_strings(slice);
    case TAM_LAYOUT_VIEW:
        return add_views(slice);
    case TAM_LAYOUT_LIST:
        return add_offsets(slice);
    case TAM_LAYOUT_LIST_VIEW:
        TAM_TRY(add_values(slice, 1, width));
        return add_values(slice, 2, width);
    case TAM_LAYOUT_SPARSE_UNION:
        return add_values(slice, 0, 1);
    case TAM_LAYOUT_DENSE_UNION:
        TAM_TRY(add_values(slice, 0, 1));
        return add_values(slice, 1, sizeof(int32_t));
    default:
        return 0;
    }
}

int tam_ipc_body_add(struct tam_ipc_body *body, const struct tam_selector *selector,
                     const struct tam_field *field, const struct ArrowArray *array,
                     struct tam_span rows)
{
    struct slice slice = {body,       selector, field, array, (size_t)array->offset + rows.start,
                          rows.length};

    if (field->layout == TAM_LAYOUT_LIST_VIEW || field->layout == TAM_LAYOUT_DENSE_UNION ||
        field->layout == TAM_LAYOUT_RUN_END ||
        (field->layout == TAM_LAYOUT_VIEW && views_waste_data(&slice))) {
        TAM_TRY(trim(&slice));
        rows.start = 0;
    }
    TAM_TRY(add_node(&slice));
    TAM_TRY(add_buffers(&slice));
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(tam_ipc_body_add(body, selector, &field->children[i], slice.array->children[i],
                                 tam_child_rows(field, slice.array, i, rows)));
    return 0;
}

void tam_ipc_body_describe(const struct tam_ipc_body *body, size_t rows, struct tam_text *out,
                           size_t from)
{
    const struct tam_stack *counts = &body->variadic_counts;
    const int64_t members[] = {
        [BATCH_LENGTH] = (int64_t)rows,
        [BATCH_NODES] = TAM_FB_LATER,
        [BATCH_BUFFERS] = TAM_FB_LATER,
        [BATCH_COMPRESSION] = TAM_FB_ABSENT,
        [BATCH_VARIADIC_COUNTS] = counts->count ? TAM_FB_LATER : TAM_FB_ABSENT,
    };
    const size_t table = tam_fb_add_table(out, from, members, TAM_COUNT(members));

    tam_fb_add_vector(out, tam_fb_member(table, BATCH_NODES), body->nodes.items, body->nodes.count,
                      sizeof(struct ipc_node));
    tam_fb_add_vector(out, tam_fb_member(table, BATCH_BUFFERS), body->buffers.items,
                      body->buffers.count, sizeof(struct ipc_buffer));
    if (counts->count)
        tam_fb_add_vector(out, tam_fb_member(table, BATCH_VARIADIC_COUNTS), counts->items,
                          counts->count, sizeof(int64_t));
}

void tam_ipc_body_write(const struct tam_ipc_body *body, struct tam_output *output)
{
    const struct ipc_buffer *buffers = body->buffers.items;
    const void *const *data = body->data.items;

    for (size_t i = 0; i < body->buffers.count; i++) {
        tam_output_write(output, data[i], (size_t)buffers[i].size);
        tam_output_write(output, zeros, ipc_padding((size_t)buffers[i].size));
    }
}

void tam_ipc_body_clear(struct tam_ipc_body *body)
{
    struct tam_ref **copies = body->copies.items;

    while (body->copies.count)
        tam_release(copies[--body->copies.count]);
    body->nodes.count = body->buffers.count = body->variadic_counts.count = body->data.count = 0;
    body->size = 0;
    body->maps = NULL;
}

void tam_ipc_body_free(struct tam_ipc_body *body)
{
    tam_ipc_body_clear(body);
    free(body->nodes.items);
    free(body->buffers.items);
    free(body->variadic_counts.items);
    free(body->data.items);
    free(body->copies.items);
}
