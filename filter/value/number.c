#include "filter/value/number.h"

#include <stdio.h>
#include <string.h>

#include "arrow/print.h"
#include "base/utf8.h"

static size_t count_digits(const char *text)
{
    size_t n = 0;

    while (tam_is_digit(text[n]))
        n++;
    return n;
}

size_t tam_number_length(const char *text)
{
    size_t length = count_digits(text);

    if (text[length] == '.' && (length || tam_is_digit(text[1])))
        length += 1 + count_digits(text + length + 1);
    if (length && tam_to_lower(text[length]) == 'e') {
        const size_t sign = text[length + 1] == '+' || text[length + 1] == '-';
        const size_t digits = count_digits(text + length + 1 + sign);

        length += digits ? 1 + sign + digits : 0;
    }
    return length;
}

static struct tam_number trim(struct tam_number number)
{
    for (; number.n_digits && number.digits[0] == '0'; number.point--) {
        number.digits++;
        number.n_digits--;
    }
    while (number.n_digits && number.digits[number.n_digits - 1] == '0')
        number.n_digits--;
    return number.n_digits ? number : (struct tam_number){.digits = ""};
}

/* Saturates far beyond any column's range and scale. */
static int64_t parse_exponent(const char *text, size_t length)
{
    int64_t value = 0;

    for (size_t i = !tam_is_digit(*text); i < length; i++)
        value = TAM_MIN(value * 10 + (text[i] - '0'), INT64_C(1) << 56);
    return *text == '-' ? -value : value;
}

/* Whatever is not a digit is the decimal point, so this also reads printf's in any locale. */
struct tam_number tam_number_parse(const char *text, size_t length, char *room)
{
    struct tam_number number = {.digits = room};
    bool in_fraction = false;

    for (size_t i = 0; i < length; i++) {
        if (tam_to_lower(text[i]) == 'e') {
            number.point += parse_exponent(text + i + 1, length - i - 1);
            break;
        }
        if (tam_is_digit(text[i])) {
            room[number.n_digits++] = text[i];
            number.point += !in_fraction;
        } else {
            in_fraction = true;
        }
    }
    return trim(number);
}

struct tam_number tam_number_of_double(double finite, char room[TAM_DOUBLE_DIGITS])
{
    /* No double has more than 767 significant digits, and printf gives them all exactly. */
    const int length = snprintf(room, TAM_DOUBLE_DIGITS, "%.766e", finite);
    const bool negative = room[0] == '-';
    struct tam_number number = tam_number_parse(room + negative, (size_t)length - negative, room);

    number.negative = negative && number.n_digits;
    return number;
}

struct tam_number tam_number_of_integer(const void *bytes, size_t width, bool is_signed,
                                        int32_t scale, char room[TAM_INTEGER_DIGITS])
{
    const char *end = tam_print_wide(room, bytes, width, is_signed);
    const bool negative = room[0] == '-';
    const size_t n = (size_t)(end - room) - negative;

    return trim((struct tam_number){room + negative, n, (int64_t)n - scale, negative});
}

int tam_number_compare(struct tam_number a, struct tam_number b)
{
    const int sign_a = a.negative ? -1 : a.n_digits > 0, sign_b = b.negative ? -1 : b.n_digits > 0;

    if (sign_a != sign_b)
        return sign_a < sign_b ? -1 : 1;
    if (a.point != b.point)
        return a.point < b.point ? -sign_a : sign_a;

    const int order = tam_bytes_compare((struct tam_bytes){(const uint8_t *)a.digits, a.n_digits},
                                        (struct tam_bytes){(const uint8_t *)b.digits, b.n_digits});

    return sign_a * ((order > 0) - (order < 0));
}

struct tam_number tam_number_round(struct tam_number number, int64_t scale, char *room)
{
    const int64_t kept = number.point + scale;

    if (tam_number_fits_scale(number, scale))
        return number;
    number.n_digits = (size_t)TAM_MAX(kept, 0);
    if (kept < 0 || number.digits[kept] < '5')
        return trim(number);

    while (number.n_digits && number.digits[number.n_digits - 1] == '9')
        number.n_digits--;
    if (!number.n_digits)
        return (struct tam_number){"1", 1, number.point + 1, number.negative};
    number.digits = memcpy(room, number.digits, number.n_digits);
    room[number.n_digits - 1]++;
    return number;
}

struct tam_wide tam_number_floor(struct tam_number number, int64_t scale)
{
    const int64_t whole_digits = number.n_digits ? TAM_MIN(number.point + scale, 80) : 0;
    struct tam_wide value = {{0}};

    /* As many digits at a time as one limb holds. */
    for (int64_t i = 0; i < whole_digits;) {
        uint64_t digits = 0, power = 1;

        for (const int64_t end = TAM_MIN(i + 19, whole_digits); i < end; i++, power *= 10)
            digits =
                digits * 10 + ((size_t)i < number.n_digits ? (uint64_t)number.digits[i] - '0' : 0);
        tam_limbs_multiply_add(value.words, TAM_COUNT(value.words), power, digits);
    }
    if (!number.negative)
        return value;
    return tam_wide_subtract(tam_wide_of(tam_number_fits_scale(number, scale) ? 0 : -1), value);
}
