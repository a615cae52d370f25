#include "kernels/slots/compact.h"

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

#include "kernels/generic/compact_slots.h"

void tam_compact_scalar(struct tam_compact_slots *slots)
{
    install_compact(slots);
    slots->bits = compact_bits;
}
