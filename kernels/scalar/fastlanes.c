/* The reference for tests on bit-packed FastLanes blocks: it unpacks one value at a time. */
#include "kernels/slots/fastlanes.h"

static TAM_INLINE void block_range(uint64_t *mask, const void *packed, size_t bits,
                                   const struct tam_range *range, size_t width)
{
    const uint64_t lo = range->lo.words[0], hi = range->hi.words[0], all = tam_low_bits(bits);

    for (size_t w = 0; w < TAM_BLOCK_VALUES / 64; w++) {
        uint64_t inside = 0;

        for (size_t i = 0; mask[w] && i < 64; i++) {
            const uint64_t x = tam_block_value(packed, bits, 64 * w + i, width);

            inside |= (uint64_t)(((x - lo) & all) <= ((hi - lo) & all)) << i;
        }
        mask[w] &= range->negate ? ~inside : inside;
    }
}

static TAM_INLINE uint8_t block_in_set(uint64_t *mask, const void *packed, size_t bits,
                                       const uint64_t set[4], size_t width)
{
    uint64_t greatest = 0;

    for (size_t w = 0; w < TAM_BLOCK_VALUES / 64; w++) {
        uint64_t found = 0;

        for (size_t i = 0; mask[w] && i < 64; i++) {
            const uint64_t x = tam_block_value(packed, bits, 64 * w + i, width);

            found |= (uint64_t)tam_bit(set, x) << i;
            greatest = TAM_MAX(greatest, x);
        }
        mask[w] &= found;
    }
    return (uint8_t)greatest;
}

#include "kernels/generic/fastlanes_slots.h"

void tam_fastlanes_scalar(struct tam_fastlanes_slots *slots)
{
    install_fastlanes(slots);
}
