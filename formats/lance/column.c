#include "formats/lance/column.h"

#include "formats/lance/v20/v20.h"
#include "formats/lance/v21/v21.h"

const struct tam_lance_format *tam_lance_format_of(enum tam_lance_version version)
{
    static const struct tam_lance_format *const formats[] = {
        [TAM_LANCE_2_0] = &tam_lance_v20,
        [TAM_LANCE_2_1] = &tam_lance_v21,
        [TAM_LANCE_2_2] = &tam_lance_v21,
    };

    return formats[version];
}

static int add_zeros(const struct tam_lance_context *context, struct ArrowArray *array,
                     size_t index, size_t size, tamis_error *error)
{
    void *zeros = tam_array_alloc(array, index, context->pool, size);

    if (!zeros)
        return tam_out_of_memory(error);
    memset(zeros, 0, size);
    return 0;
}

int tam_lance_nulls(const struct tam_lance_context *context, const struct tam_field *field,
                    size_t rows, struct ArrowArray *out, tamis_error *error)
{
    const size_t bitmap_size = (rows + 7) / 8;
    size_t child_rows = 0;

    if (field->width && rows > context->max_buffer_size / field->width)
        return TAM_FAIL(error, EOVERFLOW, "%zu nulls of type %s are above max_buffer_size", rows,
                        tam_type_name(field).text);
    TAM_TRY(tam_array_new(field, rows, 0, out, error));
    out->null_count = (int64_t)rows;
    if (tam_field_has_validity(field))
        TAM_TRY(add_zeros(context, out, 0, bitmap_size, error));

    switch (field->layout) {
    case TAM_LAYOUT_BITS:
        TAM_TRY(add_zeros(context, out, 1, bitmap_size, error));
        break;
    case TAM_LAYOUT_FIXED:
        TAM_TRY(add_zeros(context, out, 1, rows * field->width, error));
        break;
    case TAM_LAYOUT_BYTES:
        TAM_TRY(add_zeros(context, out, 1, (rows + 1) * field->width, error));
        TAM_TRY(add_zeros(context, out, 2, 0, error));
        break;
    case TAM_LAYOUT_LIST:
        TAM_TRY(add_zeros(context, out, 1, (rows + 1) * field->width, error));
        break;
    case TAM_LAYOUT_FIXED_LIST:
        child_rows = rows * field->width;
        break;
    default:
        child_rows = rows;
    }
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(tam_lance_nulls(context, &field->children[i], child_rows, out->children[i], error));
    if (field->dictionary)
        TAM_TRY(tam_lance_nulls(context, field->dictionary, 0, out->dictionary, error));
    return 0;
}
