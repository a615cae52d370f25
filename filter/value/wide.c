#include "filter/value/wide.h"

#include <string.h>

enum { LIMBS = 5 };

struct tam_wide tam_wide_load(const void *bytes, size_t width, bool is_signed)
{
    struct tam_wide value = tam_wide_of(-(is_signed && ((const uint8_t *)bytes)[width - 1] >> 7));

    memcpy(value.words, bytes, width);
    return value;
}

struct tam_wide tam_wide_multiply(struct tam_wide a, struct tam_wide b)
{
    struct tam_wide product = {0};

    if (tam_wide_fits_64(a) && tam_wide_fits_64(b))
        return tam_wide_of((tam_int128)(int64_t)a.words[0] * (int64_t)b.words[0]);
    for (size_t i = 0; i < LIMBS; i++) {
        tam_uint128 carry = 0;

        for (size_t j = 0; i + j < LIMBS; j++, carry >>= 64) {
            carry += (tam_uint128)a.words[i] * b.words[j] + product.words[i + j];
            product.words[i + j] = (uint64_t)carry;
        }
    }
    return product;
}

/* Divides numbers that are not negative. Replaces *a with the quotient, and returns the remainder.
 */
static struct tam_wide divide_magnitudes(struct tam_wide *a, struct tam_wide b)
{
    const size_t limbs = tam_limbs_used(a->words, LIMBS);
    struct tam_wide rest = {0};

    if (tam_limbs_used(b.words, LIMBS) == 1)
        return tam_wide_of(tam_limbs_divide(a->words, limbs, b.words[0]));
    for (size_t bit = 64 * limbs; bit--;) {
        uint64_t *word = &a->words[bit / 64];

        tam_limbs_multiply_add(rest.words, LIMBS, 2, *word >> bit % 64 & 1);
        *word &= ~(UINT64_C(1) << bit % 64);
        if (!tam_wide_less(rest, b)) {
            rest = tam_wide_subtract(rest, b);
            *word |= UINT64_C(1) << bit % 64;
        }
    }
    return rest;
}

struct tam_wide tam_wide_divide(struct tam_wide a, struct tam_wide b, struct tam_wide *remainder)
{
    struct tam_wide quotient = tam_wide_magnitude(a);

    *remainder = divide_magnitudes(&quotient, tam_wide_magnitude(b));
    if (tam_wide_is_negative(a))
        *remainder = tam_wide_negate(*remainder);
    return tam_wide_is_negative(a) != tam_wide_is_negative(b) ? tam_wide_negate(quotient)
                                                              : quotient;
}

struct tam_wide tam_wide_floor_divide(struct tam_wide a, struct tam_wide b,
                                      struct tam_wide *remainder)
{
    const struct tam_wide quotient = tam_wide_divide(a, b, remainder);

    if (!tam_wide_is_negative(*remainder))
        return quotient;
    *remainder = tam_wide_add(*remainder, b);
    return tam_wide_subtract(quotient, tam_wide_of(1));
}

struct tam_wide tam_wide_power_of_ten(int64_t exponent)
{
    struct tam_wide power = tam_wide_of(1);

    while (exponent--)
        tam_limbs_multiply_add(power.words, LIMBS, 10, 0);
    return power;
}

double tam_wide_size(struct tam_wide a)
{
    double size = 0;

    a = tam_wide_magnitude(a);
    for (size_t i = LIMBS; i--;)
        size = size * 0x1p64 + (double)a.words[i];
    return size;
}
