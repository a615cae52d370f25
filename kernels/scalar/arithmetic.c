#include "kernels/slots/arithmetic.h"
#include "kernels/calendar.h"

static TAM_INLINE void integers(int64_t *out, const void *a, const void *b, size_t n,
                                enum tam_operation op)
{
    for (size_t i = 0; i < n; i++) {
        const uint64_t x = tam_load_uint(a, i, 8), y = tam_load_uint(b, i, 8);

        out[i] = (int64_t)(op == TAM_ADD ? x + y : op == TAM_SUBTRACT ? x - y : x * y);
    }
}

static TAM_INLINE bool small_integers(int64_t *out, const void *a, const void *b, size_t n,
                                      const struct tam_weights *weights)
{
    uint64_t biased = 0;

    for (size_t i = 0; i < n; i++) {
        const uint64_t x = tam_load_uint(a, i, 8), y = tam_load_uint(b, i, 8);

        biased |= (x - (uint64_t)INT32_MIN) | (y - (uint64_t)INT32_MIN);
        out[i] = (int64_t)(weights ? x * (uint64_t)weights->a + y * (uint64_t)weights->b : x * y);
    }
    return biased <= UINT32_MAX;
}

static TAM_INLINE void floats(double *out, const uint8_t *a, const uint8_t *b, size_t n,
                              enum tam_operation op)
{
    for (size_t i = 0; i < n; i++) {
        double x, y;

        memcpy(&x, a + 8 * i, 8);
        memcpy(&y, b + 8 * i, 8);
        if (op == TAM_ADD || op == TAM_SUBTRACT)
            out[i] = op == TAM_ADD ? x + y : x - y;
        else
            out[i] = op == TAM_MULTIPLY ? x * y : x / y;
    }
}

static void to_double(double *out, const void *values, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (double)tam_load_int(values, i, 8);
}

static TAM_INLINE void calendar(int64_t *out, const void *days, size_t n,
                                enum tam_calendar_part part)
{
    for (size_t i = 0; i < n; i++) {
        const uint32_t day = (uint32_t)tam_load_uint(days, i, 8) + TAM_DAYS_BEFORE_1970;
        const uint32_t quarters = 4 * day + 3;
        const uint32_t in_century = quarters % TAM_DAYS_IN_400_YEARS | 3;
        const uint32_t year =
            100 * (quarters / TAM_DAYS_IN_400_YEARS) + in_century / TAM_DAYS_IN_4_YEARS;
        const uint32_t in_year = in_century % TAM_DAYS_IN_4_YEARS / 4;
        const uint32_t month = (5 * in_year + 461) / 153;

        if (part == TAM_YEAR)
            out[i] = (int64_t)year + (month > 12) - TAM_YEARS_BEFORE_0;
        else if (part == TAM_MONTH)
            out[i] = month > 12 ? month - 12 : month;
        else
            out[i] = (5 * in_year + 461) % 153 / 5 + 1;
    }
}

static bool change_case(uint8_t *out, const void *bytes, size_t size, bool to_upper)
{
    const uint8_t *in = bytes, first = to_upper ? 'a' : 'A';
    uint8_t seen = 0;

    for (size_t i = 0; i < size; i++) {
        const uint8_t byte = in[i];

        seen |= byte;
        out[i] = (uint8_t)(byte - first) < 26 ? byte ^ 0x20 : byte;
    }
    return seen < 0x80;
}

#include "kernels/generic/arithmetic_slots.h"

void tam_arithmetic_scalar(struct tam_arithmetic_slots *slots)
{
    install_arithmetic(slots);
    install_integer_product(slots);
}
