#include "arrow/blank.h"

#include "arrow/view.h"
#include "base/mask.h"

/* A node whose hidden slots are being cleared. */
struct node {
    const struct tam_selector *s;
    const struct tam_field *field;
    struct ArrowArray *array;
    size_t n;
    const uint64_t *visible; /* a mask of the slots that are not hidden; NULL if none is */
};

static int blank(const struct tam_selector *s, const struct tam_field *field,
                 struct ArrowArray *array, const uint64_t *visible);

static size_t next_hidden(const struct node *node, size_t slot)
{
    return tam_mask_find(node->visible, slot, node->n, UINT64_MAX);
}

static bool is_visible(const struct node *node, size_t slot)
{
    return !node->visible || tam_bit(node->visible, slot);
}

/* Replaces a bitmap by a copy in which the bits of hidden slots are clear. */
static int blank_bits(const struct node *node, size_t index)
{
    const void *from = node->array->buffers[index];
    uint64_t *to = tam_array_alloc(node->array, index, node->s->pool, tam_words(node->n) * 8);

    if (!to)
        return tam_out_of_memory(node->s->error);
    memcpy(to, node->visible, tam_words(node->n) * 8);
    node->s->kernels->bitmap.logic[TAM_AND](to, from, 0, node->n);
    return 0;
}

static TAM_INLINE void zero_hidden(const struct node *node, uint8_t *values, size_t width)
{
    for (size_t i = 0; i < node->n; i += 64)
        for (uint64_t hidden = ~node->visible[i / 64] & tam_low_bits(node->n - i); hidden;
             hidden &= hidden - 1)
            memset(values + (i + tam_lowest_bit(hidden)) * width, 0, width);
}

static int blank_values(const struct node *node)
{
    const size_t width = node->field->width;
    const void *from = node->array->buffers[1];
    uint8_t *to = tam_array_alloc(node->array, 1, node->s->pool, node->n * width);

    if (!to)
        return tam_out_of_memory(node->s->error);
    memcpy(to, from, node->n * width);
    if (width == 4)
        zero_hidden(node, to, 4);
    else if (width == 8)
        zero_hidden(node, to, 8);
    else
        zero_hidden(node, to, width);
    return 0;
}

/* Makes the node anew from some rows of `old`, but with the length and the nulls that it had.
 * Hidden rows count as null meanwhile, since selection empties the views of null rows. */
static int select_again(const struct node *node, struct tam_held *old, struct tam_rows rows)
{
    const struct tam_selector selector = {node->s->kernels, node->s->pool, &old->ref,
                                          .error = node->s->error};
    const void *validity = old->array.buffers[0];
    const int64_t null_count = old->array.null_count;

    old->array.buffers[0] = node->visible;
    old->array.null_count = -1;
    TAM_TRY(tam_select(&selector, node->field, &old->array, rows, node->array));
    tam_array_keep(node->array, &old->ref);
    node->array->length = (int64_t)node->n;
    node->array->null_count = null_count;
    node->array->buffers[0] = validity;
    return 0;
}

/* Selects the visible strings or lists, and puts an empty one back for each of the others. */
static int empty_ranges(const struct node *node, struct tam_held *old)
{
    const struct tam_rows visible = {0, node->n, node->visible,
                                     node->s->kernels->bitmap.count(node->visible, 0, node->n)};
    const size_t width = node->field->width;

    TAM_TRY(select_again(node, old, visible));

    const void *from = node->array->buffers[1];
    void *to = tam_array_alloc(node->array, 1, node->s->pool, (node->n + 1) * width);

    if (!to)
        return tam_out_of_memory(node->s->error);
    tam_store_int(to, 0, width, 0);
    for (size_t slot = 0, kept = 0; slot < node->n; slot++) {
        kept += tam_bit(node->visible, slot);
        tam_store_int(to, slot + 1, width, tam_load_int(from, kept, width));
    }
    return 0;
}

/* Whether a hidden string or list is not empty. */
static bool hides_content(const struct node *node)
{
    for (size_t slot = next_hidden(node, 0); slot < node->n; slot = next_hidden(node, slot + 1))
        if (node->field->n_children ? tam_items_at(node->field, node->array, slot).length
                                    : tam_bytes_at(node->field, node->array, slot).size)
            return true;
    return false;
}

static int drop_hidden_content(const struct node *node)
{
    const enum tam_layout layout = node->field->layout;
    struct tam_held *old;

    if (!hides_content(node))
        return 0;
    TAM_TRY(tam_array_hold(node->array, &old, node->s->error));

    const int status = layout == TAM_LAYOUT_VIEW || layout == TAM_LAYOUT_LIST_VIEW
                           ? select_again(node, old, tam_all_rows(0, node->n))
                           : empty_ranges(node, old);

    tam_release(&old->ref);
    return status;
}

