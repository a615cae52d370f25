#include "kernels/slots/packed.h"

static void unpack(uint32_t *out, const void *packed, size_t bits, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (uint32_t)tam_load_bits(packed, i * bits, bits);
}

static void in_range(uint64_t *mask, const void *packed, size_t bits, size_t n,
                     const struct tam_range *range)
{
    const uint32_t lo = (uint32_t)range->lo.words[0], hi = (uint32_t)range->hi.words[0];

    for (size_t row = 0; row < n; row += 64, mask++) {
        uint64_t inside = 0;

        for (size_t i = 0; *mask && i < TAM_MIN(n - row, 64); i++) {
            const uint32_t x = (uint32_t)tam_load_bits(packed, (row + i) * bits, bits);

            inside |= (uint64_t)(x - lo <= hi - lo) << i;
        }
        *mask &= range->negate ? ~inside : inside;
    }
}

static uint8_t in_set(uint64_t *mask, const void *packed, size_t bits, size_t n,
                      const uint64_t set[4])
{
    uint64_t greatest = 0;

    for (size_t row = 0; row < n; row += 64, mask++) {
        uint64_t found = 0;

        for (size_t i = 0; *mask && i < TAM_MIN(n - row, 64); i++) {
            const uint64_t x = tam_load_bits(packed, (row + i) * bits, bits);

            found |= (uint64_t)tam_bit(set, x) << i;
            greatest = TAM_MAX(greatest, x);
        }
        *mask &= found;
    }
    return (uint8_t)greatest;
}

void tam_packed_scalar(struct tam_packed_slots *slots)
{
    slots->unpack = unpack;
    slots->range = in_range;
    slots->in_set = in_set;
}
