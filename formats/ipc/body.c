#include "formats/ipc/body.h"

#include "arrow/blank.h"
#include "formats/ipc/flatbuffer.h"
#include "formats/ipc/format.h"

static const uint8_t zeros[IPC_ALIGNMENT];

/* A node that tam_select() made, on its way into a body. */
struct node {
    struct tam_ipc_body *body;
    const struct tam_selector *selector;
    const struct tam_field *field;
    const struct ArrowArray *array;
    size_t n;
};

static int push(const struct node *node, struct tam_stack *stack, const void *item, size_t size)
{
    void *room = tam_stack_push(stack, size);

    if (!room)
        return tam_out_of_memory(node->selector->error);
    memcpy(room, item, size);
    return 0;
}

/* Takes the reference, even on failure. */
static int keep(const struct node *node, struct tam_ref *owner)
{
    const int status = push(node, &node->body->owners, &owner, sizeof owner);

    if (status)
        tam_release(owner);
    return status;
}

static int add_bytes(const struct node *node, const void *bytes, size_t size)
{
    struct tam_ipc_body *body = node->body;
    const struct ipc_buffer buffer = {(int64_t)body->size, (int64_t)size};
    const void *data = size ? bytes : zeros;

    body->size += size + ipc_padding(size);
    TAM_TRY(push(node, &body->data, &data, sizeof data));
    return push(node, &body->buffers, &buffer, sizeof buffer);
}

static int add_values(const struct node *node, size_t index, size_t width)
{
    return add_bytes(node, node->array->buffers[index], node->n * width);
}

static int add_bits(const struct node *node, const void *bits)
{
    return add_bytes(node, bits, bits ? (node->n + 7) / 8 : 0);
}

static int add_codes(const struct node *node)
{
    const struct tam_code_map *map = node->body->maps ? node->body->maps++ : NULL;
    const size_t size = node->n * node->field->width;
    struct tam_buffer *codes;

    if (!map || !map->codes)
        return add_values(node, 1, node->field->width);
    TAM_TRY(tam_buffer_new(node->selector->pool, size, &codes, node->selector->error));
    TAM_TRY(keep(node, &codes->ref));
    TAM_TRY(add_bytes(node, codes->data, size));
    return tam_recode(map, node->field, node->array, (struct tam_span){0, node->n}, codes->data,
                      node->selector->error);
}

static int add_offsets(const struct node *node)
{
    return add_bytes(node, node->array->buffers[1], (node->n + 1) * node->field->width);
}

static int add_views(const struct node *node)
{
    const size_t n_data = tam_data_buffers(node->field, node->array);
    const int64_t *sizes = node->array->buffers[2 + n_data];

    TAM_TRY(add_values(node, 1, sizeof(struct tam_view)));
    for (size_t i = 0; i < n_data; i++)
        TAM_TRY(add_bytes(node, node->array->buffers[2 + i], (size_t)sizes[i]));
    return push(node, &node->body->variadic_counts, &n_data, sizeof(int64_t));
}

static int add_buffers(const struct node *node)
{
    const struct tam_field *field = node->field;

    if (tam_field_has_validity(field))
        TAM_TRY(add_bits(node, tam_validity(field, node->array)));
    switch (field->layout) {
    case TAM_LAYOUT_BITS:
        return add_bits(node, node->array->buffers[1]);
    case TAM_LAYOUT_FIXED:
        return field->dictionary ? add_codes(node) : add_values(node, 1, field->width);
    case TAM_LAYOUT_BYTES:
        TAM_TRY(add_offsets(node));
        return add_bytes(node, node->array->buffers[2], tam_offset_at(field, node->array, node->n));
    case TAM_LAYOUT_VIEW:
        return add_views(node);
    case TAM_LAYOUT_LIST:
        return add_offsets(node);
    case TAM_LAYOUT_LIST_VIEW:
        TAM_TRY(add_values(node, 1, field->width));
        return add_values(node, 2, field->width);
    case TAM_LAYOUT_SPARSE_UNION:
        return add_values(node, 0, 1);
    case TAM_LAYOUT_DENSE_UNION:
        TAM_TRY(add_values(node, 0, 1));
        return add_values(node, 1, sizeof(int32_t));
    default:
        return 0;
    }
}

static int add_node(struct tam_ipc_body *body, const struct tam_selector *selector,
                    const struct tam_field *field, const struct ArrowArray *array)
{
    const struct node node = {body, selector, field, array, (size_t)array->length};
    const struct ipc_node stated = {.length = array->length, .null_count = array->null_count};

    TAM_TRY(push(&node, &body->nodes, &stated, sizeof stated));
    TAM_TRY(add_buffers(&node));
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(add_node(body, selector, &field->children[i], array->children[i]));
    return 0;
}

int tam_ipc_body_add(struct tam_ipc_body *body, const struct tam_selector *selector,
                     const struct tam_field *field, const struct ArrowArray *array,
                     struct tam_span rows)
{
    struct ArrowArray selected;
    struct tam_held *held;

    TAM_TRY(tam_select(selector, field, array, tam_all_rows(rows.start, rows.length), &selected));
    TAM_TRY(tam_array_hold(&selected, &held, selector->error));
    TAM_TRY(keep(&(struct node){.body = body, .selector = selector}, &held->ref));
    TAM_TRY(tam_blank_hidden(selector, field, &held->array));
    return add_node(body, selector, field, &held->array);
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
    struct tam_ref **owners = body->owners.items;

    while (body->owners.count)
        tam_release(owners[--body->owners.count]);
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
    free(body->owners.items);
}
