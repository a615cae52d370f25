#include "filter/term/real.h"

#include <math.h>

#include "filter/term/strip.h"
#include "filter/value/floats.h"

enum { MOST_EXACT_POWER_OF_TEN = 22, FRACTION_BITS = 52 };

static double *new_reals(const struct tam_strip *strip, struct tam_strip_values *out)
{
    double *reals = tam_strip_array(strip, sizeof *reals);

    out->reals = reals;
    return reals;
}

static int round_to_float32(struct tam_strip *strip, const struct tam_term *term,
                            struct tam_strip_values *x, struct tam_strip_values *out)
{
    double *results = new_reals(strip, out);
    const double *values = x->reals;

    (void)term;
    for (size_t i = 0, n = strip->n; results && i < n; i++)
        results[i] = (float)values[i];
    return results ? 0 : ENOMEM;
}

/* Rounding a sum, a product or a quotient of float32 twice gives the same as rounding it once. */
static const struct tam_term *rounded(struct tam_maker *m, const struct tam_term *x,
                                      enum tam_term_type type)
{
    static const struct tam_primitive primitive = {"to_float32", .run = round_to_float32};

    return type == TAM_TERM_FLOAT32
               ? tam_term_unary(m, (struct tam_term){&primitive, .type = type}, x)
               : x;
}

static double nearest_double(struct tam_wide value, int32_t scale)
{
    char room[TAM_INTEGER_DIGITS];
    const struct tam_float_place place =
        tam_place_number(tam_number_of_integer(&value, 32, true, scale, room), 8, true);

    return tam_float_of_ordinal(place.ordinal, 8);
}

/* A quotient of two exact doubles is rounded once, so it is the nearest. */
static int convert(struct tam_strip *strip, const struct tam_term *term, struct tam_strip_values *x,
                   struct tam_strip_values *out)
{
    const int32_t scale = term->arguments[0]->scale;
    double *results = new_reals(strip, out), *powers = tam_strip_array(strip, sizeof *powers),
           power = 1;

    if (!results || !powers)
        return ENOMEM;
    if (x->narrow && x->bound > (double)TAM_MOST_TO_DOUBLE)
        tam_strip_tighten(strip, x);
    if (!x->narrow || x->bound > (double)TAM_MOST_TO_DOUBLE || scale < 0 ||
        scale > MOST_EXACT_POWER_OF_TEN) {
        for (size_t i = tam_next_live(strip, 0); i < strip->n; i = tam_next_live(strip, i + 1))
            results[i] = x->narrow && !scale ? (double)x->narrow[i]
                                             : nearest_double(tam_exact_at(x, i), scale);
        return 0;
    }
    strip->kernels->arithmetic.to_double(results, x->narrow, strip->n);
    if (!scale)
        return 0;
    for (int32_t i = 0; i < scale; i++)
        power *= 10;
    for (size_t i = 0, n = strip->n; i < n; i++)
        powers[i] = power;
    strip->kernels->arithmetic.floats[TAM_DIVIDE](results, results, powers, strip->n);
    return 0;
}

const struct tam_term *tam_real_of(struct tam_maker *m, const struct tam_term *x,
                                   enum tam_term_type type)
{
    static const struct tam_primitive primitive = {"to_float64", .run = convert};

    if (x->type == TAM_TERM_FLOAT32)
        return tam_term_as(m, x, type, 0);
    if (x->type != TAM_TERM_FLOAT64)
        x = tam_term_unary(m, (struct tam_term){&primitive, .type = TAM_TERM_FLOAT64}, x);
    return rounded(m, x, type);
}

static const struct tam_primitive operations[TAM_OPERATIONS];

static int operate(struct tam_strip *strip, const struct tam_term *term, struct tam_strip_values *x,
                   struct tam_strip_values *out)
{
    double *results = new_reals(strip, out);

    if (results)
        strip->kernels->arithmetic.floats[term->primitive - operations](results, x[0].reals,
                                                                        x[1].reals, strip->n);
    return results ? 0 : ENOMEM;
}

static const struct tam_primitive operations[TAM_OPERATIONS] = {
    [TAM_ADD] = {"add", .run = operate},
    [TAM_SUBTRACT] = {"subtract", .run = operate},
    [TAM_MULTIPLY] = {"multiply", .run = operate},
    [TAM_DIVIDE] = {"divide", .run = operate},
};

static const struct tam_term *combine(struct tam_maker *m, const struct tam_primitive *primitive,
                                      const struct tam_term *x, const struct tam_term *y)
{
    const enum tam_term_type type = tam_real_type(x, y);
    const struct tam_term model = {primitive, .type = TAM_TERM_FLOAT64};

    return rounded(m, tam_term_binary(m, model, tam_real_of(m, x, type), tam_real_of(m, y, type)),
                   type);
}

const struct tam_term *tam_real_operate(struct tam_maker *m, enum tam_operation operation,
                                        const struct tam_term *x, const struct tam_term *y)
{
    return combine(m, &operations[operation], x, y);
}

/* A finite magnitude is the result times 2^(*exponent - 1075). */
static uint64_t significand_of(double x, int *exponent)
{
    const uint64_t bits = tam_load_uint(&x, 0, 8) & INT64_MAX;

    *exponent = TAM_MAX((int)(bits >> FRACTION_BITS), 1);
    return bits - ((uint64_t)(*exponent - 1) << FRACTION_BITS);
}

/* C's fmod(), which is in a library that libtamis does not link. The result is always exact. */
static double remainder_of(double x, double y)
{
    if (!isfinite(x) || isnan(y))
        return NAN;
    if (fabs(x) < fabs(y))
        return x;

    int high, low;
    uint64_t rest = significand_of(x, &high);
    const uint64_t divisor = significand_of(y, &low);

    for (rest %= divisor; high > low; high -= TAM_MIN(high - low, 64))
        rest = (uint64_t)(((tam_uint128)rest << TAM_MIN(high - low, 64)) % divisor);
    return copysign((double)rest * 0x1p-52 * tam_float_value((uint64_t)low << FRACTION_BITS, 8), x);
}

static int take_remainder(struct tam_strip *strip, const struct tam_term *term,
                          struct tam_strip_values *x, struct tam_strip_values *out)
{
    double *results = new_reals(strip, out);

    (void)term;
    for (size_t i = tam_next_live(strip, 0); results && i < strip->n;
         i = tam_next_live(strip, i + 1)) {
        if (x[1].reals[i] == 0)
            tam_clear_bit(strip->live, i);
        else
            results[i] = remainder_of(x[0].reals[i], x[1].reals[i]);
    }
    return results ? 0 : ENOMEM;
}

const struct tam_term *tam_real_remainder(struct tam_maker *m, const struct tam_term *x,
                                          const struct tam_term *y)
{
    static const struct tam_primitive primitive = {"remainder", .run = take_remainder};

    return combine(m, &primitive, x, y);
}

static int take_abs(struct tam_strip *strip, const struct tam_term *term,
                    struct tam_strip_values *x, struct tam_strip_values *out)
{
    double *results = new_reals(strip, out);
    const double *values = x->reals;

    (void)term;
    for (size_t i = 0, n = strip->n; results && i < n; i++)
        results[i] = fabs(values[i]);
    return results ? 0 : ENOMEM;
}

const struct tam_term *tam_real_abs(struct tam_maker *m, const struct tam_term *x)
{
    static const struct tam_primitive primitive = {"abs", .run = take_abs};

    return tam_term_unary(m, (struct tam_term){&primitive, .type = x->type}, x);
}
