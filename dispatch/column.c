#include "dispatch/column.h"

#include "kernels/string_row.h"

int tam_host_column_check(const tamis_column *column, tamis_error *error)
{
    const tamis_number type = column->type;

    switch (column->layout) {
    case TAMIS_LAYOUT_NUMBERS:
        return tam_number_check(type, error);
    case TAMIS_LAYOUT_PACKED:
        if (type != TAMIS_NUMBER_UINT32 || column->bits < 1 || column->bits > 32)
            return TAM_FAIL(error, EINVAL, "packed values must be uint32, of 1 to 32 bits");
        return 0;
    case TAMIS_LAYOUT_OFFSETS:
        if (type != TAMIS_NUMBER_INT32 && type != TAMIS_NUMBER_UINT32 &&
            type != TAMIS_NUMBER_INT64 && type != TAMIS_NUMBER_UINT64)
            return TAM_FAIL(error, EINVAL, "offsets must be integers of 32 or 64 bits");
        return 0;
    case TAMIS_LAYOUT_POINTERS:
        return 0;
    }
    return TAM_FAIL(error, EINVAL, "the layout is not a value of tamis_layout");
}

struct tam_strings tam_host_strings(const tamis_column *column, size_t row, size_t n)
{
    const uint8_t *values = column->values;

    if (column->layout == TAMIS_LAYOUT_POINTERS)
        return (struct tam_strings){TAM_VIEWS, values + row * TAM_VIEW_BYTES,
                                    .width = TAM_VIEW_BYTES};

    const size_t width = tam_number_types[column->type].width;
    const uint8_t *data = column->data ? column->data : "";

    return (struct tam_strings){width == 4 ? TAM_OFFSETS_32 : TAM_OFFSETS_64,
                                values + row * width,
                                width,
                                data,
                                .begin = data + tam_load_uint(values, row, width),
                                .end = data + tam_load_uint(values, row + n, width)};
}

/* Takes the row numbers of one tile from the start of `rest`. Storing a byte for each is faster
 * than setting bits, where each store would wait for the one before. */
static void load_indices(const struct tamis_kernels *kernels, uint64_t *mask, tamis_selection *rest,
                         size_t row, size_t n)
{
    const size_t count = rest->count;
    const void *indices = rest->data;
    uint8_t bytes[TAM_HOST_TILE_ROWS];
    size_t i = 0, size = n;

    TAM_HIDE_SIZE(size);
    memset(bytes, 0, size);
    for (size_t place; i < count && (place = tam_load_uint(indices, i, 4) - row) < n; i++)
        bytes[place] = 1;
    kernels->selection.from_bytes(mask, bytes, n);
    if (i)
        *rest = (tamis_selection){rest->form, (uint8_t *)rest->data + 4 * i, count - i};
}

static void load_tile(const struct tamis_kernels *kernels, uint64_t *mask, tamis_selection *rest,
                      size_t row, size_t n)
{
    if (rest->form == TAMIS_FORM_BITMAP)
        kernels->bitmap.logic[TAM_COPY](mask, rest->data, row, n);
    else if (rest->form == TAMIS_FORM_BYTES)
        kernels->selection.from_bytes(mask, (const uint8_t *)rest->data + row, n);
    else
        load_indices(kernels, mask, rest, row, n);
}

static void store_tile(const struct tamis_kernels *kernels, const uint64_t *mask,
                       tamis_selection *out, size_t row, size_t n)
{
    size_t size = (n + 7) / 8;

    if (out->form == TAMIS_FORM_INDICES) {
        out->count +=
            kernels->bitmap.indices((uint32_t *)out->data + out->count, mask, n, (uint32_t)row);
        return;
    }
    TAM_HIDE_SIZE(size);
    if (out->form == TAMIS_FORM_BITMAP)
        memcpy((uint8_t *)out->data + row / 8, mask, size);
    else
        kernels->selection.to_bytes((uint8_t *)out->data + row, mask, n);
    out->count += kernels->bitmap.count(mask, 0, n);
}

int tam_host_select(const struct tamis_kernels *kernels, size_t n, const tamis_selection *in,
                    tamis_selection *out, tam_tile_test *test, const void *context,
                    tamis_error *error)
{
    tamis_selection rest = in ? *in : (tamis_selection){0};
    uint64_t mask[TAM_HOST_TILE_WORDS];

    if ((size_t)rest.form > TAMIS_FORM_INDICES || (size_t)out->form > TAMIS_FORM_INDICES)
        return TAM_FAIL(error, EINVAL, "a selection's form is not a value of tamis_form");
    if (out->form == TAMIS_FORM_INDICES && n > (size_t)UINT32_MAX + 1)
        return TAM_FAIL(error, EINVAL, "32-bit indices cannot number %zu rows", n);
    out->count = 0;
    for (size_t row = 0; row < n; row += TAM_HOST_TILE_ROWS) {
        const size_t rows = TAM_MIN(n - row, TAM_HOST_TILE_ROWS);

        if (in)
            load_tile(kernels, mask, &rest, row, rows);
        else
            tam_mask_fill(mask, rows);
        if (test)
            test(context, mask, row, rows);
        store_tile(kernels, mask, out, row, rows);
    }
    if (rest.form == TAMIS_FORM_INDICES && rest.count)
        return tam_bad_index(tam_load_uint(rest.data, 0, 4), n, error);
    return 0;
}

int tamis_kernels_select(const tamis_kernels *kernels, size_t n, const tamis_selection *in,
                         tamis_selection *out, tamis_error *error)
{
    return tam_host_select(kernels, n, in, out, NULL, NULL, error);
}
