#include "encoding/relayout.h"

#include "arrow/view.h"
#include "base/mask.h"
#include "encoding/buffer.h"
#include "encoding/spread.h"

/* Makes a new buffer the index-th of an array. The old one lasts as long as the array. */
static int renew(struct tam_decoder *decoder, struct ArrowArray *array, size_t index, size_t size,
                 void **out)
{
    struct tam_growing buffer = {0};

    TAM_TRY(tam_growing_reserve(decoder, &buffer, size));
    tam_array_keep(array, buffer.owner);
    tam_release(buffer.owner);
    array->buffers[index] = *out = buffer.data;
    return 0;
}

/* Moves an array's slots to the set bits of a mask of n, and makes the others blank. */
static int spread(struct tam_decoder *decoder, const struct tam_field *field,
                  struct ArrowArray *array, const uint64_t *mask, size_t n)
{
    void *out;

    if (!array->release)
        return 0;

    const size_t blanks = n - (size_t)array->length;
    const void *validity = tam_validity(field, array);
    const void *old = array->n_buffers > 1 ? array->buffers[1] : NULL;

    array->length = (int64_t)n;
    /* A blank code may have no value to stand for. */
    if (validity || field->flags & ARROW_FLAG_NULLABLE || field->dictionary ||
        field->type == TAM_TYPE_NULL)
        array->null_count += (int64_t)blanks;
    if (array->null_count && tam_field_has_validity(field)) {
        TAM_TRY(renew(decoder, array, 0, 8 * tam_words(n), &out));
        if (validity)
            tam_spread_bits(out, validity, mask, n);
        else
            tam_mask_copy(out, mask, n);
    }
    if (field->layout == TAM_LAYOUT_BITS) {
        TAM_TRY(renew(decoder, array, 1, 8 * tam_words(n), &out));
        tam_spread_bits(out, old, mask, n);
    } else if (field->layout == TAM_LAYOUT_FIXED) {
        TAM_TRY(renew(decoder, array, 1, n * field->width, &out));
        tam_spread_words(out, old, field->width, mask, n);
    } else if (old) {
        TAM_TRY(renew(decoder, array, 1, (n + 1) * field->width, &out));
        tam_spread_offsets(out, old, field->width, mask, n);
    }
    for (size_t i = 0; field->layout == TAM_LAYOUT_STRUCT && i < field->n_children; i++)
        TAM_TRY(spread(decoder, &field->children[i], array->children[i], mask, n));
    return 0;
}

/* A list that is null, or lies under a null, has no items. One of a fixed size has them anyway. */
static int pad_lists(struct tam_decoder *decoder, const struct tam_field *field, size_t size,
                     struct ArrowArray *array, bool is_under_nulls)
{
    const size_t n = (size_t)array->length;
    const void *validity = tam_validity(field, array);
    struct tam_bitmap filled = {0};
    int status = 0;

    if (tam_offset_at(field, array, 0))
        return tam_corrupt(decoder, "an item belongs to no list");
    for (size_t i = 0; i < n; i++) {
        const size_t length = tam_items_at(field, array, i).length;

        if (length != size && (length || !(is_under_nulls || (validity && !tam_bit(validity, i)))))
            return TAM_FAIL(decoder->error, EINVAL,
                            "a list has %zu items, but its type says that each has %zu", length,
                            size);
    }
    if (tam_offset_at(field, array, n) == n * size)
        return 0;
    if (n * size > decoder->max_buffer_size)
        return TAM_FAIL(decoder->error, EOVERFLOW, "the lists of one batch have too many items");
    for (size_t i = 0; !status && i < n; i++)
        status = tam_bitmap_add_same(decoder, &filled, tam_items_at(field, array, i).length, size);
    if (!status && filled.words.data)
        status = spread(decoder, field->children, array->children[0],
                        (const uint64_t *)filled.words.data, n * size);
    tam_growing_free(&filled.words);
    return status;
}

