#include "arrow/concat.h"

#include <stdlib.h>

#include "arrow/validate.h"

/* Snapshots share the buffer. What they see of it never changes, but for a bitmap's last byte. */
struct growing {
    struct tam_buffer *buffer;
    size_t size, capacity;
};

struct node {
    const struct tam_field *field;
    size_t length, null_count;
    struct growing buffers[3]; /* as in an ArrowArray; views have one data buffer */
    struct node *children;
    struct node *no_values;              /* stands in for a dictionary that no part has */
    const struct ArrowArray *dictionary; /* in the last part */
    struct node *next;                   /* of all nodes, for freeing */
};

struct tam_concat {
    struct tam_arena arena;
    struct tam_pool *pool;
    struct tam_held *last;
    struct node root, *nodes;
};

/* Adds zeroed bytes at the end, and returns them; NULL when out of memory. */
static uint8_t *extend(struct tam_pool *pool, struct growing *bytes, size_t size)
{
    if (!bytes->buffer || size > bytes->capacity - bytes->size) {
        const size_t capacity = 2 * bytes->size + size;
        struct tam_buffer *larger;

        if (tam_buffer_new(pool, capacity, &larger, NULL))
            return NULL;
        if (bytes->buffer) {
            memcpy(larger->data, bytes->buffer->data, bytes->size);
            tam_release(&bytes->buffer->ref);
        }
        bytes->buffer = larger;
        bytes->capacity = capacity;
    }
    bytes->size += size;
    return memset((uint8_t *)bytes->buffer->data + bytes->size - size, 0, size);
}

static bool init_node(struct tam_concat *concat, struct node *node, const struct tam_field *field)
{
    const bool has_offsets = field->layout == TAM_LAYOUT_BYTES || field->layout == TAM_LAYOUT_LIST;

    node->field = field;
    node->next = concat->nodes;
    concat->nodes = node;
    for (size_t i = 0; i < tam_field_buffers(field); i++)
        if (!extend(concat->pool, &node->buffers[i], i == 1 && has_offsets ? field->width : 0))
            return false;
    if (field->dictionary) {
        node->no_values = tam_arena_alloc(&concat->arena, 1, sizeof *node);
        return node->no_values && init_node(concat, node->no_values, field->dictionary);
    }
    if (!(node->children = tam_arena_alloc(&concat->arena, field->n_children, sizeof *node)))
        return false;
    for (size_t i = 0; i < field->n_children; i++)
        if (!init_node(concat, &node->children[i], &field->children[i]))
            return false;
    return true;
}

int tam_concat_new(const struct tam_field *field, struct tam_pool *pool, struct tam_concat **out,
                   tamis_error *error)
{
    struct tam_concat *concat = calloc(1, sizeof *concat);

    if (!concat)
        return tam_out_of_memory(error);
    concat->pool = pool;
    if (!init_node(concat, &concat->root, field)) {
        tam_concat_free(concat);
        return tam_out_of_memory(error);
    }
    *out = concat;
    return 0;
}

void tam_concat_free(struct tam_concat *concat)
{
    if (!concat)
        return;
    for (struct node *node = concat->nodes; node; node = node->next)
        for (size_t i = 0; i < TAM_COUNT(node->buffers); i++)
            if (node->buffers[i].buffer)
                tam_release(&node->buffers[i].buffer->ref);
    if (concat->last)
        tam_release(&concat->last->ref);
    tam_arena_free(&concat->arena);
    free(concat);
}

/* The n slots of `array` from `slot`, on their way to the end of `node`. */
struct copy {
    struct tam_pool *pool;
    struct node *node;
    const struct ArrowArray *array;
    size_t slot, n;
    tamis_error *error;
};

static int check_fit(const struct copy *copy, size_t value, size_t width)
{
    if (value > TAM_MIN(tam_low_bits(8 * width - 1), (uint64_t)TAM_MAX_ROWS))
        return TAM_FAIL(copy->error, EOVERFLOW, "too much data for one array of %s",
                        tam_type_name(copy->node->field).text);
    return 0;
}

static int append_bytes(const struct copy *copy, size_t to, const void *bytes, size_t first,
                        size_t size)
{
    uint8_t *out = extend(copy->pool, &copy->node->buffers[to], size);

    if (!out)
        return tam_out_of_memory(copy->error);
    if (size)
        memcpy(out, (const uint8_t *)bytes + first, size);
    return 0;
}

static int append_fixed(const struct copy *copy, size_t buffer, size_t width)
{
    return append_bytes(copy, buffer, copy->array->buffers[buffer], copy->slot * width,
                        copy->n * width);
}

/* The last `size` bytes of a buffer. */
static uint8_t *tail(const struct copy *copy, size_t buffer, size_t size)
{
    const struct growing *bytes = &copy->node->buffers[buffer];

    return (uint8_t *)bytes->buffer->data + bytes->size - size;
}

