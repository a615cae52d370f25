#include "kernels/slots/range.h"
#include "kernels/value.h"

static TAM_INLINE void range_rows(uint64_t *mask, const uint8_t *values, size_t n,
                                  const struct tam_range *range, enum tam_order order, size_t width)
{
    for (size_t row = 0; row < n; row += 64) {
        uint64_t inside = 0;

        if (!mask[row / 64])
            continue;
        for (size_t i = 0; i < TAM_MIN(n - row, 64); i++)
            inside |= (uint64_t)tam_in_range(values + (row + i) * width, range, order, width) << i;
        mask[row / 64] &= range->negate ? ~inside : inside;
    }
}

static void range_8(uint64_t *mask, const void *values, size_t n, const struct tam_range *range)
{
    range_rows(mask, values, n, range, TAM_SIGNED, 1);
}

static void range_16(uint64_t *mask, const void *values, size_t n, const struct tam_range *range)
{
    range_rows(mask, values, n, range, TAM_SIGNED, 2);
}

static void range_32(uint64_t *mask, const void *values, size_t n, const struct tam_range *range)
{
    range_rows(mask, values, n, range, TAM_SIGNED, 4);
}

static void range_64(uint64_t *mask, const void *values, size_t n, const struct tam_range *range)
{
    range_rows(mask, values, n, range, TAM_SIGNED, 8);
}

static void range_128(uint64_t *mask, const void *values, size_t n, const struct tam_range *range)
{
    range_rows(mask, values, n, range, TAM_SIGNED, 16);
}

static void range_256(uint64_t *mask, const void *values, size_t n, const struct tam_range *range)
{
    range_rows(mask, values, n, range, TAM_SIGNED, 32);
}

static void range_f16(uint64_t *mask, const void *values, size_t n, const struct tam_range *range)
{
    range_rows(mask, values, n, range, TAM_FLOAT, 2);
}

static void range_f32(uint64_t *mask, const void *values, size_t n, const struct tam_range *range)
{
    range_rows(mask, values, n, range, TAM_FLOAT, 4);
}

static void range_f64(uint64_t *mask, const void *values, size_t n, const struct tam_range *range)
{
    range_rows(mask, values, n, range, TAM_FLOAT, 8);
}

void tam_range_scalar(struct tam_range_slots *slots)
{
    slots->integers[TAM_W8] = range_8;
    slots->integers[TAM_W16] = range_16;
    slots->integers[TAM_W32] = range_32;
    slots->integers[TAM_W64] = range_64;
    slots->integers[TAM_W128] = range_128;
    slots->integers[TAM_W256] = range_256;
    slots->floats[TAM_W16] = range_f16;
    slots->floats[TAM_W32] = range_f32;
    slots->floats[TAM_W64] = range_f64;
}