static int make_views(struct tam_decoder *decoder, const struct ArrowArray *strings,
                      struct ArrowArray *out)
{
    /* Masks take the place of branches, as the lengths of strings are hard to predict. */
    static const uint8_t ones[2 * TAM_VIEW_INLINE] = {255, 255, 255, 255, 255, 255,
                                                      255, 255, 255, 255, 255, 255};
    const size_t n = (size_t)strings->length;
    const uint32_t *offsets = strings->buffers[1];
    const uint8_t *data = strings->buffers[2];
    void *views, *sizes;

    TAM_TRY(renew(decoder, out, 1, n * sizeof(struct tam_view), &views));
    TAM_TRY(renew(decoder, out, 3, sizeof(int64_t), &sizes));
    tam_store_int(sizes, 0, sizeof(int64_t), offsets[n]);
    out->buffers[2] = data;
    for (size_t i = 0; i < n; i++) {
        /* The data has slack, so a short string is loaded as 12 bytes and then trimmed. */
        const uint8_t *string = data + offsets[i];
        const size_t size = offsets[i + 1] - offsets[i];
        const uint8_t *keep = ones + TAM_VIEW_INLINE - TAM_MIN(size, TAM_VIEW_INLINE);
        const uint64_t prefix = tam_load_uint(string, 0, 4) & tam_load_uint(keep, 0, 4);
        const uint64_t rest = tam_load_uint(string + 4, 0, 8) & tam_load_uint(keep + 4, 0, 8);
        const uint64_t place = (uint64_t)offsets[i] << 32;
        const uint64_t is_long = 0 - (uint64_t)(size > TAM_VIEW_INLINE);

        tam_store_int(views, 2 * i, 8, (int64_t)(size | prefix << 32));
        tam_store_int(views, 2 * i + 1, 8, (int64_t)((rest & ~is_long) | (place & is_long)));
    }
    return 0;
}

static int make_list_views(struct tam_decoder *decoder, const struct tam_field *field,
                           const struct ArrowArray *lists, struct ArrowArray *out)
{
    void *sizes;

    TAM_TRY(renew(decoder, out, 2, (size_t)lists->length * field->width, &sizes));
    out->buffers[1] = lists->buffers[1];
    for (size_t i = 0; i < (size_t)lists->length; i++)
        tam_store_int(sizes, i, field->width, (int64_t)tam_items_at(field, lists, i).length);
    return 0;
}

/* The new node keeps the old one alive, shares its buffers and takes its child. */
static int change_layout(struct tam_decoder *decoder, const struct tam_field *from,
                         const struct tam_field *to, struct ArrowArray *array)
{
    struct tam_held *held;

    TAM_TRY(tam_array_hold(array, &held, decoder->error));

    struct ArrowArray *old = &held->array;
    const int status = tam_array_new(to, (size_t)old->length, to->layout == TAM_LAYOUT_VIEW, array,
                                     decoder->error);

    if (status) {
        tam_release(&held->ref);
        return status;
    }
    tam_array_keep(array, &held->ref);
    tam_release(&held->ref);
    array->null_count = old->null_count;
    array->buffers[0] = old->buffers[0];
    if (to->layout == TAM_LAYOUT_VIEW)
        return make_views(decoder, old, array);
    *array->children[0] = *old->children[0];
    old->children[0]->release = NULL;
    return to->layout == TAM_LAYOUT_LIST_VIEW ? make_list_views(decoder, from, old, array) : 0;
}

static int relayout(struct tam_decoder *decoder, const struct tam_field *from,
                    const struct tam_field *to, struct ArrowArray *array, bool is_under_nulls)
{
    if (!array->release)
        return 0;
    if (to->layout == TAM_LAYOUT_FIXED_LIST)
        TAM_TRY(pad_lists(decoder, from, to->width, array, is_under_nulls));
    for (size_t i = 0; i < from->n_children; i++)
        TAM_TRY(relayout(decoder, &from->children[i], &to->children[i], array->children[i],
                         is_under_nulls || array->null_count));
    return from->layout == to->layout ? 0 : change_layout(decoder, from, to, array);
}

int tam_relayout(struct tam_decoder *decoder, const struct tam_field *from,
                 const struct tam_field *to, struct ArrowArray *array)
{
    return relayout(decoder, from, to, array, false);
}
