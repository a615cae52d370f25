#include "filter/value/floats.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernels/value.h"

static int fraction_bits(size_t width)
{
    return width == 2 ? 10 : width == 4 ? 23 : 52;
}

static int exponent_bias(size_t width)
{
    return width == 2 ? 15 : width == 4 ? 127 : 1023;
}

int64_t tam_float_infinity(size_t width)
{
    return (int64_t)tam_infinity_bits(width);
}

int64_t tam_float_ordinal(uint64_t bits, size_t width)
{
    return tam_bits_are_nan(bits, width) ? tam_float_infinity(width) + 1
                                         : tam_float_rank(bits, width);
}

uint64_t tam_float_bits(int64_t ordinal, size_t width)
{
    return ordinal < 0 ? (uint64_t)-ordinal | tam_sign_bit(width) : (uint64_t)ordinal;
}

double tam_float_value(uint64_t bits, size_t width)
{
    const int64_t ordinal = tam_float_ordinal(bits, width), magnitude = llabs(ordinal);
    const int shift = fraction_bits(width), exponent = TAM_MAX((int)(magnitude >> shift), 1);
    double value;

    if (width == 8) {
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (magnitude >= tam_float_infinity(width))
        value = magnitude > tam_float_infinity(width) ? NAN : INFINITY;
    else
        value = ldexp((double)(magnitude - ((int64_t)(exponent - 1) << shift)),
                      exponent - exponent_bias(width) - shift);
    return ordinal < 0 ? -value : value;
}

static int64_t double_ordinal(double value)
{
    return tam_float_ordinal(tam_load_uint(&value, 0, 8), 8);
}

/* A finite magnitude, cut down to a narrower float. */
struct cut {
    int64_t magnitude;
    enum { NOTHING, UNDER_HALF, HALF, OVER_HALF } lost;
};

static struct cut cut_down(int64_t magnitude, size_t width)
{
    const int from = TAM_MAX((int)(magnitude >> 52), 1);
    const int to = from - exponent_bias(8) + exponent_bias(width);
    const int64_t significand = magnitude - ((int64_t)(from - 1) << 52);
    const int shift = TAM_MIN(52 - fraction_bits(width) + TAM_MAX(1 - to, 0), 60);

    if (to > 2 * exponent_bias(width))
        return (struct cut){tam_float_infinity(width) - 1, OVER_HALF};

    const int64_t unit = INT64_C(1) << shift, twice_rest = 2 * (significand & (unit - 1));

    return (struct cut){((int64_t)TAM_MAX(to - 1, 0) << fraction_bits(width)) +
                            (significand >> shift),
                        !twice_rest          ? NOTHING
                        : twice_rest < unit  ? UNDER_HALF
                        : twice_rest == unit ? HALF
                                             : OVER_HALF};
}

static struct tam_float_place with_sign(int64_t magnitude, bool exact, bool negative)
{
    return (struct tam_float_place){negative ? -magnitude - !exact : magnitude, exact};
}

struct tam_float_place tam_place_double(double value, size_t width)
{
    const int64_t ordinal = double_ordinal(value), beyond = llabs(ordinal) - tam_float_infinity(8);

    if (beyond >= 0)
        return with_sign(tam_float_infinity(width) + beyond, true, ordinal < 0);

    const struct cut cut = cut_down(llabs(ordinal), width);

    return with_sign(cut.magnitude, cut.lost == NOTHING, ordinal < 0);
}

/* Without a decimal point strtod() reads the same in every locale. Digits past those of any tie
 * between doubles matter only in that they are not all zero. */
static double nearest_double(struct tam_number number, char room[TAM_DOUBLE_DIGITS])
{
    size_t n = TAM_MIN(number.n_digits, TAM_DOUBLE_DIGITS - 30);

    room[0] = '0';
    memcpy(room + 1, number.digits, n);
    if (n < number.n_digits)
        room[++n] = '1';
    snprintf(room + 1 + n, 24, "e%" PRId64, number.point - (int64_t)n);

    /* strtod() would round in whatever way the host has set. */
    const int host = fegetround();

    fesetround(FE_TONEAREST);

    const double nearest = strtod(room, NULL);

    fesetround(host);
    return nearest;
}

struct tam_float_place tam_place_number(struct tam_number number, size_t width, bool round)
{
    const int64_t largest = tam_float_infinity(width) - 1;
    const bool negative = number.negative;
    char room[TAM_DOUBLE_DIGITS];

    number.negative = false;

    const double nearest = nearest_double(number, room);

    if (isinf(nearest))
        return with_sign(largest, false, negative);

    const struct cut cut = cut_down(double_ordinal(nearest), width);
    /* The double stands for the number, unless it falls right on the line that decides. */
    const int excess = cut.lost == (round ? HALF : NOTHING)
                           ? tam_number_compare(number, tam_number_of_double(nearest, room))
                           : 0;

    if (!round)
        return with_sign(cut.magnitude - (excess < 0), cut.lost == NOTHING && !excess, negative);

    const bool up =
        cut.lost == HALF ? excess > 0 || (!excess && cut.magnitude % 2) : cut.lost == OVER_HALF;

    return up && cut.magnitude == largest ? with_sign(largest, false, negative)
                                          : with_sign(cut.magnitude + up, true, negative);
}
