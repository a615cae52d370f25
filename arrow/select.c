/* Row selection (see select.h) for validity bitmaps, flat layouts and dictionaries. */
#include "arrow/select_private.h"

/* Stands for any buffer of an empty array, and for its one offset. */
static const _Alignas(64) uint8_t zeros[64];

static int share_buffer(const struct tam_selector *s, const void *data, struct ArrowArray *out,
                        size_t index)
{
    out->buffers[index] = data;
    tam_array_keep(out, s->owner);
    return 0;
}

int tam_select_buffer(const struct tam_selector *s, const void *values, size_t width,
                      struct tam_rows rows, struct ArrowArray *out, size_t index)
{
    if (!width || !rows.count) {
        out->buffers[index] = zeros;
        return 0;
    }

    const uint8_t *from = (const uint8_t *)values + rows.start * width;
    const bool is_slice = rows.count == rows.length;

    if (is_slice && s->owner && tam_is_aligned(from, width))
        return share_buffer(s, from, out, index);
    for (size_t i = 0; i < s->n_compacted; i++) {
        const struct tam_compacted *done = &s->compacted[i];

        if (done->values == from && done->mask == rows.mask && done->width == width) {
            out->buffers[index] = done->buffer->data;
            tam_array_keep(out, &done->buffer->ref);
            return 0;
        }
    }

    uint8_t *to = tam_array_alloc(out, index, s->pool, rows.count * width);

    if (!to)
        return tam_out_of_memory(s->error);
    if (is_slice) {
        memcpy(to, from, rows.count * width);
    } else if (width <= 16 && !(width & (width - 1))) {
        s->kernels->compact.values[tam_width_of(width)](to, from, rows.mask, rows.length);
    } else {
        for (size_t start, end = 0; tam_next_run(rows.mask, rows.length, &start, &end);) {
            memcpy(to, from + start * width, (end - start) * width);
            to += (end - start) * width;
        }
    }
    return 0;
}

static TAM_INLINE void subtract(void *restrict out, const void *restrict values, size_t n,
                                size_t first, size_t width)
{
    for (size_t i = 0; i < n; i++)
        tam_store_int(out, i, width, (int64_t)(tam_load_uint(values, i, width) - first));
}

int tam_select_offsets(const struct tam_selector *s, const struct tam_field *field,
                       const struct ArrowArray *array, struct tam_rows rows, struct ArrowArray *out,
                       size_t *total)
{
    const size_t width = field->width, n = rows.count + 1;
    const void *from = tam_value_at(field, array, rows.start);
    const size_t first = tam_load_uint(from, 0, width);

    *total = tam_load_uint(from, rows.length, width) - first;
    if (!rows.mask && !first)
        return tam_select_buffer(s, from, width, tam_all_rows(0, n), out, 1);

    void *to = tam_array_alloc(out, 1, s->pool, n * width);

    if (!to)
        return tam_out_of_memory(s->error);
    if (rows.mask)
        *total = s->kernels->compact.offsets[tam_width_of(width)](to, from, rows.mask, rows.length);
    else if (width == sizeof(int32_t))
        subtract(to, from, n, first, sizeof(int32_t));
    else
        subtract(to, from, n, first, sizeof(int64_t));
    return 0;
}

/* Whether the rows start a byte of the bitmap, and no bit is set after them in their last byte. */
static bool has_own_bytes(const uint8_t *bits, struct tam_rows rows)
{
    const size_t end = rows.start + rows.length;

    return !(rows.start % 8) && (!(end % 8) || !(bits[end / 8] >> end % 8));
}

static int select_bits(const struct tam_selector *s, const struct ArrowArray *array, size_t index,
                       struct tam_rows rows, struct ArrowArray *out)
{
    const uint8_t *from = array->buffers[index];

    if (!rows.mask && s->owner && has_own_bytes(from, rows))
        return share_buffer(s, from + rows.start / 8, out, index);

    uint64_t *to = tam_array_alloc(out, index, s->pool, tam_words(rows.count) * 8);

    if (!to)
        return tam_out_of_memory(s->error);
    if (rows.mask)
        s->kernels->compact.bits(to, from, rows.start, rows.mask, rows.length);
    else
        s->kernels->bitmap.logic[TAM_COPY](to, from, rows.start, rows.length);
    return 0;
}

static int select_validity(const struct tam_selector *s, const struct ArrowArray *array,
                           struct tam_rows rows, struct ArrowArray *out)
{
    TAM_TRY(select_bits(s, array, 0, rows, out));
    out->null_count =
        (int64_t)(rows.count - s->kernels->bitmap.count(out->buffers[0], 0, rows.count));
    if (!out->null_count)
        out->buffers[0] = NULL;
    return 0;
}

static int select_fixed(const struct tam_selector *s, const struct tam_field *field,
                        const struct ArrowArray *array, struct tam_rows rows,
                        struct ArrowArray *out)
{
    const size_t width = field->width;

    /* Binary values need no alignment, so a slice of them is one of bytes. */
    if (field->type == TAM_TYPE_BINARY && !rows.mask)
        return tam_select_buffer(s, array->buffers[1], 1,
                                 tam_all_rows(rows.start * width, rows.length * width), out, 1);
    return tam_select_buffer(s, array->buffers[1], width, rows, out, 1);
}

static int select_bytes(const struct tam_selector *s, const struct tam_field *field,
                        const struct ArrowArray *array, struct tam_rows rows,
                        struct ArrowArray *out)
{
    size_t total;

