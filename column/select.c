/* Row selection: validity, flat layouts and dictionaries. */
#include "column/select_private.h"

int tam_select_buffer(const struct tam_selector *s, const struct ArrowArray *array, size_t index,
                      size_t width, struct tam_rows rows, struct ArrowArray *out)
{
    uint8_t *to = tam_array_alloc(out, index, s->pool, rows.count * width);

    if (!to)
        return tam_out_of_memory(s->error);
    if (!width)
        return 0;

    const uint8_t *from = (const uint8_t *)array->buffers[index] + rows.start * width;

    if (width <= 16 && !(width & (width - 1)) && rows.count < rows.length) {
        s->kernels->compact[tam_width_of(width)](to, from, rows.mask, rows.length);
        return 0;
    }
    for (size_t start, end = 0; tam_next_run(rows.mask, rows.length, &start, &end);) {
        memcpy(to, from + start * width, (end - start) * width);
        to += (end - start) * width;
    }
    return 0;
}

int tam_select_offsets(const struct tam_selector *s, const struct tam_field *field,
                       const struct ArrowArray *array, struct tam_rows rows, struct ArrowArray *out,
                       size_t *total)
{
    void *offsets = tam_array_alloc(out, 1, s->pool, (rows.count + 1) * field->width);

    if (!offsets)
        return tam_out_of_memory(s->error);
    *total = s->kernels->compact_offsets[tam_width_of(field->width)](
        offsets, tam_value_at(field, array, rows.start), rows.mask, rows.length);
    return 0;
}

static int select_bits(const struct tam_selector *s, const struct ArrowArray *array, size_t index,
                       struct tam_rows rows, struct ArrowArray *out)
{
    uint64_t *bits = tam_array_alloc(out, index, s->pool, tam_words(rows.count) * 8);

    if (!bits)
        return tam_out_of_memory(s->error);
    s->kernels->compact_bits(bits, array->buffers[index], rows.start, rows.mask, rows.length);
    return 0;
}

static int select_validity(const struct tam_selector *s, const struct ArrowArray *array,
                           struct tam_rows rows, struct ArrowArray *out)
{
    TAM_TRY(select_bits(s, array, 0, rows, out));
    out->null_count = (int64_t)(rows.count - s->kernels->count(out->buffers[0], 0, rows.count));
    if (!out->null_count)
        out->buffers[0] = NULL;
    return 0;
}

static int select_bytes(const struct tam_selector *s, const struct tam_field *field,
                        const struct ArrowArray *array, struct tam_rows rows,
                        struct ArrowArray *out)
{
    size_t total;

    TAM_TRY(tam_select_offsets(s, field, array, rows, out, &total));

    void *data = tam_array_alloc(out, 2, s->pool, total);

    if (!data)
        return tam_out_of_memory(s->error);
    if (total)
        s->kernels->compact_bytes[tam_width_of(field->width)](
            data, array->buffers[2], tam_value_at(field, array, rows.start), rows.mask,
            rows.length);
    return 0;
}

/* Makes the node, with all but its validity and dictionary. */
static int select_values(const struct tam_selector *s, const struct tam_field *field,
                         const struct ArrowArray *array, struct tam_rows rows,
                         struct ArrowArray *out)
{
    if (field->layout == TAM_LAYOUT_VIEW && !s->owner)
        return tam_select_copied_views(s, field, array, rows, out);

    TAM_TRY(tam_array_new(field, rows.count, tam_data_buffers(field, array), out, s->error));
    switch (field->layout) {
    case TAM_LAYOUT_BITS:
        return select_bits(s, array, 1, rows, out);
    case TAM_LAYOUT_FIXED:
        return tam_select_buffer(s, array, 1, field->width, rows, out);
    case TAM_LAYOUT_BYTES:
        return select_bytes(s, field, array, rows, out);
    case TAM_LAYOUT_VIEW:
        tam_array_keep(out, s->owner);
        for (int64_t i = 2; i < out->n_buffers; i++)
            out->buffers[i] = array->buffers[i];
        return tam_select_buffer(s, array, 1, field->width, rows, out);
    default:
        return tam_select_nested(s, field, array, rows, out);
    }
}

static int select_some(const struct tam_selector *s, const struct tam_field *field,
                       const struct ArrowArray *array, struct tam_rows rows, struct ArrowArray *out)
{
    struct tam_buffer *everything = NULL;

    if (!rows.mask) {
        TAM_TRY(tam_buffer_new(s->pool, tam_words(rows.length) * 8, &everything, s->error));
        tam_mask_fill(everything->data, rows.length);
        rows.mask = everything->data;
    }
    rows.start += (size_t)array->offset;

    int status = select_values(s, field, array, rows, out);

    if (!status && tam_validity(field, array))
        status = select_validity(s, array, rows, out);
    if (everything)
        tam_release(&everything->ref);
    return status;
}

/* Reads no buffer, since an empty array need not have any. */
static int select_none(const struct tam_selector *s, const struct tam_field *field,
                       const struct ArrowArray *array, struct ArrowArray *out)
{
    static const _Alignas(64) uint8_t zeros[64];

    TAM_TRY(tam_array_new(field, 0, 0, out, s->error));
    for (int64_t i = tam_field_has_validity(field); i < out->n_buffers; i++)
        out->buffers[i] = zeros;
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(tam_select(s, &field->children[i], array->children[field->children[i].position],
                           tam_all_rows(0, 0), out->children[i]));
    return 0;
}

int tam_select_trimmed(const struct tam_selector *s, const struct tam_field *field,
                       const struct ArrowArray *array, struct tam_rows rows, struct ArrowArray *out)
{
    if (field->layout == TAM_LAYOUT_NULL)
        return tam_array_new(field, rows.count, 0, out, s->error);

    struct ArrowArray result = {0};
    int status = rows.count ? select_some(s, field, array, rows, &result)
                            : select_none(s, field, array, &result);

    if (!status && field->dictionary)
        status = tam_select(s, field->dictionary, array->dictionary,
                            tam_all_rows(0, (size_t)array->dictionary->length), result.dictionary);
    if (status)
        tam_array_release(&result);
    else
        *out = result;
    return status;
}

int tam_select(const struct tam_selector *s, const struct tam_field *field,
               const struct ArrowArray *array, struct tam_rows rows, struct ArrowArray *out)
{
    if (s->owner && rows.count && rows.count == rows.length && field->layout != TAM_LAYOUT_NULL)
        return tam_array_share(field, array, rows.start, rows.length, s->owner, out, s->error);
    return tam_select_trimmed(s, field, array, rows, out);
}