/* Sets the bits [at, at + n) from `bits`, or all of them without. */
static int append_bits(const struct copy *copy, size_t buffer, size_t at, const void *bits,
                       size_t n)
{
    struct growing *bitmap = &copy->node->buffers[buffer];

    if (!extend(copy->pool, bitmap, tam_words(at + n) * 8 - bitmap->size))
        return tam_out_of_memory(copy->error);
    for (size_t i = 0; i < n; i++)
        if (!bits || tam_bit(bits, copy->slot + i))
            tam_set_bit(bitmap->buffer->data, at + i);
    return 0;
}

/* The bitmap is begun at the first null. */
static int append_validity(const struct copy *copy)
{
    struct node *node = copy->node;
    const void *validity = tam_validity(node->field, copy->array);
    size_t nulls = 0;

    for (size_t i = 0; validity && i < copy->n; i++)
        nulls += !tam_bit(validity, copy->slot + i);
    if (nulls && !node->null_count)
        TAM_TRY(append_bits(copy, 0, 0, NULL, node->length));
    node->null_count += nulls;
    return node->null_count ? append_bits(copy, 0, node->length, validity, copy->n) : 0;
}

/* Appends n integers from `first` of `values`, each plus `shift`. */
static int append_shifted(const struct copy *copy, const void *values, size_t first, size_t shift)
{
    const size_t width = copy->node->field->width;
    uint8_t *out = extend(copy->pool, &copy->node->buffers[1], copy->n * width);

    if (!out)
        return tam_out_of_memory(copy->error);
    for (size_t i = 0; i < copy->n; i++)
        tam_store_int(out, i, width, (int64_t)(tam_load_uint(values, first + i, width) + shift));
    return 0;
}

/* `base` is the number of bytes or items so far. */
static int append_offsets(const struct copy *copy, size_t base)
{
    const struct tam_field *field = copy->node->field;
    const size_t shift = base - tam_offset_at(field, copy->array, copy->slot);

    TAM_TRY(check_fit(copy, tam_offset_at(field, copy->array, copy->slot + copy->n) + shift,
                      field->width));
    return append_shifted(copy, copy->array->buffers[1], copy->slot + 1, shift);
}

static int append_strings(const struct copy *copy)
{
    const size_t first = tam_offset_at(copy->node->field, copy->array, copy->slot);
    const size_t end = tam_offset_at(copy->node->field, copy->array, copy->slot + copy->n);

    TAM_TRY(append_offsets(copy, copy->node->buffers[2].size));
    return append_bytes(copy, 2, copy->array->buffers[2], first, end - first);
}

/* Whole data buffers are copied, since views may share their bytes many times over. */
static int append_views(const struct copy *copy)
{
    const struct ArrowArray *array = copy->array;
    const size_t n_data = (size_t)array->n_buffers - 3;
    const void *validity = tam_validity(copy->node->field, array);
    size_t *bases = calloc(n_data + 1, sizeof *bases);
    int status =
        bases ? append_fixed(copy, 1, sizeof(struct tam_view)) : tam_out_of_memory(copy->error);

    for (size_t i = 0; !status && i < n_data; i++) {
        const size_t size = tam_load_uint(array->buffers[2 + n_data], i, sizeof(int64_t));

        bases[i] = copy->node->buffers[2].size;
        if (!(status = check_fit(copy, bases[i] + size, sizeof(int32_t))))
            status = append_bytes(copy, 2, array->buffers[2 + i], 0, size);
    }
    for (size_t i = 0; !status && i < copy->n; i++) {
        struct tam_view *view = (void *)tail(copy, 1, (copy->n - i) * sizeof *view);

        if (validity && !tam_bit(validity, copy->slot + i)) {
            *view = (struct tam_view){0};
        } else if (view->size > TAM_VIEW_INLINE) {
            view->offset += (uint32_t)bases[view->buffer];
            view->buffer = 0;
        }
    }
    free(bases);
    return status;
}

static int append_list_views(const struct copy *copy)
{
    const size_t base = copy->node->children[0].length, width = copy->node->field->width;

    TAM_TRY(check_fit(copy, base + (size_t)copy->array->children[0]->length, width));
    TAM_TRY(append_shifted(copy, copy->array->buffers[1], copy->slot, base));
    return append_fixed(copy, 2, width);
}

static int append_dense_union(const struct copy *copy)
{
    const size_t width = sizeof(int32_t);

    TAM_TRY(append_fixed(copy, 0, 1));
    TAM_TRY(append_fixed(copy, 1, width));

    const uint8_t *tags = tail(copy, 0, copy->n);
    uint8_t *offsets = tail(copy, 1, copy->n * width);

    for (size_t i = 0; i < copy->n; i++) {
        const struct node *child = &copy->node->children[copy->node->field->child_of_tag[tags[i]]];
        const size_t offset = child->length + tam_load_uint(offsets, i, width);

        TAM_TRY(check_fit(copy, offset, width));
        tam_store_int(offsets, i, width, (int64_t)offset);
    }
    return 0;
}

