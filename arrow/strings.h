/* Describes an Arrow array of strings, binary or fixed-size binary in the form that the string
 * kernels take. */
#ifndef TAMIS_ARROW_STRINGS_H
#define TAMIS_ARROW_STRINGS_H

#include "arrow/view.h"
#include "kernels/strings.h"

/* Describes the n rows from `slot`, for n above 0. Reads no offsets outside those rows, since in an
 * array from a file they may not have been validated. */
static inline struct tam_strings
tam_strings_at(const struct tam_field *field, const struct ArrowArray *array, size_t slot, size_t n)
{
    /* A buffer that would be empty may be NULL. */
    const uint8_t *empty = (const uint8_t *)"";
    struct tam_strings s = {.rows = field->width ? tam_value_at(field, array, slot) : empty,
                            .width = field->width};

    if (field->layout == TAM_LAYOUT_VIEW) {
        s.layout = TAM_VIEWS;
        s.buffers = array->buffers + 2;
        s.buffer_sizes = array->buffers[array->n_buffers - 1];
    } else if (field->layout == TAM_LAYOUT_FIXED) {
        s.layout = TAM_FIXED_SIZE;
        s.begin = s.rows;
        s.end = s.rows + n * s.width;
    } else {
        s.layout = s.width == 4 ? TAM_OFFSETS_32 : TAM_OFFSETS_64;
        s.data = array->buffers[2] ? array->buffers[2] : empty;
        s.begin = s.data + tam_offset_at(field, array, slot);
        s.end = s.data + tam_offset_at(field, array, slot + n);
    }
    return s;
}

#endif
