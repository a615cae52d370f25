#include "encoding/spread.h"

#include "base/bits.h"

static TAM_INLINE void spread_words(uint8_t *out, const uint8_t *words, const uint64_t *mask,
                                    size_t n, size_t width)
{
    for (size_t row = 0; row < n; row += 64, out += 64 * width) {
        uint64_t left = mask[row / 64];

        if (left == UINT64_MAX) {
            memcpy(out, words, 64 * width);
            words += 64 * width;
            continue;
        }
        memset(out, 0, TAM_MIN(n - row, 64) * width);
        for (; left; left &= left - 1, words += width)
            memcpy(out + tam_lowest_bit(left) * width, words, width);
    }
}

void tam_spread_words(void *out, const void *words, size_t width, const uint64_t *mask, size_t n)
{
    if (width == 4)
        spread_words(out, words, mask, n, 4);
    else if (width == 8)
        spread_words(out, words, mask, n, 8);
    else
        spread_words(out, words, mask, n, width);
}

void tam_spread_bits(uint64_t *out, const void *bits, const uint64_t *mask, size_t n)
{
    for (size_t w = 0, taken = 0; w < tam_words(n); w++) {
        uint64_t word = 0;

        for (uint64_t left = mask[w]; left; left &= left - 1)
            word |= (uint64_t)tam_bit(bits, taken++) << tam_lowest_bit(left);
        out[w] = word;
    }
}

static TAM_INLINE void spread_offsets(void *out, const void *offsets, const uint64_t *mask,
                                      size_t n, size_t width)
{
    size_t taken = 0;

    for (size_t i = 0; i < n; taken += tam_bit(mask, i++))
        tam_store_int(out, i, width, tam_load_int(offsets, taken, width));
    tam_store_int(out, n, width, tam_load_int(offsets, taken, width));
}

void tam_spread_offsets(void *out, const void *offsets, size_t width, const uint64_t *mask,
                        size_t n)
{
    if (width == 4)
        spread_offsets(out, offsets, mask, n, 4);
    else
        spread_offsets(out, offsets, mask, n, 8);
}
