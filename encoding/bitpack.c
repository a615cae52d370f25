#include "encoding/bitpack.h"

static int check_width(size_t width, tamis_error *error)
{
    if (width != 1 && width != 2 && width != 4 && width != 8)
        return TAM_FAIL(error, EINVAL, "values of %zu bytes cannot be bit-packed", width);
    return 0;
}

static int cut_short(tamis_error *error)
{
    return TAM_FAIL(error, EINVAL, "a bit-packed block is cut short");
}

static int take_block(const struct tamis_kernels *kernels, struct tam_bytes *input, size_t width,
                      size_t bits, void *out, tamis_error *error)
{
    const size_t size = bits * TAM_STRIPE_BYTES;

    if (bits > 8 * width)
        return TAM_FAIL(error, EINVAL, "values of %zu bits are packed into %zu", 8 * width, bits);
    if (size > input->size)
        return cut_short(error);
    kernels->unpack.block[tam_width_of(width)](out, input->data, bits);
    if (size) /* an empty input may be NULL, to which not even 0 may be added */
        *input = (struct tam_bytes){input->data + size, input->size - size};
    return 0;
}

int tam_bitpack_inline(const struct tamis_kernels *kernels, struct tam_bytes input, size_t width,
                       size_t n, void *out, tamis_error *error)
{
    TAM_TRY(check_width(width, error));
    for (size_t row = 0; row < n; row += TAM_BLOCK_VALUES) {
        if (input.size < width)
            return cut_short(error);

        const size_t bits = tam_load_uint(input.data, 0, width);

        input = (struct tam_bytes){input.data + width, input.size - width};
        TAM_TRY(take_block(kernels, &input, width, bits, (uint8_t *)out + row * width, error));
    }
    return 0;
}

int tam_bitpack_out_of_line(const struct tamis_kernels *kernels, struct tam_bytes input,
                            size_t width, size_t bits, size_t n, void *out, tamis_error *error)
{
    TAM_TRY(check_width(width, error));
    for (size_t row = 0; row < n; row += TAM_BLOCK_VALUES) {
        uint8_t *to = (uint8_t *)out + row * width;

        /* Only its size tells a plain tail from a packed one. */
        if (n - row < TAM_BLOCK_VALUES && input.size == (n - row) * width) {
            memcpy(to, input.data, input.size);
            return 0;
        }
        TAM_TRY(take_block(kernels, &input, width, bits, to, error));
    }
    if (input.size)
        return TAM_FAIL(error, EINVAL, "blocks of %zu-bit values do not fill their buffer", bits);
    return 0;
}
