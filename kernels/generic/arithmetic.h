/* The loops of kernels/slots/arithmetic.h. Each takes two vectors at a time, and reads them before
 * it writes, as the output may be an input. */
#ifndef TAMIS_KERNELS_GENERIC_ARITHMETIC_H
#define TAMIS_KERNELS_GENERIC_ARITHMETIC_H

#include "kernels/calendar.h"
#include "kernels/slots/arithmetic.h"

#define STEP_BYTES (2 * VEC_BYTES)

typedef double lanes_double __attribute__((vector_size(VEC_BYTES)));
typedef int64_t signed_lanes_64 __attribute__((vector_size(VEC_BYTES)));
typedef int32_t signed_lanes_32 __attribute__((vector_size(VEC_BYTES)));

enum job { INTEGERS, FLOATS, TO_DOUBLE, CALENDAR };

static TAM_INLINE vec combine_integers(vec a, vec b, enum tam_operation op)
{
    if (op == TAM_MULTIPLY)
        return (vec)((lanes_64)a * (lanes_64)b);
    return op == TAM_ADD ? vec_add(a, b, 8) : vec_sub(a, b, 8);
}

static TAM_INLINE vec combine_floats(vec a, vec b, enum tam_operation op)
{
    const lanes_double x = (lanes_double)a, y = (lanes_double)b;

    if (op == TAM_ADD || op == TAM_SUBTRACT)
        return (vec)(op == TAM_ADD ? x + y : x - y);
    return (vec)(op == TAM_MULTIPLY ? x * y : x / y);
}

/* A tier defines CONVERTS_INT64 if it has an instruction for this. Otherwise the integer is added
 * to the bits of a float whose last place is worth 1, and that float is taken off again. */
static TAM_INLINE vec doubles_of(vec v)
{
#ifdef CONVERTS_INT64
    return (vec) __builtin_convertvector((signed_lanes_64)v, lanes_double);
#else
    const vec bias = vec_splat(0x4338000000000000, 8);
    const vec exact = (vec)((lanes_double)vec_add(v, bias, 8) - (lanes_double)bias);

    /* If the host rounds down, a difference of 0 is -0. */
    return vec_and(exact, vec_or(v, vec_splat(INT64_MAX, 8)));
#endif
}

/* Hides a factor. GCC would replace a product by a longer chain of shifts and sums. */
static TAM_INLINE lanes_32 factor(uint32_t value)
{
    __asm__("" : "+r"(value));
    return (lanes_32)vec_splat(value, 4);
}

/* The steps of kernels/calendar.h, with each division as a product that fits 32 bits and a shift.
 * The years that it gives count from the calendar's first. */
static TAM_INLINE lanes_32 part_of_days(lanes_32 days, enum tam_calendar_part part)
{
    const lanes_32 quarters = 4 * days + (4 * TAM_DAYS_BEFORE_1970 + 3);

    /* 2^34 / 146097, of only the leading bits. So it may be one short, which the rest shows. */
    const lanes_32 estimate = (quarters >> 12) * factor(117592) >> 22;
    const lanes_32 rest = quarters - estimate * factor(TAM_DAYS_IN_400_YEARS);
    const lanes_32 is_short = (lanes_32)((signed_lanes_32)rest > TAM_DAYS_IN_400_YEARS - 1);
    const lanes_32 in_century = (rest - (is_short & TAM_DAYS_IN_400_YEARS)) >> 2;

    /* Years with 25 bits of fraction: 2^25 / 365.25 for each day, and 7/8 of a day to start with.
     */
    const lanes_32 years = in_century * factor(91867) + 80384;

    /* The 306 days up to January end at 59 1/4 days before the next of these years. */
    if (part == TAM_YEAR)
        return (estimate - is_short) * factor(100) + ((years + 91867 * 237 / 4) >> 25);

    /* Months with 16 bits of fraction, of which a day is 2141, or 2^26 / 31345. */
    const lanes_32 in_year = in_century - ((years >> 25) * factor(TAM_DAYS_IN_4_YEARS) >> 2);
    const lanes_32 months = in_year * factor(2141) + 197913;

    if (part == TAM_MONTH)
        return (months >> 16) - ((lanes_32)((signed_lanes_32)in_year > 305) & 12);
    return ((months & 0xffff) * factor(31345) >> 26) + 1;
}

/* The days of the second vector go in the high halves of the first, which takes no shuffle. */
static TAM_INLINE void calendar_step(vec v[2], enum tam_calendar_part part)
{
    const lanes_64 days = ((lanes_64)v[0] & UINT32_MAX) | (lanes_64)v[1] << 32;
    const lanes_64 parts = (lanes_64)part_of_days((lanes_32)days, part);
    const uint64_t bias = part == TAM_YEAR ? TAM_YEARS_BEFORE_0 : 0;

    v[0] = (vec)((parts & UINT32_MAX) - bias);
    v[1] = (vec)((parts >> 32) - bias);
}

/* `variant` is the operation, or the part of the date. */
static TAM_INLINE void compute_step(uint8_t *out, const uint8_t *a, const uint8_t *b, enum job job,
                                    int variant)
{
    vec v[2] = {vec_load(a), vec_load(a + VEC_BYTES)};

    TAM_UNROLL
    for (size_t i = 0; i < 2; i++) {
        if (job == INTEGERS)
            v[i] = combine_integers(v[i], vec_load(b + i * VEC_BYTES), variant);
        else if (job == FLOATS)
            v[i] = combine_floats(v[i], vec_load(b + i * VEC_BYTES), variant);
        else if (job == TO_DOUBLE)
            v[i] = doubles_of(v[i]);
    }
    if (job == CALENDAR)
        calendar_step(v, variant);
    vec_store(out, v[0]);
    vec_store(out + VEC_BYTES, v[1]);
}

