/* Locates a number among the floats of 2, 4 or 8 bytes, so that it can be compared with them
 * exactly. The results are the same if the host flushes denormals to zero or sets another rounding
 * mode. */
#ifndef TAMIS_FILTER_VALUE_FLOATS_H
#define TAMIS_FILTER_VALUE_FLOATS_H

#include "filter/value/number.h"

/* A float's ordinal is an integer that sorts as the float does: its bits without the sign, negated
 * if the float is negative. Both zeros have the ordinal 0, and NaN has that of infinity plus one.
 * These functions give the ordinal of infinity, and convert between bits, ordinals and values. */
int64_t tam_float_infinity(size_t width);
int64_t tam_float_ordinal(uint64_t bits, size_t width);
uint64_t tam_float_bits(int64_t ordinal, size_t width);
double tam_float_value(uint64_t bits, size_t width);

static inline double tam_float_of_ordinal(int64_t ordinal, size_t width)
{
    return tam_float_value(tam_float_bits(ordinal, width), width);
}

/* The greatest float that is not above some value, and whether it equals that value. */
struct tam_float_place {
    int64_t ordinal;
    bool exact;
};

struct tam_float_place tam_place_double(double value, size_t width);

/* If `round` is set, the number is first rounded to the nearest float, unless that would
 * overflow. */
struct tam_float_place tam_place_number(struct tam_number number, size_t width, bool round);

#endif
