/* Full validation of a host's arrays, for tamis_array_validate() and the `validate` options. */
#include <stdlib.h>

#include <tamis/schema.h>

#include "arrow/validate.h"

/* Views of equal strings must be equal as far as they hold them, as kernels may look no further. */
static int check_prefixes(const struct tam_field *field, const struct ArrowArray *array,
                          tamis_error *error)
{
    const void *validity = tam_validity(field, array);

    for (size_t row = 0, slot = (size_t)array->offset; row < (size_t)array->length; row++, slot++) {
        if (validity && !tam_bit(validity, slot))
            continue;

        const struct tam_bytes string = tam_bytes_at(field, array, slot);
        const bool is_inline = string.size <= TAM_VIEW_INLINE;
        const size_t room = is_inline ? TAM_VIEW_INLINE : sizeof(struct tam_view){0}.prefix;
        uint8_t expected[TAM_VIEW_INLINE] = {0};

        memcpy(expected, string.data, TAM_MIN(string.size, room));
        if (memcmp(tam_value_at(field, array, slot) + offsetof(struct tam_view, prefix), expected,
                   room) != 0)
            return TAM_FAIL(error, EINVAL, "the view in row %zu %s", row,
                            is_inline ? "is not padded with zeros" : "has a wrong prefix");
    }
    return 0;
}

static int validate_views(const struct tamis_kernels *kernels, const struct tam_field *field,
                          const struct ArrowArray *array, tamis_error *error)
{
    const size_t n = tam_data_buffers(field, array);
    int64_t *sizes = calloc(2 + n, sizeof *sizes);

    if (!sizes)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < n; i++)
        if (array->buffers[2 + i])
            sizes[2 + i] = tam_load_int(array->buffers[2 + n], i, sizeof *sizes);

    const int status = tam_validate_rows(kernels, &(struct tam_untrusted){field, array, sizes, 0},
                                         (struct tam_span){0, (size_t)array->length}, error);

    free(sizes);
    return status ? status : check_prefixes(field, array, error);
}

static int validate_node(const struct tamis_kernels *kernels, const struct tam_field *field,
                         const struct ArrowArray *array, tamis_error *error)
{
    int64_t sizes[3] = {0};

    if (!array->length)
        return 0;
    if (field->layout == TAM_LAYOUT_VIEW)
        return validate_views(kernels, field, array, error);
    /* Only the last offset tells the size of the data. */
    if (field->layout == TAM_LAYOUT_BYTES)
        sizes[2] =
            tam_load_int(array->buffers[1], (size_t)(array->offset + array->length), field->width);
    return tam_validate_rows(kernels, &(struct tam_untrusted){field, array, sizes, 0},
                             (struct tam_span){0, (size_t)array->length}, error);
}

/* The message gets the name of each field on the way to the fault. */
static int validate(const struct tamis_kernels *kernels, const struct tam_field *field,
                    const struct ArrowArray *array, tamis_error *error)
{
    int status = tam_validate_columns(kernels, field, array, error);

    if (!status && field->dictionary &&
        (status = validate(kernels, field->dictionary, array->dictionary, error)))
        tam_error_prefix(error, "its dictionary");
    if (!status)
        status = validate_node(kernels, field, array, error);
    if (status && *field->name)
        tam_error_prefix(error, "'%s'", field->name);
    return status;
}

int tam_validate_columns(const struct tamis_kernels *kernels, const struct tam_field *projection,
                         const struct ArrowArray *batch, tamis_error *error)
{
    for (size_t i = 0; i < projection->n_children; i++) {
        const struct tam_field *column = &projection->children[i];

        TAM_TRY(validate(kernels, column, batch->children[column->position], error));
    }
    return 0;
}

static int import_and_validate(struct tam_arena *arena, const struct ArrowSchema *schema,
                               const struct ArrowArray *array, tamis_error *error)
{
    struct tamis_kernels kernels;
    struct tam_field *field;

    if (!array || !array->release)
        return TAM_FAIL(error, EINVAL, "the array is missing or released");
    TAM_TRY(tam_kernels_init(&kernels, TAMIS_ISA_BEST, error));
    TAM_TRY(tam_field_import(arena, schema, &field, error));
    TAM_TRY(tam_array_check(field, array, 0, error));
    return validate(&kernels, field, array, error);
}

int tamis_array_validate(const struct ArrowSchema *schema, const struct ArrowArray *array,
                         tamis_error *error)
{
    struct tam_arena arena = {0};
    const int status = import_and_validate(&arena, schema, array, error);

    tam_arena_free(&arena);
    return status;
}
