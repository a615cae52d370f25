/* Formats integers, decimals and floats as text. See print.h. */
#include <stdlib.h>

#include "arrow/print.h"
#include "base/limbs.h"

enum { LIMB_DIGITS = 19, MAX_LIMBS = 5, MAX_PLAIN_SCALE = 76 };

static char *copy(char *out, const char *bytes, int size)
{
    memcpy(out, bytes, (size_t)size);
    return out + size;
}

static char *zeros(char *out, int count)
{
    memset(out, '0', (size_t)count);
    return out + count;
}

char *tam_print_uint(char *out, uint64_t value, int least_digits)
{
    int count = 1;

    for (uint64_t limit = 10; count <= LIMB_DIGITS && value >= limit; limit *= 10)
        count++;
    count = TAM_MAX(count, least_digits);
    for (int i = count - 1; i >= 0; i--, value /= 10)
        out[i] = (char)('0' + value % 10);
    return out + count;
}

char *tam_print_int(char *out, int64_t value)
{
    const uint64_t magnitude = tam_print_sign(&out, value);

    return tam_print_uint(out, magnitude, 1);
}

/* Digits, of which the last `fraction` > 0 stand after the point. */
static char *print_with_point(char *out, const char *digits, int count, int fraction)
{
    const int whole = TAM_MAX(count - fraction, 0);

    out = whole ? copy(out, digits, whole) : zeros(out, 1);
    *out++ = '.';
    return copy(zeros(out, fraction - (count - whole)), digits + whole, count - whole);
}

static char *print_exponent(char *out, int64_t exponent)
{
    out = copy(out, exponent < 0 ? "e-" : "e+", 2);
    return tam_print_uint(out, (uint64_t)llabs(exponent), 2);
}

/* Consumes the limbs. */
static char *print_limbs(char *out, uint64_t *limbs, size_t n)
{
    n = tam_limbs_used(limbs, n);
    if (n == 1)
        return tam_print_uint(out, limbs[0], 1);

    const uint64_t last = tam_limbs_divide(limbs, n, UINT64_C(10000000000000000000));

    return tam_print_uint(print_limbs(out, limbs, n), last, LIMB_DIGITS);
}

char *tam_print_wide(char *out, const void *value, size_t width, bool is_signed)
{
    const bool negative = is_signed && ((const uint8_t *)value)[width - 1] >> 7;
    uint64_t limbs[MAX_LIMBS];

    memset(limbs, negative ? 0xff : 0, sizeof limbs);
    memcpy(limbs, value, width);
    if (negative) {
        *out++ = '-';
        tam_limbs_negate(limbs, MAX_LIMBS);
    }
    return print_limbs(out, limbs, MAX_LIMBS);
}

char *tam_print_decimal(char *out, const void *value, size_t width, int32_t scale)
{
    char integer[TAM_SCALAR_MAX];
    const char *end = tam_print_wide(integer, value, width, true), *digits = integer;

    if (*digits == '-')
        *out++ = *digits++;

    const int count = (int)(end - digits);

    if (scale > 0 && scale <= MAX_PLAIN_SCALE)
        return print_with_point(out, digits, count, scale);
    out = copy(out, digits, count);
    return scale ? print_exponent(out, -(int64_t)scale) : out;
}

/* With a point or an exponent, so that a reader takes it for a float. */
static char *print_shortest(char *out, struct tam_shortest value)
{
    char digits[TAM_SCALAR_MAX];
    const int count = (int)(tam_print_uint(digits, value.digits, 1) - digits);
    const int magnitude = value.exponent + count - 1;

    if (magnitude < -4 || magnitude >= 16) {
        out = count > 1 ? print_with_point(out, digits, count, count - 1) : copy(out, digits, 1);
        return print_exponent(out, magnitude);
    }
    if (value.exponent < 0)
        return print_with_point(out, digits, count, -value.exponent);
    return copy(zeros(copy(out, digits, count), value.exponent), ".0", 2);
}

char *tam_print_float(char *out, struct tam_powers *powers, uint64_t bits, size_t width)
{
    const int fraction_bits = width == 8 ? 52 : width == 4 ? 23 : 10;
    const int exponent_bits = width == 8 ? 11 : width == 4 ? 8 : 5;
    const int sign_bit = fraction_bits + exponent_bits, special = (1 << exponent_bits) - 1;
    const uint64_t fraction = bits & tam_low_bits((size_t)fraction_bits);
    const int biased = (int)(bits >> fraction_bits) & special;

    if (biased == special && fraction)
        return copy(out, "NaN", 3);
    if (bits >> sign_bit)
        *out++ = '-';
    if (biased == special)
        return copy(out, "Infinity", 8);
    if (!biased && !fraction)
        return copy(out, "0.0", 3);

    const uint64_t significand = fraction | (uint64_t)(biased > 0) << fraction_bits;
    const int exponent = TAM_MAX(biased, 1) - special / 2 - fraction_bits;

    return print_shortest(out,
                          tam_shortest(powers, significand, exponent, !fraction && biased > 1));
}

char *tam_print_scalar(char *out, struct tam_powers *powers, const struct tam_field *field,
                       const void *value)
{
    const size_t width = field->width;

    switch (field->type) {
    case TAM_TYPE_INT:
        return tam_print_int(out, tam_load_int(value, 0, width));
    case TAM_TYPE_UINT:
        return tam_print_uint(out, tam_load_uint(value, 0, width), 1);
    case TAM_TYPE_FLOAT:
        return tam_print_float(out, powers, tam_load_uint(value, 0, width), width);
    case TAM_TYPE_DECIMAL:
        return tam_print_decimal(out, value, width, field->scale);
    default:
        return tam_print_temporal(out, field, value);
    }
}
