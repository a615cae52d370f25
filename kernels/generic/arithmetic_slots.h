/* The slots of arithmetic, for a file that has defined their loops. */
#ifndef TAMIS_KERNELS_GENERIC_ARITHMETIC_SLOTS_H
#define TAMIS_KERNELS_GENERIC_ARITHMETIC_SLOTS_H

#include "kernels/slots/arithmetic.h"

static void add_integers(int64_t *out, const void *a, const void *b, size_t n)
{
    integers(out, a, b, n, TAM_ADD);
}

static void subtract_integers(int64_t *out, const void *a, const void *b, size_t n)
{
    integers(out, a, b, n, TAM_SUBTRACT);
}

static inline void multiply_integers(int64_t *out, const void *a, const void *b, size_t n)
{
    integers(out, a, b, n, TAM_MULTIPLY);
}

static bool small_product(int64_t *out, const void *a, const void *b, size_t n)
{
    return small_integers(out, a, b, n, NULL);
}

static bool small_sum(int64_t *out, const void *a, const void *b, size_t n,
                      struct tam_weights weights)
{
    return small_integers(out, a, b, n, &weights);
}

static void add_floats(double *out, const void *a, const void *b, size_t n)
{
    floats(out, a, b, n, TAM_ADD);
}

static void subtract_floats(double *out, const void *a, const void *b, size_t n)
{
    floats(out, a, b, n, TAM_SUBTRACT);
}

static void multiply_floats(double *out, const void *a, const void *b, size_t n)
{
    floats(out, a, b, n, TAM_MULTIPLY);
}

static void divide_floats(double *out, const void *a, const void *b, size_t n)
{
    floats(out, a, b, n, TAM_DIVIDE);
}

static void years(int64_t *out, const void *days, size_t n)
{
    calendar(out, days, n, TAM_YEAR);
}

static void months(int64_t *out, const void *days, size_t n)
{
    calendar(out, days, n, TAM_MONTH);
}

static void days_of_month(int64_t *out, const void *days, size_t n)
{
    calendar(out, days, n, TAM_DAY_OF_MONTH);
}

static inline void install_arithmetic(struct tam_arithmetic_slots *slots)
{
    slots->integers[TAM_ADD] = add_integers;
    slots->integers[TAM_SUBTRACT] = subtract_integers;
    slots->small_product = small_product;
    slots->small_sum = small_sum;
    slots->floats[TAM_ADD] = add_floats;
    slots->floats[TAM_SUBTRACT] = subtract_floats;
    slots->floats[TAM_MULTIPLY] = multiply_floats;
    slots->floats[TAM_DIVIDE] = divide_floats;
    slots->to_double = to_double;
    slots->calendar[TAM_YEAR] = years;
    slots->calendar[TAM_MONTH] = months;
    slots->calendar[TAM_DAY_OF_MONTH] = days_of_month;
    slots->change_case = change_case;
}

static inline void install_integer_product(struct tam_arithmetic_slots *slots)
{
    slots->integers[TAM_MULTIPLY] = multiply_integers;
}

#endif
