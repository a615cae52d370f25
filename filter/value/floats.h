/* Where a value lies among the floats of 2, 4 or 8 bytes. A host that flushes denormals to zero, or
 * rounds another way, changes nothing. */
#ifndef TAMIS_FILTER_VALUE_FLOATS_H
#define TAMIS_FILTER_VALUE_FLOATS_H

#include "filter/value/number.h"

/* Floats in order are the integers in order, if a float counts as its bits without the sign, and
 * with a minus if negative. Both zeros are ordinal 0, and NaN is one above infinity. */
int64_t tam_float_infinity(size_t width);
int64_t tam_float_ordinal(uint64_t bits, size_t width);
uint64_t tam_float_bits(int64_t ordinal, size_t width);
double tam_float_value(uint64_t bits, size_t width);

/* The greatest float that is not above a value, and whether it is the value. */
struct tam_float_place {
    int64_t ordinal;
    bool exact;
};

struct tam_float_place tam_place_double(double value, size_t width);

/* With `round`, the number first becomes the nearest float, unless that would overflow. */
struct tam_float_place tam_place_number(struct tam_number number, size_t width, bool round);

#endif
