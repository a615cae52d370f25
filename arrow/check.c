/* Cheap checks of a host's arrays, whose cost does not depend on the number of rows: the buffers,
 * children and lengths, and the first and last offsets. */
#include "arrow/view.h"

#include <inttypes.h>

static const char *buffers_fault(const struct tam_field *field, const struct ArrowArray *array)
{
    const int64_t expected = (int64_t)tam_field_buffers(field);

    /* Some producers give null arrays a buffer, which nothing reads. */
    if (field->layout == TAM_LAYOUT_NULL)
        return NULL;
    if (field->layout == TAM_LAYOUT_VIEW ? array->n_buffers < expected
                                         : array->n_buffers != expected)
        return "the number of buffers is wrong";
    if (expected && !array->buffers)
        return "the buffers are missing";
    if (tam_data_buffers(field, array) && !array->buffers[array->n_buffers - 1])
        return "the sizes of the data buffers are missing";
    if (!array->length || !expected)
        return NULL;
    if (!array->buffers[0] && (array->null_count > 0 || !tam_field_has_validity(field)))
        return "the first buffer is missing";
    if (expected > 1 && !array->buffers[1] && (field->width || field->layout != TAM_LAYOUT_FIXED))
        return "the second buffer is missing";
    if (expected > 2 && !array->buffers[2] &&
        (field->layout == TAM_LAYOUT_LIST_VIEW ||
         (field->layout == TAM_LAYOUT_BYTES &&
          tam_offset_at(field, array, (size_t)(array->offset + array->length)))))
        return "the third buffer is missing";
    return NULL;
}

static const char *shape_fault(const struct tam_field *field, const struct ArrowArray *array)
{
    if (!array)
        return "the array is missing";
    if (array->length < 0 || array->offset < 0 || array->offset > INT64_MAX - array->length)
        return "the length or the offset is out of range";
    if (!field->dictionary != !array->dictionary)
        return field->dictionary ? "the dictionary is missing" : "it has a dictionary";
    for (size_t i = 0; i < field->n_children; i++)
        if (!array->children || (int64_t)field->children[i].position >= array->n_children)
            return "a child is missing";
    return buffers_fault(field, array);
}

/* How many rows the children need at least; SIZE_MAX if that overflows. */
static size_t child_rows(const struct tam_field *field, const struct ArrowArray *array)
{
    const size_t end = (size_t)(array->offset + array->length);
    size_t items;

    switch (field->layout) {
    case TAM_LAYOUT_STRUCT:
    case TAM_LAYOUT_SPARSE_UNION:
        return end;
    case TAM_LAYOUT_FIXED_LIST:
        return __builtin_mul_overflow(end, field->width, &items) ? SIZE_MAX : items;
    case TAM_LAYOUT_LIST:
        return array->length ? tam_offset_at(field, array, end) : 0;
    default:
        return 0;
    }
}

static bool runs_cover(const struct tam_field *field, const struct ArrowArray *array)
{
    const int64_t runs = array->children[0]->length;

    return !array->length ||
           (runs && runs <= array->children[1]->length &&
            (int64_t)tam_run_end(field, array, (size_t)runs - 1) >= array->offset + array->length);
}

static int mismatch(const struct tam_field *field, const char *fault, tamis_error *error)
{
    return TAM_FAIL(error, EINVAL, "the array of '%s' does not match its type, %s: %s", field->name,
                    tam_type_name(field).text, fault);
}

int tam_array_check(const struct tam_field *field, const struct ArrowArray *array, size_t length,
                    tamis_error *error)
{
    const char *fault = shape_fault(field, array);

    if (fault)
        return mismatch(field, fault, error);
    if ((size_t)array->length < length)
        return TAM_FAIL(error, EINVAL, "the array of '%s' has %" PRId64 " rows, but needs %zu",
                        field->name, array->length, length);
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(tam_array_check(&field->children[i], array->children[field->children[i].position],
                                child_rows(field, array), error));
    if (field->layout == TAM_LAYOUT_RUN_END && !runs_cover(field, array))
        return mismatch(field, "the runs end before the rows do", error);
    return field->dictionary ? tam_array_check(field->dictionary, array->dictionary, 0, error) : 0;
}

int tam_batch_check(const struct tam_field *schema, const struct ArrowArray *batch,
                    tamis_error *error)
{
    if (!batch || !batch->release)
        return TAM_FAIL(error, EINVAL, "the batch is missing or released");
    if (batch->n_children != (int64_t)schema->n_children)
        return TAM_FAIL(error, EINVAL, "the batch has %" PRId64 " columns, but the schema has %zu",
                        batch->n_children, schema->n_children);
    if (batch->length < 0 || batch->offset < 0 || batch->offset > INT64_MAX - batch->length ||
        batch->n_buffers != 1 || !batch->buffers || (batch->n_children && !batch->children))
        return TAM_FAIL(error, EINVAL, "the batch is not a well-formed struct array");

    const void *validity = tam_validity(schema, batch);

    for (int64_t row = 0; validity && row < batch->length; row++)
        if (!tam_bit(validity, (size_t)(batch->offset + row)))
            return TAM_FAIL(error, EINVAL,
                            "row %" PRId64 " of the batch is null, which only a column's can be",
                            row);
    return 0;
}

int tam_columns_check(const struct tam_field *projection, const struct ArrowArray *batch,
                      tamis_error *error)
{
    for (size_t i = 0; i < projection->n_children; i++) {
        const struct tam_field *column = &projection->children[i];

        TAM_TRY(tam_array_check(column, batch->children[column->position],
                                (size_t)(batch->offset + batch->length), error));
    }
    return 0;
}
