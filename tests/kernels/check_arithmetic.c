#include "tests/kernels/check_arithmetic.h"

#include <fenv.h>

#include "kernels/value.h"

/* Room for an output, which half of the time is a copy of *input that takes its place. */
static void *output_for(struct trial *t, const uint8_t **input, size_t width)
{
    uint8_t *out = trial_buffer(t, t->n * width, width);

    if (random_below(t, 2))
        *input = memcpy(out, *input, t->n * width);
    return out;
}

void check_integer_operation(struct trial *t)
{
    const uint8_t *in[2] = {random_values(t, TAM_SIGNED, 8), random_values(t, TAM_SIGNED, 8)};
    int64_t *want = trial_buffer(t, 8 * t->n, 8), *got = output_for(t, &in[random_below(t, 2)], 8);

    t->reference->arithmetic.integers[t->slot](want, in[0], in[1], t->n);
    t->tested->arithmetic.integers[t->slot](got, in[0], in[1], t->n);
    trial_same(t, "integers", want, got, 8 * t->n);
}

/* Integers that fit in int32, but a third of the time for one that barely does not. */
static const uint8_t *random_small(struct trial *t)
{
    const uint8_t *small = random_values(t, TAM_SIGNED, 4);
    uint8_t *values = trial_buffer(t, 8 * t->n, 8);

    for (size_t i = 0; i < t->n; i++)
        tam_store_int(values, i, 8, tam_load_int(small, i, 4));
    if (t->n && !random_below(t, 3))
        tam_store_int(values, random_below(t, t->n), 8,
                      random_below(t, 2) ? INT32_MAX + INT64_C(1) : INT32_MIN - INT64_C(1));
    return values;
}

static void check_small(struct trial *t, const struct tam_weights *weights)
{
    const uint8_t *in[2] = {random_small(t), random_small(t)};
    int64_t *out[2] = {trial_buffer(t, 8 * t->n, 8), output_for(t, &in[random_below(t, 2)], 8)};
    bool fit[2];

    for (size_t i = 0; i < 2; i++) {
        const struct tam_arithmetic_slots *slots = &(i ? t->tested : t->reference)->arithmetic;

        fit[i] = weights ? slots->small_sum(out[i], in[0], in[1], t->n, *weights)
                         : slots->small_product(out[i], in[0], in[1], t->n);
    }
    trial_same_size(t, "verdict", fit[0], fit[1]);
    if (fit[0])
        trial_same(t, "integers", out[0], out[1], 8 * t->n);
}

void check_small_product(struct trial *t)
{
    check_small(t, NULL);
}

void check_small_sum(struct trial *t)
{
    static const int32_t some[] = {1, -1, 0, 100, -7, INT32_MAX, INT32_MIN};

    check_small(t, &(struct tam_weights){some[random_below(t, TAM_COUNT(some))],
                                         some[random_below(t, TAM_COUNT(some))]});
}

static void unify_nans(double *values, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (tam_bits_are_nan(tam_load_uint(values, i, 8), 8))
            tam_store_int(values, i, 8, -1);
}

void check_float_operation(struct trial *t)
{
    const uint8_t *in[2] = {random_values(t, TAM_FLOAT, 8), random_values(t, TAM_FLOAT, 8)};
    double *want = trial_buffer(t, 8 * t->n, 8), *got = output_for(t, &in[random_below(t, 2)], 8);

    t->reference->arithmetic.floats[t->slot](want, in[0], in[1], t->n);
    t->tested->arithmetic.floats[t->slot](got, in[0], in[1], t->n);
    unify_nans(want, t->n);
    unify_nans(got, t->n);
    trial_same(t, "floats", want, got, 8 * t->n);
}

/* Integers up to a magnitude, among which are both ends. A few rows lie beyond it. */
static const uint8_t *random_up_to(struct trial *t, int64_t most)
{
    uint8_t *values = random_values(t, TAM_SIGNED, 8);

    for (size_t i = 0; i < t->n; i++) {
        const int64_t value = tam_load_int(values, i, 8);
        const size_t choice = random_below(t, 32);

        if (choice)
            tam_store_int(values, i, 8, choice > 2 ? value % most : choice == 1 ? most : -most);
    }
    return values;
}

/* Compares the results of the rows whose input is within that magnitude. */
static void same_up_to(struct trial *t, const uint8_t *in, int64_t most, void *want, void *got)
{
    for (size_t i = 0; i < t->n; i++)
        if (tam_load_int(in, i, 8) > most || tam_load_int(in, i, 8) < -most)
            tam_store_int(got, i, 8, tam_load_int(want, i, 8));
    trial_same(t, "results", want, got, 8 * t->n);
}

void check_to_double(struct trial *t)
{
    const uint8_t *values = random_up_to(t, TAM_MOST_TO_DOUBLE), *in = values;
    double *want = trial_buffer(t, 8 * t->n, 8), *got = output_for(t, &in, 8);

    t->reference->arithmetic.to_double(want, values, t->n);
    fesetround(random_below(t, 2) ? FE_DOWNWARD : FE_TONEAREST);
    t->tested->arithmetic.to_double(got, in, t->n);
    fesetround(FE_TONEAREST);
    same_up_to(t, values, TAM_MOST_TO_DOUBLE, want, got);
}

void check_calendar(struct trial *t)
{
    const uint8_t *days = random_up_to(t, TAM_MOST_CALENDAR_DAYS), *in = days;
    int64_t *want = trial_buffer(t, 8 * t->n, 8), *got = output_for(t, &in, 8);

    t->reference->arithmetic.calendar[t->slot](want, days, t->n);
    t->tested->arithmetic.calendar[t->slot](got, in, t->n);
    same_up_to(t, days, TAM_MOST_CALENDAR_DAYS, want, got);
}

/* Any bytes, or ASCII, or ASCII but for one byte. */
void check_change_case(struct trial *t)
{
    uint8_t *bytes = random_bytes(t, t->n);
    const size_t kind = random_below(t, 3);
    const bool to_upper = random_below(t, 2);

    for (size_t i = 0; kind && i < t->n; i++)
        bytes[i] &= 0x7f;
    if (kind == 2 && t->n)
        bytes[random_below(t, t->n)] |= 0x80;

    const uint8_t *in = bytes;
    uint8_t *want = trial_buffer(t, t->n, 1), *got = output_for(t, &in, 1);

    trial_same_size(t, "verdict", t->reference->arithmetic.change_case(want, bytes, t->n, to_upper),
                    t->tested->arithmetic.change_case(got, in, t->n, to_upper));
    trial_same(t, "bytes", want, got, t->n);
}
