#include "base/shortest.h"

#include <stdlib.h>

#include "base/limbs.h"

/* Rounded up. A power of ten has the same leading bits as that power of five. */
static struct tam_power compute_power(int power)
{
    enum { LIMBS = 16, LAST_EXACT = 55 };
    uint64_t limbs[LIMBS] = {0};

    limbs[power < 0 ? LIMBS - 1 : 2] = 1;
    for (int i = 0; i < abs(power); i++) {
        if (power < 0)
            tam_limbs_divide(limbs, LIMBS, 5);
        else
            tam_limbs_multiply_add(limbs, LIMBS, 5, 0);
    }

    const size_t n = tam_limbs_used(limbs, LIMBS);

    tam_limbs_multiply_add(limbs, n, UINT64_C(1) << __builtin_clzll(limbs[n - 1]), 0);
    return (struct tam_power){limbs[n - 1], limbs[n - 2] + (power < 0 || power > LAST_EXACT)};
}

/* power * factor / 2^128, with the lowest bit set if that is not whole. */
static uint64_t scale(struct tam_power power, uint64_t factor)
{
    const tam_uint128 product =
        (tam_uint128)power.high * factor + ((tam_uint128)power.low * factor >> 64);

    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* The whole number from `lower` to `upper` that ends in 0, or else the nearest to `value`. All
 * three count quarters. The interval holds at least one whole number, and is less than 10 wide. */
static uint64_t choose(uint64_t lower, uint64_t value, uint64_t upper)
{
    const uint64_t below = value / 4, tens = below / 10 * 10;
    const bool tens_fits = lower <= 4 * tens, next_tens_fits = 4 * (tens + 10) <= upper;
    const bool below_fits = lower <= 4 * below, above_fits = 4 * (below + 1) <= upper;

    if (tens && tens_fits != next_tens_fits)
        return tens_fits ? tens : tens + 10;
    if (below_fits != above_fits)
        return below + above_fits;
    return below + (value % 4 > 2 || (value % 4 == 2 && below % 2));
}

struct tam_shortest tam_shortest(struct tam_powers *powers, uint64_t significand, int exponent,
                                 bool starts_binade)
{
    /* k is floor(log10) of the gap between the halfway points on either side. The constants are
     * log10(2), log10(4/3) and log2(10) in fixed point. */
    const int k = (exponent * 1262611 - (starts_binade ? 524031 : 0)) >> 22;
    const int shift = exponent + (-k * 1741647 >> 19) + 1;
    struct tam_power *power = &powers->of_ten[-k - TAM_LEAST_POWER];

    if (!power->high)
        *power = compute_power(-k);

    /* A halfway point reads back as the neighbour whose significand is even. */
    const uint64_t quarters = 4 * significand, odd = significand % 2;
    struct tam_shortest shortest = {
        .digits =
            choose(scale(*power, (quarters - 2 + starts_binade) << shift) + odd,
                   scale(*power, quarters << shift), scale(*power, (quarters + 2) << shift) - odd),
        .exponent = k,
    };

    for (; shortest.digits % 10000 == 0; shortest.exponent += 4)
        shortest.digits /= 10000;
    for (; shortest.digits % 10 == 0; shortest.exponent++)
        shortest.digits /= 10;
    return shortest;
}
