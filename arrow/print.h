/* Formats numbers, dates and times as text, independently of the locale. Each function writes at
 * most TAM_SCALAR_MAX bytes to `out`, without a NUL, and returns the end of what it wrote. */
#ifndef TAMIS_ARROW_PRINT_H
#define TAMIS_ARROW_PRINT_H

#include "arrow/field.h"
#include "base/bits.h"
#include "base/shortest.h"

#define TAM_SCALAR_MAX 192

/* Pads with leading zeros to `least_digits`, which is at most 20. */
char *tam_print_uint(char *out, uint64_t value, int least_digits);
char *tam_print_int(char *out, int64_t value);

/* Prints a little-endian integer of up to 40 bytes. */
char *tam_print_wide(char *out, const void *value, size_t width, bool is_signed);

/* Prints value / 10^scale, where `value` is a signed integer as for tam_print_wide(). */
char *tam_print_decimal(char *out, const void *value, size_t width, int32_t scale);

/* Prints a float of 2, 4 or 8 bytes, given as its bits, with the fewest digits that parse back to
 * it. The special values are NaN, Infinity and -Infinity. */
char *tam_print_float(char *out, struct tam_powers *powers, uint64_t bits, size_t width);

/* Prints a date, time, timestamp, duration or interval in ISO 8601. */
char *tam_print_temporal(char *out, const struct tam_field *field, const void *bytes);

/* Prints a value of any numeric or temporal field, with the matching function above. Only floats
 * use `powers`. */
char *tam_print_scalar(char *out, struct tam_powers *powers, const struct tam_field *field,
                       const void *value);

/* Writes the sign, if any, and returns the magnitude. */
static inline uint64_t tam_print_sign(char **out, int64_t value)
{
    if (value >= 0)
        return (uint64_t)value;
    *(*out)++ = '-';
    return -(uint64_t)value;
}

#endif
