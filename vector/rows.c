#include "vector/rows.h"

#include "base/mask.h"

static size_t next_selected(const struct tam_vector_rows *rows, size_t row)
{
    return rows->selected ? tam_next_set(rows->selected, row, rows->n) : row;
}

static bool is_valid(const struct tam_vector_rows *rows, size_t row)
{
    return !rows->valid || tam_bit(rows->valid, row);
}

static size_t vector_size(const struct tam_vector_rows *rows)
{
    return rows->type.dim * tam_element_width(rows->type.element);
}

/* The slots of a list's elements in its child. */
static struct tam_span elements_of(const struct tam_vector_rows *rows, size_t row)
{
    const struct tam_cell *first = &rows->first;
    struct tam_span span = tam_items_at(first->field, first->array, first->slot + row);

    span.start += (size_t)first->array->children[0]->offset;
    return span;
}

/* The `size` bytes from `start` of a buffer. */
struct place {
    const uint8_t *buffer;
    size_t start, size;
};

/* Where the elements of a row lie. Unless its size is fixed, the row must be valid. */
static struct place place_of(const struct tam_vector_rows *rows, size_t row)
{
    const struct tam_field *field = rows->first.field;
    const struct ArrowArray *array = rows->first.array;
    const size_t slot = rows->first.slot + row;

    if (field->n_children) {
        const size_t width = tam_element_width(rows->type.element);
        const struct tam_span span = elements_of(rows, row);

        return (struct place){array->children[0]->buffers[1], span.start * width,
                              span.length * width};
    }
    if (field->layout == TAM_LAYOUT_FIXED)
        return (struct place){array->buffers[1], slot * field->width, field->width};

    const struct tam_bytes bytes = tam_bytes_at(field, array, slot);

    if (field->layout == TAM_LAYOUT_BYTES)
        return (struct place){array->buffers[2], tam_offset_at(field, array, slot), bytes.size};

    struct tam_view view;

    memcpy(&view, tam_value_at(field, array, slot), sizeof view);
    if (view.size <= TAM_VIEW_INLINE)
        return (struct place){bytes.data, 0, bytes.size};
    return (struct place){array->buffers[2 + view.buffer], view.offset, bytes.size};
}

/* Whether `later` lies `distance` bytes after `place`, in the same buffer. */
static bool follows(struct place place, struct place later, size_t distance)
{
    return later.buffer == place.buffer && later.start == place.start + distance;
}

static const void *element_validity(const struct tam_vector_rows *rows)
{
    const struct tam_field *field = rows->first.field;

    return field->n_children ? tam_validity(field->children, rows->first.array->children[0]) : NULL;
}

static bool has_null_element(const struct tam_vector_rows *rows, size_t row)
{
    const void *validity = element_validity(rows);

    if (!validity)
        return false;

    const struct tam_span span = elements_of(rows, row);

    return rows->kernels->bitmap.count(validity, span.start, span.length) < span.length;
}

static int refuse_size(const struct tam_vector_rows *rows, size_t size, tamis_error *error)
{
    const struct tam_vector_type type = rows->type;

    if (rows->first.field->n_children)
        return TAM_FAIL(error, EINVAL, "the vector has %zu elements, not %zu",
                        size / tam_element_width(type.element), type.dim);
    return TAM_FAIL(error, EINVAL, "the value has %zu bytes, but a vector of %zu %s has %zu", size,
                    type.dim, tam_element_name(type.element), vector_size(rows));
}

int tam_vector_check_rows(struct tam_vector_rows *rows, tamis_error *error)
{
    const enum tam_layout layout = rows->first.field->layout;
    const bool is_fixed = layout == TAM_LAYOUT_FIXED || layout == TAM_LAYOUT_FIXED_LIST;
    const size_t n = rows->n, size = vector_size(rows), first = next_selected(rows, 0);

    rows->first_null = rows->first_null_element = n;
    rows->evenly_from = NULL;
    if (first == n)
        return 0;

    const struct place head =
        is_fixed || is_valid(rows, first) ? place_of(rows, first) : (struct place){0};
    bool is_even = head.start >= first * size;

    for (size_t row = first; row < n && (!is_fixed || rows->valid || element_validity(rows));
         row = next_selected(rows, row + 1)) {
        if (!is_valid(rows, row)) {
            rows->first_null = TAM_MIN(rows->first_null, row);
            is_even &= is_fixed;
            continue;
        }

        const struct place place = place_of(rows, row);

        if (place.size != size) {
            rows->failed_row = row;
            return refuse_size(rows, place.size, error);
        }
        is_even &= follows(head, place, (row - first) * size);
        if (rows->first_null_element == n && has_null_element(rows, row))
            rows->first_null_element = row;
    }
    if (is_even)
        rows->evenly_from = head.buffer + (head.start - first * size);
    return 0;
}

