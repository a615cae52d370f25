/* Checking the shape of ArrowArrays, and reading single values from them. A `row` counts from the
 * start of the array. A `slot` is a position in its buffers: the row plus the array's offset. */
#ifndef TAMIS_ARROW_VIEW_H
#define TAMIS_ARROW_VIEW_H

#include "arrow/field.h"
#include "base/bits.h"

/* Checks that an array has at least `length` rows, and the buffers and children that `field` needs.
 * The time does not depend on the number of rows. `field` may be a projection of the array's
 * type. */
TAM_MUST_USE int tam_array_check(const struct tam_field *field, const struct ArrowArray *array,
                                 size_t length, tamis_error *error);

/* Checks the top level of a record batch: that it has the schema's columns and no null rows. */
TAM_MUST_USE int tam_batch_check(const struct tam_field *schema, const struct ArrowArray *batch,
                                 tamis_error *error);

/* Checks the columns of a batch that are in `projection`. Call tam_batch_check() first. */
TAM_MUST_USE int tam_columns_check(const struct tam_field *projection,
                                   const struct ArrowArray *batch, tamis_error *error);

/* The validity bitmap, or NULL if it can be ignored. */
static inline const void *tam_validity(const struct tam_field *field,
                                       const struct ArrowArray *array)
{
    return array->null_count && tam_field_has_validity(field) ? array->buffers[0] : NULL;
}

/* The fixed-width value, offset or view in a slot. */
static inline const uint8_t *tam_value_at(const struct tam_field *field,
                                          const struct ArrowArray *array, size_t slot)
{
    return (const uint8_t *)array->buffers[1] + slot * field->width;
}

static inline size_t tam_offset_at(const struct tam_field *field, const struct ArrowArray *array,
                                   size_t slot)
{
    return (size_t)tam_load_uint(array->buffers[1], slot, field->width);
}

/* The integer in a slot, such as a dictionary code. A uint64 above INT64_MAX comes out negative. */
static inline int64_t tam_int_at(const struct tam_field *field, const struct ArrowArray *array,
                                 size_t slot)
{
    return field->type == TAM_TYPE_UINT
               ? (int64_t)tam_load_uint(array->buffers[1], slot, field->width)
               : tam_load_int(array->buffers[1], slot, field->width);
}

/* A string or binary view. A value of up to TAM_VIEW_INLINE bytes is stored in the view itself, in
 * place of `prefix`, `buffer` and `offset`. */
struct tam_view {
    uint32_t size;
    uint8_t prefix[4];
    uint32_t buffer, offset;
};

#define TAM_VIEW_INLINE 12

/* The number of buffers that an array's views point into; 0 for other layouts. */
static inline size_t tam_data_buffers(const struct tam_field *field, const struct ArrowArray *array)
{
    return field->layout == TAM_LAYOUT_VIEW ? (size_t)array->n_buffers - 3 : 0;
}

/* The bytes in a valid slot of TAM_LAYOUT_FIXED, TAM_LAYOUT_BYTES or TAM_LAYOUT_VIEW. */
struct tam_bytes tam_bytes_at(const struct tam_field *field, const struct ArrowArray *array,
                              size_t slot);

struct tam_span {
    size_t start, length;
};

/* Returns the child rows that hold the items of one slot of a list (of any kind) or a map. */
struct tam_span tam_items_at(const struct tam_field *field, const struct ArrowArray *array,
                             size_t slot);

/* For a run-end encoded array: tam_run_at() returns the run that contains a slot, and tam_run_end()
 * the first slot after a run. */
size_t tam_run_at(const struct tam_field *field, const struct ArrowArray *array, size_t slot);
size_t tam_run_end(const struct tam_field *field, const struct ArrowArray *array, size_t run);

/* The child of a union that holds a slot's value, and the row in that child. */
static inline size_t tam_union_child(const struct tam_field *field, const struct ArrowArray *array,
                                     size_t slot)
{
    return (uint8_t)field->child_of_tag[tam_load_uint(array->buffers[0], slot, 1)];
}

static inline size_t tam_union_row(const struct tam_field *field, const struct ArrowArray *array,
                                   size_t slot)
{
    return field->layout == TAM_LAYOUT_DENSE_UNION ? tam_load_uint(array->buffers[1], slot, 4)
                                                   : slot;
}

/* The location of one value: a slot of an array. */
struct tam_cell {
    const struct tam_field *field;
    const struct ArrowArray *array;
    size_t slot;
};

/* Follows a row through dictionaries, run-end encoding and unions, and sets *cell to the location
 * of its value. Returns false if the value is null. */
bool tam_cell_find(const struct tam_field *field, const struct ArrowArray *array, size_t row,
                   struct tam_cell *cell);

#endif