/* The last few bytes of an input, with zeros up to a whole step. */
struct last_step {
    uint8_t bytes[TAM_MAX(STEP_BYTES, 64)];
};

static TAM_NOINLINE void pad_step(struct last_step *last, const uint8_t *from, size_t size)
{
    copy_padded(last->bytes, from, size, sizeof last->bytes);
}

static TAM_NOINLINE void keep_step(uint8_t *to, const struct last_step *last, size_t size)
{
    TAM_HIDE_SIZE(size);
    memcpy(to, last->bytes, size);
}

static TAM_INLINE void compute(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t n,
                               enum job job, int variant)
{
    const size_t rest = 8 * n % STEP_BYTES, whole = 8 * n - rest;
    struct last_step x, y;

    NO_UNROLL
    for (size_t at = 0; at < whole; at += STEP_BYTES)
        compute_step(out + at, a + at, b + at, job, variant);
    if (!rest)
        return;
    pad_step(&x, a + whole, rest);
    if (job == INTEGERS || job == FLOATS)
        pad_step(&y, b + whole, rest);
    compute_step(x.bytes, x.bytes, y.bytes, job, variant);
    keep_step(out + whole, &x, rest);
}

static TAM_INLINE void integers(int64_t *out, const void *a, const void *b, size_t n,
                                enum tam_operation op)
{
    compute((uint8_t *)out, a, b, n, INTEGERS, op);
}

/* Returns the union of the bits of the inputs, each less INT32_MIN. So the high half of a lane
 * stays zero while they fit. Without weights it multiplies. */
static TAM_INLINE vec small_step(uint8_t *out, const uint8_t *a, const uint8_t *b,
                                 const struct tam_weights *weights)
{
    const vec least = vec_splat((uint64_t)INT32_MIN, 8);
    vec biased = vec_splat(0, 8);

    TAM_UNROLL
    for (size_t at = 0; at < STEP_BYTES; at += VEC_BYTES) {
        const vec x = vec_in_register(vec_load(a + at)), y = vec_in_register(vec_load(b + at));

        biased = vec_or(biased, vec_or(vec_sub(x, least, 8), vec_sub(y, least, 8)));
        vec_store(out + at,
                  weights ? vec_add(vec_multiply_lows(x, vec_splat((uint64_t)weights->a, 8)),
                                    vec_multiply_lows(y, vec_splat((uint64_t)weights->b, 8)), 8)
                          : vec_multiply_lows(x, y));
    }
    return biased;
}

static TAM_INLINE bool small_integers(int64_t *results, const uint8_t *a, const uint8_t *b,
                                      size_t n, const struct tam_weights *weights)
{
    const size_t rest = 8 * n % STEP_BYTES, whole = 8 * n - rest;
    uint8_t *out = (uint8_t *)results;
    vec biased = vec_splat(0, 8);
    struct last_step x, y;

    if (rest) {
        pad_step(&x, a + whole, rest);
        pad_step(&y, b + whole, rest);
        biased = small_step(x.bytes, x.bytes, y.bytes, weights);
        keep_step(out + whole, &x, rest);
    }
    NO_UNROLL
    for (size_t at = 0; at < whole; at += STEP_BYTES)
        biased = vec_or(biased, small_step(out + at, a + at, b + at, weights));
    return vec_is_zero(vec_and(biased, vec_splat(~(uint64_t)UINT32_MAX, 8)));
}

static TAM_INLINE void floats(double *out, const void *a, const void *b, size_t n,
                              enum tam_operation op)
{
    compute((uint8_t *)out, a, b, n, FLOATS, op);
}

static void to_double(double *out, const void *values, size_t n)
{
    compute((uint8_t *)out, values, values, n, TO_DOUBLE, 0);
}

static TAM_INLINE void calendar(int64_t *out, const void *days, size_t n,
                                enum tam_calendar_part part)
{
    compute((uint8_t *)out, days, days, n, CALENDAR, part);
}

/* Returns the union of the bits of the bytes. `shift` moves the letters to change to the 26 least
 * signed bytes. */
static TAM_INLINE vec change_case_step(uint8_t *out, const uint8_t *in, vec shift)
{
    const vec v[2] = {vec_in_register(vec_load(in)), vec_in_register(vec_load(in + VEC_BYTES))};

    TAM_UNROLL
    for (size_t i = 0; i < 2; i++) {
        const vmask is_letter =
            vec_greater(vec_splat(0x80 + 26, 1), vec_add(v[i], shift, 1), TAM_SIGNED, 1);

        vec_store(out + i * VEC_BYTES,
                  vec_xor(v[i], vec_select(is_letter, vec_splat(0x20, 1), vec_splat(0, 1), 1)));
    }
    return vec_or(v[0], v[1]);
}

static bool change_case(uint8_t *out, const void *bytes, size_t size, bool to_upper)
{
    const size_t rest = size % STEP_BYTES, whole = size - rest;
    const vec shift = vec_splat(to_upper ? 0x80 - 'a' : 0x80 - 'A', 1);
    const uint8_t *in = bytes;
    vec seen = vec_splat(0, 1);
    struct last_step last;

    /* The last bytes come first, so that the loop keeps its vectors in registers. */
    if (rest) {
        pad_step(&last, in + whole, rest);
        seen = change_case_step(last.bytes, last.bytes, shift);
        keep_step(out + whole, &last, rest);
    }
    NO_UNROLL
    for (size_t at = 0; at < whole; at += STEP_BYTES)
        seen = vec_or(seen, change_case_step(out + at, in + at, shift));
    return vec_is_zero(vec_and(seen, vec_splat(0x80, 1)));
}

#include "kernels/generic/arithmetic_slots.h"

#endif