static int blank_buffers(const struct node *node)
{
    switch (node->field->layout) {
    case TAM_LAYOUT_BITS:
        return blank_bits(node, 1);
    case TAM_LAYOUT_FIXED:
        return blank_values(node);
    case TAM_LAYOUT_BYTES:
    case TAM_LAYOUT_VIEW:
    case TAM_LAYOUT_LIST:
    case TAM_LAYOUT_LIST_VIEW:
        return drop_hidden_content(node);
    default:
        return 0;
    }
}

/* Marks the rows of a child that some visible slot of a fixed-size list, runs or a union shows. */
static void mark_shown(const struct node *node, size_t child, uint64_t *mask)
{
    const struct tam_field *field = node->field;

    if (field->layout == TAM_LAYOUT_FIXED_LIST) {
        for (size_t start, end = 0; tam_next_run(node->visible, node->n, &start, &end);)
            tam_mask_assign(mask, start * field->width, end * field->width, true);
    } else if (field->layout == TAM_LAYOUT_RUN_END) {
        for (size_t run = 0, start = 0, end; start < node->n; run++, start = end) {
            end = tam_run_end(field, node->array, run);
            if (tam_next_set(node->visible, start, end) < end)
                tam_set_bit(mask, run);
        }
    } else {
        for (size_t slot = 0; slot < node->n; slot++)
            if (is_visible(node, slot) && tam_union_child(field, node->array, slot) == child)
                tam_set_bit(mask, tam_union_row(field, node->array, slot));
    }
}

/* Whether the node may hide rows of a child. The hidden items of a list are gone by then. */
static bool may_hide(const struct node *node, size_t child)
{
    switch (node->field->layout) {
    case TAM_LAYOUT_SPARSE_UNION:
        return true;
    case TAM_LAYOUT_FIXED_LIST:
    case TAM_LAYOUT_DENSE_UNION:
        return node->visible;
    case TAM_LAYOUT_RUN_END:
        return node->visible && child == 1;
    default:
        return false;
    }
}

static int blank_child(const struct node *node, size_t index)
{
    const struct tam_field *field = &node->field->children[index];
    struct ArrowArray *child = node->array->children[index];
    const size_t size = tam_words((size_t)child->length) * 8;
    struct tam_buffer *shown;

    if (field->layout == TAM_LAYOUT_NULL)
        return 0;
    if (node->field->layout == TAM_LAYOUT_STRUCT)
        return blank(node->s, field, child, node->visible);
    if (!may_hide(node, index))
        return blank(node->s, field, child, NULL);
    TAM_TRY(tam_buffer_new(node->s->pool, size, &shown, node->s->error));
    mark_shown(node, index, memset(shown->data, 0, size));

    const int status = blank(node->s, field, child, shown->data);

    tam_release(&shown->ref);
    return status;
}

/* Takes a node's own nulls out of node->visible. The bitmap becomes that mask, since its bits under
 * a null parent are junk too. A node without nulls gets none, as its field may allow none. */
static int hide_nulls(struct node *node)
{
    struct ArrowArray *array = node->array;
    const void *validity = array->buffers[0];
    uint64_t *mask = tam_array_alloc(array, 0, node->s->pool, tam_words(node->n) * 8);

    if (!mask)
        return tam_out_of_memory(node->s->error);
    node->s->kernels->bitmap.logic[TAM_COPY](mask, validity, 0, node->n);
    if (node->visible)
        node->s->kernels->bitmap.logic[TAM_AND](mask, node->visible, 0, node->n);
    array->null_count = (int64_t)(node->n - node->s->kernels->bitmap.count(mask, 0, node->n));
    node->visible = mask;
    return 0;
}

/* `visible` has the rows that no parent hides, or is NULL for all. */
static int blank(const struct tam_selector *s, const struct tam_field *field,
                 struct ArrowArray *array, const uint64_t *visible)
{
    struct node node = {s, field, array, (size_t)array->length, visible};

    if (!node.n)
        return 0;
    if (tam_validity(field, array))
        TAM_TRY(hide_nulls(&node));
    if (node.visible)
        TAM_TRY(blank_buffers(&node));
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(blank_child(&node, i));
    return 0;
}

int tam_blank_hidden(const struct tam_selector *selector, const struct tam_field *field,
                     struct ArrowArray *array)
{
    return blank(selector, field, array, NULL);
}
