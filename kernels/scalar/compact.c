#include "kernels/layers.h"

static size_t compact_bits(uint64_t *out, const void *bits, size_t offset, const uint64_t *mask,
                           size_t n)
{
    size_t kept = 0;
    uint64_t packed = 0;

    for (size_t row = 0; row < n; row += 64) {
        for (uint64_t word = mask[row / 64]; word; word &= word - 1) {
            packed |= (uint64_t)tam_bit(bits, offset + row + tam_lowest_bit(word)) << kept % 64;
            out[kept / 64] = packed;
            if (++kept % 64 == 0)
                packed = 0;
        }
    }
    return kept;
}

static TAM_INLINE size_t compact_rows(uint8_t *out, const uint8_t *values, const uint64_t *mask,
                                      size_t n, size_t width)
{
    size_t kept = 0;

    for (size_t row = 0; row < n; row += 64)
        for (uint64_t word = mask[row / 64]; word; word &= word - 1)
            memcpy(out + kept++ * width, values + (row + tam_lowest_bit(word)) * width, width);
    return kept;
}

static size_t compact_8(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 1);
}

static size_t compact_16(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 2);
}

static size_t compact_32(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 4);
}

static size_t compact_64(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 8);
}

static size_t compact_128(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 16);
}

void tam_compact_scalar(struct tamis_kernels *kernels)
{
    kernels->compact_bits = compact_bits;
    kernels->compact[TAM_W8] = compact_8;
    kernels->compact[TAM_W16] = compact_16;
    kernels->compact[TAM_W32] = compact_32;
    kernels->compact[TAM_W64] = compact_64;
    kernels->compact[TAM_W128] = compact_128;
}