    TAM_TRY(tam_select_offsets(s, field, array, rows, out, &total));
    if (!rows.mask || !total)
        return tam_select_buffer(s, array->buffers[2], 1,
                                 tam_all_rows(tam_offset_at(field, array, rows.start), total), out,
                                 2);

    void *data = tam_array_alloc(out, 2, s->pool, total);

    if (!data)
        return tam_out_of_memory(s->error);
    s->kernels->compact.bytes[tam_width_of(field->width)](
        data, array->buffers[2], tam_value_at(field, array, rows.start), rows.mask, rows.length);
    return 0;
}

/* Makes the node, with all but its validity and dictionary. */
static int select_values(const struct tam_selector *s, const struct tam_field *field,
                         const struct ArrowArray *array, struct tam_rows rows,
                         struct ArrowArray *out)
{
    if (field->layout == TAM_LAYOUT_VIEW)
        return tam_select_views(s, field, array, rows, out);

    TAM_TRY(tam_array_new(field, rows.count, 0, out, s->error));
    switch (field->layout) {
    case TAM_LAYOUT_BITS:
        return select_bits(s, array, 1, rows, out);
    case TAM_LAYOUT_FIXED:
        return select_fixed(s, field, array, rows, out);
    case TAM_LAYOUT_BYTES:
        return select_bytes(s, field, array, rows, out);
    default:
        return tam_select_nested(s, field, array, rows, out);
    }
}

static int select_some(const struct tam_selector *s, const struct tam_field *field,
                       const struct ArrowArray *array, struct tam_rows rows, struct ArrowArray *out)
{
    rows.start += (size_t)array->offset;
    if (rows.count == rows.length)
        rows.mask = NULL;
    TAM_TRY(select_values(s, field, array, rows, out));
    return tam_validity(field, array) ? select_validity(s, array, rows, out) : 0;
}

/* Reads no buffer, since an empty array need not have any. */
static int select_none(const struct tam_selector *s, const struct tam_field *field,
                       const struct ArrowArray *array, struct ArrowArray *out)
{
    TAM_TRY(tam_array_new(field, 0, 0, out, s->error));
    for (int64_t i = tam_field_has_validity(field); i < out->n_buffers; i++)
        out->buffers[i] = zeros;
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(tam_select(s, &field->children[i], array->children[field->children[i].position],
                           tam_all_rows(0, 0), out->children[i]));
    return 0;
}

static bool has_aligned_buffers(const struct tam_field *field, const struct ArrowArray *array)
{
    switch (field->layout) {
    case TAM_LAYOUT_FIXED:
        return field->type == TAM_TYPE_BINARY || tam_is_aligned(array->buffers[1], field->width);
    case TAM_LAYOUT_BYTES:
    case TAM_LAYOUT_VIEW:
    case TAM_LAYOUT_LIST:
        return tam_is_aligned(array->buffers[1], field->width);
    case TAM_LAYOUT_LIST_VIEW:
        return tam_is_aligned(array->buffers[1], field->width) &&
               tam_is_aligned(array->buffers[2], field->width);
    case TAM_LAYOUT_DENSE_UNION:
        return tam_is_aligned(array->buffers[1], sizeof(int32_t));
    default:
        return true;
    }
}

/* The rows that each child has if it has none to spare; -1 if any number will do. */
static int64_t exact_child_length(const struct tam_field *field, const struct ArrowArray *array)
{
    switch (field->layout) {
    case TAM_LAYOUT_STRUCT:
    case TAM_LAYOUT_SPARSE_UNION:
        return array->length;
    case TAM_LAYOUT_FIXED_LIST:
        return array->length * (int64_t)field->width;
    case TAM_LAYOUT_RUN_END:
        return array->children[0]->length;
    default:
        return -1;
    }
}

/* Whether a dictionary can be handed out as it is. Each batch asks, so this reads no values. */
static bool is_presentable(const struct tam_field *field, const struct ArrowArray *array)
{
    const int64_t child_length = exact_child_length(field, array);

    if (array->offset || !array->length || !has_aligned_buffers(field, array) ||
        (array->null_count < 0 && tam_validity(field, array)))
        return false;
    for (size_t i = 0; i < field->n_children; i++) {
        const struct ArrowArray *child = array->children[field->children[i].position];

        if ((child_length >= 0 && child->length != child_length) ||
            !is_presentable(&field->children[i], child))
            return false;
    }
    return !field->dictionary || is_presentable(field->dictionary, array->dictionary);
}

static int select_dictionary(const struct tam_selector *s, const struct tam_field *field,
                             const struct ArrowArray *values, struct ArrowArray *out)
{
    const size_t length = (size_t)values->length;

    if (s->owner && is_presentable(field, values))
        return tam_array_share(field, values, 0, length, s->owner, out, s->error);
    return tam_select(s, field, values, tam_all_rows(0, length), out);
}

int tam_select(const struct tam_selector *s, const struct tam_field *field,
               const struct ArrowArray *array, struct tam_rows rows, struct ArrowArray *out)
{
    if (field->layout == TAM_LAYOUT_NULL)
        return tam_array_new(field, rows.count, 0, out, s->error);

    struct ArrowArray result = {0};
    int status = rows.count ? select_some(s, field, array, rows, &result)
                            : select_none(s, field, array, &result);

    if (!status && field->dictionary)
        status = select_dictionary(s, field->dictionary, array->dictionary, result.dictionary);
    if (status)
        tam_array_release(&result);
    else
        *out = result;
    return status;
}
