/* Converts one half-precision float to a double. */
#ifndef TAMIS_BASE_FLOAT16_H
#define TAMIS_BASE_FLOAT16_H

#include <math.h>
#include <stdint.h>

static inline double tam_float16_value(uint16_t bits)
{
    const int exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
    double magnitude;

    if (exponent == 0x1f)
        magnitude = fraction ? NAN : INFINITY;
    else
        magnitude = exponent ? ldexp(fraction + 0x400, exponent - 25) : ldexp(fraction, -24);
    return bits & 0x8000 ? -magnitude : magnitude;
}

#endif
