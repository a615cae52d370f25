#include "column/vector/rows.h"

#include "column/mask.h"

static size_t next_selected(const struct tam_vector_rows *rows, size_t row)
{
    return rows->selected ? tam_next_set(rows->selected, row, rows->n) : row;
}

static bool is_valid(const struct tam_vector_rows *rows, size_t row)
{
    return !rows->valid || tam_bit(rows->valid, row);
}

/* The slots of a row's elements, in the child array or, for binary, in the array itself. */
static struct tam_span elements_of(const struct tam_vector_rows *rows, size_t row)
{
    const struct tam_cell *first = &rows->first;

    if (!first->field->n_children)
        return (struct tam_span){(first->slot + row) * rows->type.dim, rows->type.dim};

    struct tam_span span = tam_items_at(first->field, first->array, first->slot + row);

    span.start += (size_t)first->array->children[0]->offset;
    return span;
}

static const uint8_t *element_at(const struct tam_vector_rows *rows, size_t slot)
{
    const struct ArrowArray *array = rows->first.array;

    return (const uint8_t *)(rows->first.field->n_children ? array->children[0] : array)
               ->buffers[1] +
           slot * tam_element_width(rows->type.element);
}

static const void *element_validity(const struct tam_vector_rows *rows)
{
    const struct tam_field *field = rows->first.field;

    return field->n_children ? tam_validity(field->children, rows->first.array->children[0]) : NULL;
}

static bool has_null_element(const struct tam_vector_rows *rows, struct tam_span span)
{
    const void *validity = element_validity(rows);

    return validity && rows->kernels->count(validity, span.start, span.length) < span.length;
}

int tam_vector_survey(struct tam_vector_rows *rows, tamis_error *error)
{
    const enum tam_layout layout = rows->first.field->layout;
    const bool is_fixed = layout == TAM_LAYOUT_FIXED || layout == TAM_LAYOUT_FIXED_LIST;
    const size_t n = rows->n, dim = rows->type.dim, first = next_selected(rows, 0);

    rows->first_null = rows->first_null_element = n;
    rows->evenly_from = NULL;
    if (first == n)
        return 0;

    const size_t start = elements_of(rows, first).start, origin = start - first * dim;
    bool is_even = start >= first * dim;

    for (size_t row = first; row < n && (!is_fixed || rows->valid || element_validity(rows));
         row = next_selected(rows, row + 1)) {
        if (!is_valid(rows, row)) {
            rows->first_null = TAM_MIN(rows->first_null, row);
            is_even &= is_fixed;
            continue;
        }

        const struct tam_span span = elements_of(rows, row);

        if (span.length != dim) {
            rows->failed_row = row;
            return TAM_FAIL(error, EINVAL, "the vector has %zu elements, not %zu", span.length,
                            dim);
        }
        is_even &= span.start == origin + row * dim;
        if (rows->first_null_element == n && has_null_element(rows, span))
            rows->first_null_element = row;
    }
    if (is_even)
        rows->evenly_from = element_at(rows, origin);
    return 0;
}

static bool meets(const uint8_t *a, size_t a_size, const void *b, size_t b_size)
{
    return (uintptr_t)a < (uintptr_t)b + b_size && (uintptr_t)b < (uintptr_t)a + a_size;
}

bool tam_vector_overlaps(const struct tam_vector_rows *rows, const void *memory, size_t size)
{
    const size_t stride = rows->type.dim * tam_element_width(rows->type.element);

    if (rows->evenly_from && !meets(rows->evenly_from, rows->n * stride, memory, size))
        return false;
    for (size_t row = next_selected(rows, 0); row < rows->n; row = next_selected(rows, row + 1))
        if (is_valid(rows, row) &&
            meets(element_at(rows, elements_of(rows, row).start), stride, memory, size))
            return true;
    return false;
}

static uint8_t *sink_at(const struct tam_vector_rows *rows, const struct tam_vector_sink *sink,
                        size_t row)
{
    return sink->values + row * rows->type.dim * tam_element_width(sink->element);
}

/* Copies the selected ones of n rows that lie end to end, and returns how many. */
static size_t copy_rows(const struct tam_vector_rows *rows, const struct tam_vector_sink *sink,
                        size_t to_row, const uint8_t *from, const uint64_t *mask, size_t n)
{
    const size_t stride = rows->type.dim * tam_element_width(rows->type.element);
    uint8_t *to = sink_at(rows, sink, to_row);
    size_t count = 0;

    if (sink->element <= TAMIS_ELEMENT_FLOAT64)
        return rows->kernels->decode[sink->element][rows->type.element](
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
static size_t copy_stretches(const struct tam_vector_rows *rows, const struct tam_vector_sink *sink)
{
    size_t count = 0;

    for (size_t row = next_selected(rows, 0), length; row < rows->n; count += length) {
        const bool is_null = !is_valid(rows, row);
        const size_t start = elements_of(rows, row).start;

        length = 1;
        while ((row = next_selected(rows, row + 1)) < rows->n && !is_null && is_valid(rows, row) &&
               elements_of(rows, row).start == start + length * rows->type.dim)
            length++;
        if (!is_null)
            copy_rows(rows, sink, sink->row + count, element_at(rows, start), NULL, length);
    }
    return count;
}

static void fill_row(const struct tam_vector_rows *rows, const struct tam_vector_sink *sink,
                     size_t to_row)
{
    const size_t width = tam_element_width(sink->element), size = rows->type.dim * width;
    uint8_t *to = memcpy(sink_at(rows, sink, to_row), sink->fill, width);

    for (size_t done = width; done < size; done *= 2)
        memcpy(to + done, to, TAM_MIN(done, size - done));
    tam_clear_bit(sink->validity, to_row);
}

static void fill_elements(const struct tam_vector_rows *rows, const struct tam_vector_sink *sink,
                          struct tam_span span, size_t to_row)
{
    const size_t width = tam_element_width(sink->element);
    const void *validity = element_validity(rows);

    for (size_t i = 0; i < span.length; i++) {
        if (!tam_bit(validity, span.start + i)) {
            memcpy(sink_at(rows, sink, to_row) + i * width, sink->fill, width);
            tam_clear_bit(sink->element_validity, to_row * span.length + i);
        }
    }
}

static void fill_nulls(const struct tam_vector_rows *rows, const struct tam_vector_sink *sink)
{
    for (size_t row = next_selected(rows, 0), to_row = sink->row; row < rows->n;
         row = next_selected(rows, row + 1), to_row++) {
        if (!is_valid(rows, row))
            fill_row(rows, sink, to_row);
        else if (row >= rows->first_null_element && has_null_element(rows, elements_of(rows, row)))
            fill_elements(rows, sink, elements_of(rows, row), to_row);
    }
}

void tam_vector_write(const struct tam_vector_rows *rows, struct tam_vector_sink *sink)
{
    const size_t count = rows->evenly_from ? copy_rows(rows, sink, sink->row, rows->evenly_from,
                                                       rows->selected, rows->n)
                                           : copy_stretches(rows, sink);

    if (rows->first_null < rows->n || rows->first_null_element < rows->n)
        fill_nulls(rows, sink);
    sink->row += count;
}
