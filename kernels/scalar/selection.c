#include "kernels/slots/selection.h"
#include "kernels/value.h"

static void from_bytes(uint64_t *mask, const uint8_t *bytes, size_t n)
{
    for (size_t row = 0; row < n; row += 64) {
        uint64_t word = 0;

        for (size_t i = 0; i < TAM_MIN(n - row, 64); i++)
            word |= (uint64_t)(bytes[row + i] != 0) << i;
        mask[row / 64] = word;
    }
}

static void to_bytes(uint8_t *bytes, const uint64_t *mask, size_t n)
{
    for (size_t row = 0; row < n; row++)
        bytes[row] = tam_bit(mask, row);
}

static TAM_INLINE size_t listed_range(uint32_t *out, const void *rows, size_t count,
                                      const uint8_t *values, const struct tam_range *given,
                                      enum tam_order order, size_t width)
{
    const struct tam_range range = *given;
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        const size_t row = tam_load_uint(rows, i, 4);

        out[kept] = (uint32_t)row;
        kept += tam_in_range(values + row * width, &range, order, width) != range.negate;
    }
    return kept;
}

#include "kernels/generic/selection_slots.h"

void tam_selection_scalar(struct tam_selection_slots *slots)
{
    install_selection(slots);
    install_listed_integers(slots);
}
