/* Multiplies, divides and compares the integers of 320 bits that number.h defines. */
#ifndef TAMIS_FILTER_VALUE_WIDE_H
#define TAMIS_FILTER_VALUE_WIDE_H

#include "filter/value/number.h"

static inline bool tam_wide_is_negative(struct tam_wide a)
{
    return a.words[4] >> 63;
}

static inline struct tam_wide tam_wide_negate(struct tam_wide a)
{
    tam_limbs_negate(a.words, TAM_COUNT(a.words));
    return a;
}

static inline struct tam_wide tam_wide_magnitude(struct tam_wide a)
{
    return tam_wide_is_negative(a) ? tam_wide_negate(a) : a;
}

static inline bool tam_wide_fits_64(struct tam_wide a)
{
    const uint64_t sign = -(a.words[0] >> 63);

    return a.words[1] == sign && a.words[2] == sign && a.words[3] == sign && a.words[4] == sign;
}

static inline bool tam_wide_is_zero(struct tam_wide a)
{
    return !a.words[0] && tam_wide_fits_64(a);
}

static inline bool tam_wide_less(struct tam_wide a, struct tam_wide b)
{
    return tam_wide_is_negative(tam_wide_subtract(a, b));
}

/* Reads a little-endian integer of 1 to 32 bytes. */
struct tam_wide tam_wide_load(const void *bytes, size_t width, bool is_signed);

/* Wraps if the product does not fit. */
struct tam_wide tam_wide_multiply(struct tam_wide a, struct tam_wide b);

/* Rounds towards zero, so the remainder has the sign of a. `b` must not be 0. */
struct tam_wide tam_wide_divide(struct tam_wide a, struct tam_wide b, struct tam_wide *remainder);

/* Rounds down, so the remainder is never negative. `b` must be above 0. */
struct tam_wide tam_wide_floor_divide(struct tam_wide a, struct tam_wide b,
                                      struct tam_wide *remainder);

/* 10^exponent, for an exponent from 0 to 95. */
struct tam_wide tam_wide_power_of_ten(int64_t exponent);

/* The magnitude, with an error of a few units in the last place. */
double tam_wide_size(struct tam_wide a);

#endif
