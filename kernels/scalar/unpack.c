#include "kernels/slots/unpack.h"

static TAM_INLINE void unpack_block(void *out, const void *packed, size_t bits, size_t width)
{
    const size_t word_bits = 8 * width, lanes = TAM_STRIPE_BYTES / width;

    for (size_t i = 0; i < word_bits; i++) {
        const size_t first = i * bits / word_bits * lanes, shift = i * bits % word_bits;

        for (size_t lane = 0; lane < lanes; lane++) {
            uint64_t value = bits ? tam_load_uint(packed, first + lane, width) >> shift : 0;

            if (shift + bits > word_bits)
                value |= tam_load_uint(packed, first + lanes + lane, width) << (word_bits - shift);
            value &= tam_low_bits(bits);
            tam_store_int(out, tam_block_index(i) + lane, width, (int64_t)value);
        }
    }
}

static void unpack_8(void *out, const void *packed, size_t bits)
{
    unpack_block(out, packed, bits, 1);
}

static void unpack_16(void *out, const void *packed, size_t bits)
{
    unpack_block(out, packed, bits, 2);
}

static void unpack_32(void *out, const void *packed, size_t bits)
{
    unpack_block(out, packed, bits, 4);
}

static void unpack_64(void *out, const void *packed, size_t bits)
{
    unpack_block(out, packed, bits, 8);
}

static uint16_t levels_up_to(uint64_t *mask, const void *levels, size_t n, uint16_t most)
{
    uint64_t greatest = 0;

    for (size_t row = 0; row < n; row += 64) {
        uint64_t word = 0;

        for (size_t i = 0; i < TAM_MIN(64, n - row); i++) {
            const uint64_t level = tam_load_uint(levels, row + i, 2);

            word |= (uint64_t)(level <= most) << i;
            greatest = TAM_MAX(greatest, level);
        }
        mask[row / 64] = word;
    }
    return (uint16_t)greatest;
}

void tam_unpack_scalar(struct tam_unpack_slots *slots)
{
    slots->block[TAM_W8] = unpack_8;
    slots->block[TAM_W16] = unpack_16;
    slots->block[TAM_W32] = unpack_32;
    slots->block[TAM_W64] = unpack_64;
    slots->levels_up_to = levels_up_to;
}
