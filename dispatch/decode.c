/* The public decoders of vectors. */
#include <tamis/kernels.h>

#include "base/error.h"
#include "kernels/table.h"

enum { TILE_WORDS = 1024, TILE_ROWS = 64 * TILE_WORDS };

/* Whether a * b + c bytes can exist. */
static bool fits(size_t a, size_t b, size_t c, size_t *size)
{
    return !__builtin_mul_overflow(a, b, size) && !__builtin_add_overflow(*size, c, size) &&
           *size <= PTRDIFF_MAX;
}

static bool sizes_fit(const tamis_rows *in, size_t n, tamis_element to)
{
    const size_t width = tam_element_width(in->element);
    size_t size;

    if (!fits(in->dim, tam_element_width(to), 0, &size) || !fits(n, size, 0, &size))
        return false;
    return fits(width - 1, in->plane ? in->plane : in->dim, in->dim, &size) &&
           fits(n ? n - 1 : 0, in->stride, size, &size);
}

int tamis_kernels_decode(const tamis_kernels *kernels, const tamis_rows *in,
                         const uint8_t *selection, size_t offset, size_t n, tamis_element to,
                         void *out, size_t *count, tamis_error *error)
{
    if (in->element == TAMIS_ELEMENT_DEFAULT || (size_t)in->element >= TAM_ELEMENTS)
        return TAM_FAIL(error, EINVAL,
                        "the input's elements must be float16, bfloat16, float32, float64 or int8");
    if (to != TAMIS_ELEMENT_FLOAT32 && to != TAMIS_ELEMENT_FLOAT64)
        return TAM_FAIL(error, EINVAL, "the output's elements must be float32 or float64");
    if (!in->dim)
        return TAM_FAIL(error, EINVAL, "the dimension must be at least 1");
    if (!sizes_fit(in, n, to))
        return TAM_FAIL(error, EINVAL, "the size of the input or the output overflows");

    const size_t tile = selection ? TILE_ROWS : n, size = in->dim * tam_element_width(to);
    uint64_t mask[TILE_WORDS];

    *count = 0;
    for (size_t row = 0; row < n; row += tile) {
        const size_t rows = TAM_MIN(n - row, tile);
        const struct tam_vectors vectors = {(const uint8_t *)in->data + row * in->stride, in->dim,
                                            in->stride, in->plane};

        if (selection)
            kernels->bitmap.logic[TAM_COPY](mask, selection, offset + row, rows);
        /* `out` may be NULL while nothing is selected. */
        *count += kernels->convert.decode[to][in->element](
            *count ? (uint8_t *)out + *count * size : out, &vectors, selection ? mask : NULL, rows);
    }
    return 0;
}
