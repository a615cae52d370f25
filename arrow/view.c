#include "arrow/view.h"

struct tam_bytes tam_bytes_at(const struct tam_field *field, const struct ArrowArray *array,
                              size_t slot)
{
    /* A buffer that would be empty may be NULL. */
    const struct tam_bytes empty = {(const uint8_t *)"", 0};

    if (field->layout == TAM_LAYOUT_BYTES) {
        const size_t start = tam_offset_at(field, array, slot);
        const size_t size = tam_offset_at(field, array, slot + 1) - start;

        return size ? (struct tam_bytes){(const uint8_t *)array->buffers[2] + start, size} : empty;
    }
    if (field->layout == TAM_LAYOUT_FIXED)
        return field->width ? (struct tam_bytes){tam_value_at(field, array, slot), field->width}
                            : empty;

    const uint8_t *at = tam_value_at(field, array, slot);
    struct tam_view view;

    memcpy(&view, at, sizeof view);
    if (view.size <= TAM_VIEW_INLINE)
        return (struct tam_bytes){at + offsetof(struct tam_view, prefix), view.size};
    return (struct tam_bytes){(const uint8_t *)array->buffers[2 + view.buffer] + view.offset,
                              view.size};
}

struct tam_span tam_items_at(const struct tam_field *field, const struct ArrowArray *array,
                             size_t slot)
{
    if (field->layout == TAM_LAYOUT_FIXED_LIST)
        return (struct tam_span){slot * field->width, field->width};

    const size_t start = tam_offset_at(field, array, slot);

    if (field->layout == TAM_LAYOUT_LIST_VIEW)
        return (struct tam_span){start, tam_load_uint(array->buffers[2], slot, field->width)};
    return (struct tam_span){start, tam_offset_at(field, array, slot + 1) - start};
}

size_t tam_run_end(const struct tam_field *field, const struct ArrowArray *array, size_t run)
{
    const struct ArrowArray *ends = array->children[0];

    return (size_t)tam_int_at(&field->children[0], ends, (size_t)ends->offset + run);
}

size_t tam_run_at(const struct tam_field *field, const struct ArrowArray *array, size_t slot)
{
    size_t low = 0, high = (size_t)array->children[0]->length;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (tam_run_end(field, array, middle) <= slot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool tam_cell_find(const struct tam_field *field, const struct ArrowArray *array, size_t row,
                   struct tam_cell *cell)
{
    for (;;) {
        const size_t slot = (size_t)array->offset + row;
        const void *validity = tam_validity(field, array);

        if (field->layout == TAM_LAYOUT_NULL || (validity && !tam_bit(validity, slot)))
            return false;
        if (field->dictionary) {
            row = (size_t)tam_int_at(field, array, slot);
            field = field->dictionary;
            array = array->dictionary;
        } else if (field->layout == TAM_LAYOUT_RUN_END) {
            row = tam_run_at(field, array, slot);
            field = &field->children[1];
            array = array->children[1];
        } else if (field->type == TAM_TYPE_UNION) {
            const size_t child = tam_union_child(field, array, slot);

            row = tam_union_row(field, array, slot);
            field = &field->children[child];
            array = array->children[child];
        } else {
            *cell = (struct tam_cell){field, array, slot};
            return true;
        }
    }
}
