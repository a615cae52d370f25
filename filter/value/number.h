/* Exact numbers, held as strings of decimal digits. This form represents any literal, integer,
 * decimal or finite float without loss, and can be scaled, rounded and compared without big-number
 * arithmetic. */
#ifndef TAMIS_FILTER_VALUE_NUMBER_H
#define TAMIS_FILTER_VALUE_NUMBER_H

#include "arrow/field.h"
#include "base/limbs.h"

/* The number 0.DIGITS * 10^point. The digits have no leading or trailing 0, so zero has no
 * digits. */
struct tam_number {
    const char *digits;
    size_t n_digits;
    int64_t point;
    bool negative;
};

/* Room for the digits of a 256-bit integer, and of a double. */
enum { TAM_INTEGER_DIGITS = 96, TAM_DOUBLE_DIGITS = 800 };

/* The length of the unsigned number at `text`, such as 12, 1.5, .5 or 1e-7; 0 if there is none. */
size_t tam_number_length(const char *text);

/* Parses a number that tam_number_length() measured. The digits are stored in `room`, which must
 * have `length` bytes. */
struct tam_number tam_number_parse(const char *text, size_t length, char *room);

/* Converts a little-endian integer of up to 32 bytes, divided by 10^scale. */
struct tam_number tam_number_of_integer(const void *bytes, size_t width, bool is_signed,
                                        int32_t scale, char room[TAM_INTEGER_DIGITS]);

struct tam_number tam_number_of_double(double finite, char room[TAM_DOUBLE_DIGITS]);

int tam_number_compare(struct tam_number a, struct tam_number b);

/* Whether it has no digit beyond `scale` decimals. */
static inline bool tam_number_fits_scale(struct tam_number number, int64_t scale)
{
    return !number.n_digits || (int64_t)number.n_digits <= number.point + scale;
}

/* Rounds half away from zero to `scale` decimals. `room` must have a byte for each digit of the
 * number. */
struct tam_number tam_number_round(struct tam_number number, int64_t scale, char *room);

/* A 320-bit two's complement integer, which is wider than any column's values. */
struct tam_wide {
    uint64_t words[5];
};

static inline struct tam_wide tam_wide_of(tam_int128 value)
{
    const uint64_t sign = value < 0 ? UINT64_MAX : 0;

    return (struct tam_wide){{(uint64_t)value, (uint64_t)(value >> 64), sign, sign, sign}};
}

static inline struct tam_wide tam_wide_add(struct tam_wide a, struct tam_wide b)
{
    tam_uint128 carry = 0;

    for (size_t i = 0; i < TAM_COUNT(a.words); i++, carry >>= 64) {
        carry += (tam_uint128)a.words[i] + b.words[i];
        a.words[i] = (uint64_t)carry;
    }
    return a;
}

static inline struct tam_wide tam_wide_subtract(struct tam_wide a, struct tam_wide b)
{
    tam_limbs_negate(b.words, TAM_COUNT(b.words));
    return tam_wide_add(a, b);
}

/* Returns floor(number * 10^scale). If that is far outside 256 bits, returns some other value that
 * is also outside them. */
struct tam_wide tam_number_floor(struct tam_number number, int64_t scale);

#endif
