#include "kernels/slots/pair.h"
#include "kernels/member.h"
#include "kernels/value.h"

static TAM_INLINE int64_t rank_of(const uint8_t *value, bool nan_is_least, size_t width)
{
    const uint64_t bits = tam_load_uint(value, 0, width);

    if (tam_bits_are_nan(bits, width))
        return nan_is_least ? INT64_MIN : INT64_MAX;
    return tam_float_rank(bits, width);
}

static TAM_INLINE bool holds(const uint8_t *a, const uint8_t *b, struct tam_pairing how,
                             enum tam_order order, size_t width)
{
    if (order != TAM_FLOAT)
        return how.equal ? !memcmp(a, b, width) : tam_value_less(b, a, order, width);

    const int64_t x = rank_of(a, how.nan_is_least[0], width);
    const int64_t y = rank_of(b, how.nan_is_least[1], width);

    return how.equal ? x == y : x > y;
}

static TAM_INLINE void pair_rows(uint64_t *mask, const uint8_t *a, const uint8_t *b, size_t n,
                                 struct tam_pairing how, enum tam_order order, size_t width)
{
    for (size_t row = 0; row < n; row += 64) {
        uint64_t found = 0;

        if (!mask[row / 64])
            continue;
        for (size_t i = row; i < TAM_MIN(n, row + 64); i++)
            found |= (uint64_t)holds(a + i * width, b + i * width, how, order, width) << i % 64;
        mask[row / 64] &= how.negate ? ~found : found;
    }
}

static TAM_INLINE void int64_rows(uint64_t *mask, int64_t *out, const uint8_t *values, size_t n,
                                  int64_t factor, enum tam_order order, size_t width)
{
    const int64_t most = INT64_MAX / factor, least = order == TAM_SIGNED ? -most : 0;

    for (size_t w = 0; w < tam_words(n); w++) {
        for (uint64_t left = mask[w]; left; left &= left - 1) {
            const size_t i = 64 * w + tam_lowest_bit(left);
            const uint8_t *value = values + i * width;
            const int64_t x = order == TAM_SIGNED ? tam_load_int(value, 0, TAM_MIN(width, 8))
                                                  : (int64_t)tam_load_uint(value, 0, width);

            if (tam_fits_64(value, width) && x >= least && x <= most)
                out[i] = x * factor;
            else
                tam_clear_bit(mask, i);
        }
    }
}

#include "kernels/generic/pair_slots.h"

void tam_pair_scalar(struct tam_pair_slots *slots)
{
    install_pair(slots);
}