static int append_run_ends(const struct copy *copy, struct tam_span runs)
{
    struct node *ends = &copy->node->children[0];
    const size_t width = ends->field->width, base = copy->node->length;

    TAM_TRY(check_fit(copy, base + copy->n, width));

    uint8_t *out = extend(copy->pool, &ends->buffers[1], runs.length * width);

    if (!out)
        return tam_out_of_memory(copy->error);
    for (size_t i = 0; i < runs.length; i++) {
        const size_t end = tam_run_end(copy->node->field, copy->array, runs.start + i) - copy->slot;

        tam_store_int(out, i, width, (int64_t)(base + TAM_MIN(end, copy->n)));
    }
    ends->length += runs.length;
    return 0;
}

static int append_buffers(const struct copy *copy)
{
    const struct node *node = copy->node;

    TAM_TRY(check_fit(copy, node->length + copy->n, sizeof(int64_t)));
    TAM_TRY(append_validity(copy));
    switch (node->field->layout) {
    case TAM_LAYOUT_BITS:
        return append_bits(copy, 1, node->length, copy->array->buffers[1], copy->n);
    case TAM_LAYOUT_FIXED:
        return append_fixed(copy, 1, node->field->width);
    case TAM_LAYOUT_BYTES:
        return append_strings(copy);
    case TAM_LAYOUT_VIEW:
        return append_views(copy);
    case TAM_LAYOUT_LIST:
        return append_offsets(copy, node->children[0].length);
    case TAM_LAYOUT_LIST_VIEW:
        return append_list_views(copy);
    case TAM_LAYOUT_SPARSE_UNION:
        return append_fixed(copy, 0, 1);
    case TAM_LAYOUT_DENSE_UNION:
        return append_dense_union(copy);
    default:
        return 0;
    }
}

static int append_rows(struct tam_pool *pool, struct node *node, const struct ArrowArray *array,
                       struct tam_span rows, tamis_error *error)
{
    const struct tam_field *field = node->field;
    const struct copy copy = {pool,        node, array, (size_t)array->offset + rows.start,
                              rows.length, error};

    if (rows.length)
        TAM_TRY(append_buffers(&copy));
    for (size_t i = 0; i < field->n_children; i++) {
        const struct tam_span items = tam_child_rows(field, array, i, rows);

        TAM_TRY(field->layout == TAM_LAYOUT_RUN_END && i == 0
                    ? append_run_ends(&copy, items)
                    : append_rows(pool, &node->children[i], array->children[i], items, error));
    }
    node->dictionary = array->dictionary;
    node->length += rows.length;
    return 0;
}

int tam_concat_append(struct tam_concat *concat, struct tam_held *part, tamis_error *error)
{
    tam_retain(&part->ref);
    if (concat->last)
        tam_release(&concat->last->ref);
    concat->last = part;
    return append_rows(concat->pool, &concat->root, &part->array,
                       (struct tam_span){0, (size_t)part->array.length}, error);
}

static bool copy_buffer(struct tam_pool *pool, struct ArrowArray *out, size_t index,
                        const void *bytes, size_t size)
{
    void *copy = tam_array_alloc(out, index, pool, size);

    return copy && memcpy(copy, bytes, size);
}

static bool snapshot_buffers(struct tam_pool *pool, const struct node *node, struct ArrowArray *out)
{
    const struct tam_field *field = node->field;

    for (size_t i = 0; i < tam_field_buffers(field); i++) {
        const struct growing *bytes = &node->buffers[i];
        const bool is_validity = i == 0 && tam_field_has_validity(field);

        if (is_validity && !node->null_count)
            continue;
        if (is_validity || field->layout == TAM_LAYOUT_BITS) {
            if (!copy_buffer(pool, out, i, bytes->buffer->data, bytes->size))
                return false;
        } else {
            out->buffers[i] = bytes->buffer->data;
            tam_array_keep(out, &bytes->buffer->ref);
        }
    }
    return field->layout != TAM_LAYOUT_VIEW ||
           copy_buffer(pool, out, 3, &node->buffers[2].size, sizeof(int64_t));
}

static int snapshot_node(const struct tam_concat *concat, const struct node *node,
                         struct ArrowArray *out, tamis_error *error)
{
    const struct tam_field *field = node->field;

    TAM_TRY(tam_array_new(field, node->length, field->layout == TAM_LAYOUT_VIEW, out, error));
    out->null_count = (int64_t)(field->layout == TAM_LAYOUT_NULL ? node->length : node->null_count);
    if (!snapshot_buffers(concat->pool, node, out))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(snapshot_node(concat, &node->children[i], out->children[i], error));
    if (!field->dictionary)
        return 0;
    if (!node->dictionary || !node->dictionary->release)
        return snapshot_node(concat, node->no_values, out->dictionary, error);
    return tam_array_share(field->dictionary, node->dictionary, 0, (size_t)node->dictionary->length,
                           &concat->last->ref, out->dictionary, error);
}

int tam_concat_snapshot(const struct tam_concat *concat, struct ArrowArray *out, tamis_error *error)
{
    out->release = NULL;

    const int status = snapshot_node(concat, &concat->root, out, error);

    if (status)
        tam_array_release(out);
    return status;
}
