#include "encoding/concat.h"

#include <stdlib.h>

#include "arrow/validate.h"
#include "encoding/buffer.h"

struct node {
    const struct tam_field *field;
    size_t length;
    /* As in an ArrowArray, but for bitmaps; views have one data buffer. Snapshots share them, as
     * the bytes that they see never change. */
    struct tam_growing buffers[3];
    struct tam_bitmap validity, bits;
    struct node *children;
    struct node *no_values;              /* stands in for a dictionary that no part has */
    const struct ArrowArray *dictionary; /* in the last part */
    struct node *next;                   /* of all nodes, for freeing */
};

struct tam_concat {
    struct tam_arena arena;
    size_t expected;
    struct tam_held *last;
    struct node root, *nodes;
};

static int init_node(struct tam_decoder *decoder, struct tam_concat *concat, struct node *node,
                     const struct tam_field *field)
{
    const size_t n_below = field->dictionary ? 1 : field->n_children;
    struct node *below = tam_arena_alloc(&concat->arena, n_below, sizeof *below);

    node->field = field;
    node->next = concat->nodes;
    concat->nodes = node;
    if (!below)
        return tam_out_of_memory(decoder->error);
    if (field->layout == TAM_LAYOUT_BYTES || field->layout == TAM_LAYOUT_LIST) {
        TAM_TRY(tam_growing_reserve(decoder, &node->buffers[1], field->width));
        tam_store_int(node->buffers[1].data, 0, field->width, 0);
        node->buffers[1].size = field->width;
    }
    if (field->dictionary)
        return init_node(decoder, concat, node->no_values = below, field->dictionary);
    node->children = below;
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(init_node(decoder, concat, &below[i], &field->children[i]));
    return 0;
}

int tam_concat_new(struct tam_decoder *decoder, const struct tam_field *field, size_t expected,
                   struct tam_concat **out)
{
    struct tam_concat *concat = calloc(1, sizeof *concat);

    if (!concat)
        return tam_out_of_memory(decoder->error);
    concat->expected = expected;

    const int status = init_node(decoder, concat, &concat->root, field);

    if (status)
        tam_concat_free(concat);
    else
        *out = concat;
    return status;
}

void tam_concat_free(struct tam_concat *concat)
{
    if (!concat)
        return;
    for (struct node *node = concat->nodes; node; node = node->next) {
        for (size_t i = 0; i < TAM_COUNT(node->buffers); i++)
            tam_growing_free(&node->buffers[i]);
        tam_growing_free(&node->validity.words);
        tam_growing_free(&node->bits.words);
    }
    if (concat->last)
        tam_release(&concat->last->ref);
    tam_arena_free(&concat->arena);
    free(concat);
}

/* The n slots of `array` from `slot`, on their way to the end of `node`. */
struct copy {
    struct tam_decoder *decoder;
    double growth; /* the expected number of rows, over that once this part is copied */
    struct node *node;
    const struct ArrowArray *array;
    size_t slot, n;
};

static int check_fit(const struct copy *copy, size_t value, size_t width)
{
    if (value > TAM_MIN(tam_low_bits(8 * width - 1), (uint64_t)TAM_MAX_ROWS))
        return TAM_FAIL(copy->decoder->error, EOVERFLOW, "too much data for one array of %s",
                        tam_type_name(copy->node->field).text);
    return 0;
}

static int reserve(const struct copy *copy, struct tam_growing *buffer, size_t more)
{
    buffer->expected = (size_t)((double)(buffer->size + more) * copy->growth) + TAM_SLACK;
    return tam_growing_reserve(copy->decoder, buffer, more);
}

static int append_bytes(const struct copy *copy, size_t to, const void *bytes, size_t first,
                        size_t size)
{
    struct tam_growing *buffer = &copy->node->buffers[to];

    TAM_TRY(reserve(copy, buffer, size));
    if (size)
        memcpy(tam_growing_end(buffer), (const uint8_t *)bytes + first, size);
    buffer->size += size;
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
    return tam_growing_end(&copy->node->buffers[buffer]) - size;
}

/* `base` is the number of bytes or items so far. */
static int append_offsets(const struct copy *copy, size_t base)
{
    const struct tam_field *field = copy->node->field;
    const size_t size = tam_offset_at(field, copy->array, copy->slot + copy->n) -
                        tam_offset_at(field, copy->array, copy->slot);

    TAM_TRY(check_fit(copy, base + size, field->width));
    TAM_TRY(reserve(copy, &copy->node->buffers[1], copy->n * field->width));
    tam_growing_add_offsets(&copy->node->buffers[1], field->width,
                            tam_value_at(field, copy->array, copy->slot), field->width, copy->n,
                            base);
    return 0;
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
    int status = bases ? append_fixed(copy, 1, sizeof(struct tam_view))
                       : tam_out_of_memory(copy->decoder->error);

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
    TAM_TRY(append_fixed(copy, 1, width));

    uint8_t *offsets = tail(copy, 1, copy->n * width);

    for (size_t i = 0; i < copy->n; i++)
        tam_store_int(offsets, i, width, (int64_t)(base + tam_load_uint(offsets, i, width)));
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
    TAM_TRY(reserve(copy, &ends->buffers[1], runs.length * width));

    uint8_t *out = tam_growing_end(&ends->buffers[1]);

    for (size_t i = 0; i < runs.length; i++) {
        const size_t end = tam_run_end(copy->node->field, copy->array, runs.start + i) - copy->slot;

        tam_store_int(out, i, width, (int64_t)(base + TAM_MIN(end, copy->n)));
    }
    ends->buffers[1].size += runs.length * width;
    ends->length += runs.length;
    return 0;
}