static bool meets(const uint8_t *a, size_t a_size, const void *b, size_t b_size)
{
    return (uintptr_t)a < (uintptr_t)b + b_size && (uintptr_t)b < (uintptr_t)a + a_size;
}

bool tam_vector_overlaps(const struct tam_vector_rows *rows, const void *memory, size_t size)
{
    const size_t stride = vector_size(rows);

    if (rows->evenly_from && !meets(rows->evenly_from, rows->n * stride, memory, size))
        return false;
    for (size_t row = next_selected(rows, 0); row < rows->n; row = next_selected(rows, row + 1)) {
        if (!is_valid(rows, row))
            continue;

        const struct place place = place_of(rows, row);

        if (meets(place.buffer + place.start, stride, memory, size))
            return true;
    }
    return false;
}

static uint8_t *output_at(const struct tam_vector_rows *rows,
                          const struct tam_vector_output *output, size_t row)
{
    return output->values + row * rows->type.dim * tam_element_width(output->element);
}

/* Copies the selected ones of n rows that lie end to end, and returns how many. */
static size_t copy_rows(const struct tam_vector_rows *rows, const struct tam_vector_output *output,
                        size_t to_row, const uint8_t *from, const uint64_t *mask, size_t n)
{
    const size_t stride = vector_size(rows);
    uint8_t *to = output_at(rows, output, to_row);
    size_t count = 0;

    if (output->element <= TAMIS_ELEMENT_FLOAT64)
        return rows->kernels->convert.decode[output->element][rows->type.element](
            to, &(struct tam_vectors){from, rows->type.dim, stride, 0}, mask, n);
    if (!mask) {
        memcpy(to, from, n * stride);
        return n;
    }
    for (size_t start, end = 0; tam_next_run(mask, n, &start, &end); count += end - start)
        memcpy(to + count * stride, from + start * stride, (end - start) * stride);
    return count;
}

/* Copies each stretch of valid rows whose elements follow on, and leaves gaps for the nulls. */
static size_t copy_stretches(const struct tam_vector_rows *rows,
                             const struct tam_vector_output *output)
{
    size_t count = 0;

    for (size_t row = next_selected(rows, 0), length; row < rows->n; count += length) {
        const bool is_null = !is_valid(rows, row);
        const struct place head = is_null ? (struct place){0} : place_of(rows, row);

        length = 1;
        while ((row = next_selected(rows, row + 1)) < rows->n && !is_null && is_valid(rows, row) &&
               follows(head, place_of(rows, row), length * head.size))
            length++;
        if (!is_null)
            copy_rows(rows, output, output->row + count, head.buffer + head.start, NULL, length);
    }
    return count;
}

static void fill_row(const struct tam_vector_rows *rows, const struct tam_vector_output *output,
                     size_t to_row)
{
    const size_t width = tam_element_width(output->element), size = rows->type.dim * width;
    uint8_t *to = memcpy(output_at(rows, output, to_row), output->fill, width);

    for (size_t done = width; done < size; done *= 2)
        memcpy(to + done, to, TAM_MIN(done, size - done));
    tam_clear_bit(output->validity, to_row);
}

static void fill_elements(const struct tam_vector_rows *rows,
                          const struct tam_vector_output *output, struct tam_span span,
                          size_t to_row)
{
    const size_t width = tam_element_width(output->element);
    const void *validity = element_validity(rows);

    for (size_t i = 0; i < span.length; i++) {
        if (!tam_bit(validity, span.start + i)) {
            memcpy(output_at(rows, output, to_row) + i * width, output->fill, width);
            tam_clear_bit(output->element_validity, to_row * span.length + i);
        }
    }
}

static void fill_nulls(const struct tam_vector_rows *rows, const struct tam_vector_output *output)
{
    for (size_t row = next_selected(rows, 0), to_row = output->row; row < rows->n;
         row = next_selected(rows, row + 1), to_row++) {
        if (!is_valid(rows, row))
            fill_row(rows, output, to_row);
        else if (row >= rows->first_null_element && has_null_element(rows, row))
            fill_elements(rows, output, elements_of(rows, row), to_row);
    }
}

void tam_vector_write(const struct tam_vector_rows *rows, struct tam_vector_output *output)
{
    const size_t count = rows->evenly_from ? copy_rows(rows, output, output->row, rows->evenly_from,
                                                       rows->selected, rows->n)
                                           : copy_stretches(rows, output);

    if (rows->first_null < rows->n || rows->first_null_element < rows->n)
        fill_nulls(rows, output);
    output->row += count;
}
