#include "arrow/text.h"

#include "base/utf8.h"

#define HIGH_BITS UINT64_C(0x8080808080808080)

static bool is_ascii(const uint8_t *bytes, size_t size)
{
    uint8_t seen = 0;

    for (size_t i = 0; i < size; i++)
        seen |= bytes[i];
    return seen < 0x80;
}

static bool views_are_ascii(const struct tam_field *field, const struct ArrowArray *array)
{
    const uint8_t *views = tam_value_at(field, array, (size_t)array->offset);
    const size_t n_buffers = tam_data_buffers(field, array);
    uint64_t seen = 0;

    for (size_t i = 0; i < n_buffers; i++)
        if (!is_ascii(array->buffers[2 + i], tam_load_uint(array->buffers[2 + n_buffers], i, 8)))
            return false;
    for (size_t row = 0; row < (size_t)array->length; row++) {
        const uint64_t head = tam_load_uint(views, 2 * row, 8);
        const uint64_t is_inline = 0 - (uint64_t)((uint32_t)head <= TAM_VIEW_INLINE);

        seen |= head >> 32 | (tam_load_uint(views, 2 * row + 1, 8) & is_inline);
    }
    return !(seen & HIGH_BITS);
}

/* Most text is ASCII, which can be told without finding where each string lies. */
static bool strings_are_ascii(const struct tam_field *field, const struct ArrowArray *array)
{
    if (field->layout == TAM_LAYOUT_VIEW)
        return views_are_ascii(field, array);

    const size_t start = tam_offset_at(field, array, (size_t)array->offset);
    const size_t end = tam_offset_at(field, array, (size_t)(array->offset + array->length));

    return start == end || is_ascii((const uint8_t *)array->buffers[2] + start, end - start);
}

bool tam_has_only_utf8(const struct tam_field *field, const struct ArrowArray *array)
{
    if (field->dictionary)
        return tam_has_only_utf8(field->dictionary, array->dictionary);
    for (size_t i = 0; i < field->n_children; i++)
        if (!tam_has_only_utf8(&field->children[i], array->children[i]))
            return false;
    if (field->type != TAM_TYPE_STRING || !array->length || strings_are_ascii(field, array))
        return true;

    const void *validity = tam_validity(field, array);

    for (size_t slot = (size_t)array->offset; slot < (size_t)(array->offset + array->length);
         slot++) {
        if (validity && !tam_bit(validity, slot))
            continue;

        const struct tam_bytes string = tam_bytes_at(field, array, slot);

        if (!tam_is_utf8(string.data, string.size))
            return false;
    }
    return true;
}