static int append_buffers(const struct copy *copy)
{
    struct node *node = copy->node;

    TAM_TRY(check_fit(copy, node->length + copy->n, sizeof(int64_t)));
    TAM_TRY(tam_bitmap_add_validity(copy->decoder, &node->validity,
                                    tam_validity(node->field, copy->array), copy->slot, copy->n));
    switch (node->field->layout) {
    case TAM_LAYOUT_BITS:
        return tam_bitmap_add(copy->decoder, &node->bits, copy->array->buffers[1], 1,
                              tam_all_rows(copy->slot, copy->n));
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

static int append_rows(const struct copy *whole, struct node *node, const struct ArrowArray *array,
                       struct tam_span rows)
{
    const struct tam_field *field = node->field;
    const struct copy copy = {
        whole->decoder, whole->growth, node, array, (size_t)array->offset + rows.start,
        rows.length};

    if (rows.length)
        TAM_TRY(append_buffers(&copy));
    for (size_t i = 0; i < field->n_children; i++) {
        if (!array->children[i]->release)
            continue;

        const struct tam_span items = tam_child_rows(field, array, i, rows);

        TAM_TRY(field->layout == TAM_LAYOUT_RUN_END && i == 0
                    ? append_run_ends(&copy, items)
                    : append_rows(whole, &node->children[i], array->children[i], items));
    }
    node->dictionary = array->dictionary;
    node->length += rows.length;
    return 0;
}

int tam_concat_append(struct tam_decoder *decoder, struct tam_concat *concat, struct tam_held *part)
{
    const size_t rows = (size_t)part->array.length;
    const struct copy whole = {.decoder = decoder,
                               .growth = (double)concat->expected /
                                         (double)TAM_MAX(concat->root.length + rows, 1)};

    tam_retain(&part->ref);
    if (concat->last)
        tam_release(&concat->last->ref);
    concat->last = part;
    return append_rows(&whole, &concat->root, &part->array, (struct tam_span){0, rows});
}

static int give_copy(const struct tam_decoder *decoder, const void *bytes, size_t size,
                     struct ArrowArray *out, size_t index)
{
    void *copy = tam_array_alloc(out, index, decoder->pool, size);

    if (!copy)
        return tam_out_of_memory(decoder->error);
    if (size)
        memcpy(copy, bytes, size);
    return 0;
}

/* Bitmaps are copied, since appending changes their last byte. */
static int snapshot_buffers(struct tam_decoder *decoder, struct node *node, struct ArrowArray *out)
{
    const struct tam_field *field = node->field;
    const struct tam_growing *validity = &node->validity.words, *bits = &node->bits.words;

    if (validity->data)
        out->null_count = (int64_t)(node->length - decoder->kernels->bitmap.count(validity->data, 0,
                                                                                  node->length));
    if (validity->data && out->null_count)
        TAM_TRY(give_copy(decoder, validity->data, validity->size, out, 0));
    if (field->layout == TAM_LAYOUT_BITS)
        return give_copy(decoder, bits->data, bits->size, out, 1);
    for (size_t i = tam_field_has_validity(field); i < tam_field_buffers(field); i++)
        TAM_TRY(tam_growing_give(decoder, &node->buffers[i], out, i));
    if (field->layout == TAM_LAYOUT_VIEW)
        TAM_TRY(give_copy(decoder, &node->buffers[2].size, sizeof(int64_t), out, 3));
    return 0;
}

static int snapshot_node(struct tam_decoder *decoder, const struct tam_concat *concat,
                         struct node *node, struct ArrowArray *out)
{
    const struct tam_field *field = node->field;

    TAM_TRY(
        tam_array_new(field, node->length, field->layout == TAM_LAYOUT_VIEW, out, decoder->error));
    TAM_TRY(snapshot_buffers(decoder, node, out));
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(snapshot_node(decoder, concat, &node->children[i], out->children[i]));
    if (!field->dictionary)
        return 0;
    if (!node->dictionary || !node->dictionary->release)
        return snapshot_node(decoder, concat, node->no_values, out->dictionary);
    return tam_array_share(field->dictionary, node->dictionary, 0, (size_t)node->dictionary->length,
                           &concat->last->ref, out->dictionary, decoder->error);
}

int tam_concat_snapshot(struct tam_decoder *decoder, struct tam_concat *concat,
                        struct ArrowArray *out)
{
    out->release = NULL;

    const int status = snapshot_node(decoder, concat, &concat->root, out);

    if (status)
        tam_array_release(out);
    return status;
}
