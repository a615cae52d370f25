#include "filter/term/exact.h"

#include <stdlib.h>

#include "filter/term/constant.h"
#include "filter/term/invert.h"
#include "filter/term/strip.h"

static double bound_of(enum tam_operation operation, double x, double y)
{
    return operation == TAM_MULTIPLY ? x * y : x + y;
}

/* The bounds of types are tried first, as finding those of the values takes a pass over them. */
static int operate(struct tam_strip *strip, const struct tam_term *term, struct tam_strip_values *x,
                   enum tam_operation operation, struct tam_strip_values *out)
{
    struct tam_strip_values *y = x + 1;

    if (!x->narrow || !y->narrow)
        return tam_strip_by_rows(strip, term, x, out);

    struct tam_strip_values *const by_bound[] = {x->bound < y->bound ? y : x,
                                                 x->bound < y->bound ? x : y};

    for (size_t i = 0; i < 2 && bound_of(operation, x->bound, y->bound) >= TAM_MOST_NARROW; i++)
        tam_strip_tighten(strip, by_bound[i]);

    const double bound = bound_of(operation, x->bound, y->bound);

    if (bound >= TAM_MOST_NARROW)
        return tam_strip_by_rows(strip, term, x, out);

    int64_t *results = tam_strip_integers(strip, bound, out);

    if (results)
        strip->kernels->arithmetic.integers[operation](results, x->narrow, y->narrow, strip->n);
    return results ? 0 : ENOMEM;
}

/* Whether to try the kernels for small integers. One row is a good enough sample. */
static bool look_small(const struct tam_strip *strip, const struct tam_strip_values x[2])
{
    const size_t row = tam_next_live(strip, 0);

    return row < strip->n && x[0].narrow && x[1].narrow &&
           x[0].narrow[row] == (int32_t)x[0].narrow[row] &&
           x[1].narrow[row] == (int32_t)x[1].narrow[row];
}

static double small_bound(const struct tam_strip_values *x)
{
    return TAM_MIN(x->bound, -(double)INT32_MIN);
}

static int multiply(struct tam_strip *strip, const struct tam_term *term,
                    struct tam_strip_values *x, struct tam_strip_values *out)
{
    if (look_small(strip, x)) {
        int64_t *results = tam_strip_integers(strip, small_bound(x) * small_bound(x + 1), out);

        if (!results)
            return ENOMEM;
        if (strip->kernels->arithmetic.small_product(results, x[0].narrow, x[1].narrow, strip->n))
            return 0;
    }
    return operate(strip, term, x, TAM_MULTIPLY, out);
}

static const struct tam_primitive multiplying, subtracting;

/* An operand of a sum, as a small constant times another term. Decimals of unlike scales have this
 * form, so a sum applies the constant itself, without a pass for the product. */
struct addend {
    const struct tam_term *term, *factor; /* `factor` is NULL if there is no product */
    int32_t weight;
};

static struct addend addend_of(const struct tam_term *x)
{
    enum { MOST_WEIGHT = 1 << 30 }; /* so that no sum of small integers overflows */

    for (size_t i = 0; x->primitive == &multiplying && i < 2; i++) {
        const struct tam_term *factor = x->arguments[i];

        if (tam_term_is_constant(factor) && factor->bound <= MOST_WEIGHT)
            return (struct addend){x->arguments[!i], factor,
                                   (int32_t)(int64_t)factor->integer.words[0]};
    }
    return (struct addend){x, NULL, 1};
}

/* Replaces the values of an addend's term by those of the product that it came from. */
static int apply_factor(struct tam_strip *strip, const struct tam_term *product,
                        struct tam_strip_values *values)
{
    struct tam_strip_values pair[2] = {*values};

    TAM_TRY(tam_strip_compute(strip, addend_of(product).factor, pair + 1));
    return multiply(strip, product, pair, values);
}

static TAM_NOINLINE int sum_addends(struct tam_strip *strip, const struct tam_term *term,
                                    struct tam_strip_values *x, struct tam_strip_values *out)
{
    const struct addend a = addend_of(term->arguments[0]), b = addend_of(term->arguments[1]);
    const bool subtracts = term->primitive == &subtracting;

    if (look_small(strip, x)) {
        const struct tam_weights weights = {a.weight, subtracts ? -b.weight : b.weight};
        int64_t *results = tam_strip_integers(
            strip, abs(a.weight) * small_bound(x) + abs(b.weight) * small_bound(x + 1), out);

        if (!results)
            return ENOMEM;
        if (strip->kernels->arithmetic.small_sum(results, x[0].narrow, x[1].narrow, strip->n,
                                                 weights))
            return 0;
    }
    if (a.factor)
        TAM_TRY(apply_factor(strip, term->arguments[0], x));
    if (b.factor)
        TAM_TRY(apply_factor(strip, term->arguments[1], x + 1));
    return operate(strip, term, x, subtracts ? TAM_SUBTRACT : TAM_ADD, out);
}

static int sum(struct tam_strip *strip, const struct tam_term *term, struct tam_strip_values *x,
               struct tam_strip_values *out)
{
    for (size_t i = 0; i < 2; i++)
        TAM_TRY(tam_strip_compute(strip, addend_of(term->arguments[i]).term, &x[i]));
    return sum_addends(strip, term, x, out);
}

static bool add_row(const struct tam_term *term, const struct tam_wide *x, struct tam_wide *out)
{
    (void)term;
    *out = tam_wide_add(x[0], x[1]);
    return true;
}

static bool subtract_row(const struct tam_term *term, const struct tam_wide *x,
                         struct tam_wide *out)
{
    (void)term;
    *out = tam_wide_subtract(x[0], x[1]);
    return true;
}

static bool multiply_row(const struct tam_term *term, const struct tam_wide *x,
                         struct tam_wide *out)
{
    (void)term;
    *out = tam_wide_multiply(x[0], x[1]);
    return true;
}

static const struct tam_primitive adding = {"add", sum, add_row, .is_monotonic = true,
                                            .is_lazy = true},
                                  subtracting = {"subtract", sum, subtract_row,
                                                 .is_monotonic = true, .is_lazy = true},
                                  multiplying = {"multiply", multiply, multiply_row,
                                                 .is_monotonic = true};

static struct tam_term like(const struct tam_term *x, const struct tam_primitive *primitive,
                            double bound)
{
    return (struct tam_term){primitive, .type = x->type, .scale = x->scale, .bound = bound};
}

const struct tam_term *tam_exact_multiply(struct tam_maker *m, const struct tam_term *x,
                                          const struct tam_term *y)
{
    struct tam_term model = like(x, &multiplying, x->bound * y->bound);

    model.scale += y->scale;
    if (model.scale > TAM_MOST_DIGITS)
        return tam_maker_fail(m, ENOTSUP,
                              "exact arithmetic with over %d decimals; CAST an operand AS DOUBLE",
                              TAM_MOST_DIGITS);
    return tam_term_binary(m, model, x, y);
}

const struct tam_term *tam_exact_rescale(struct tam_maker *m, const struct tam_term *x,
                                         int32_t scale)
{
    const int32_t more = scale - x->scale;

    if (more > TAM_MOST_DIGITS)
        return tam_maker_fail(m, ENOTSUP, "exact arithmetic on scales that differ by over %d",
                              TAM_MOST_DIGITS);
    return more ? tam_exact_multiply(
                      m, x,
                      tam_exact_constant(m, TAM_TERM_DECIMAL, more, tam_wide_power_of_ten(more)))
                : x;
}

static const struct tam_term *at_one_scale(struct tam_maker *m,
                                           const struct tam_primitive *primitive,
                                           const struct tam_term *x, const struct tam_term *y)
{
    const int32_t scale = TAM_MAX(x->scale, y->scale);

    x = tam_exact_rescale(m, x, scale);
    y = tam_exact_rescale(m, y, scale);
    return tam_term_binary(
        m,
        like(x, primitive,
             primitive->is_monotonic ? x->bound + y->bound : TAM_MIN(x->bound, y->bound)),
        x, y);
}

const struct tam_term *tam_exact_add(struct tam_maker *m, const struct tam_term *x,
                                     const struct tam_term *y)
{
    return at_one_scale(m, &adding, x, y);
}

const struct tam_term *tam_exact_subtract(struct tam_maker *m, const struct tam_term *x,
                                          const struct tam_term *y)
{
    return at_one_scale(m, &subtracting, x, y);
}

const struct tam_term *tam_exact_plus(struct tam_maker *m, const struct tam_term *x, int64_t addend)
{
    return addend
               ? tam_exact_add(m, x, tam_exact_constant(m, x->type, x->scale, tam_wide_of(addend)))
               : x;
}

const struct tam_term *tam_exact_times(struct tam_maker *m, const struct tam_term *x,
                                       int64_t factor)
{
    return factor == 1 ? x : tam_exact_multiply(m, x, tam_integer_constant(m, factor));
}

static const struct tam_primitive dividing, leaving;

static bool divide_row(const struct tam_term *term, const struct tam_wide *x, struct tam_wide *out)
{
    struct tam_wide remainder;

    if (tam_wide_is_zero(x[1]))
        return false;
    *out = tam_wide_divide(x[0], x[1], &remainder);
    if (term->primitive == &leaving)
        *out = remainder;
    return true;
}

/* Only the least int64 could overflow a division, which traps. The bound rules that out. */
static int divide(struct tam_strip *strip, const struct tam_term *term, struct tam_strip_values *x,
                  struct tam_strip_values *out)
{
    if (x->narrow && x->bound >= TAM_MOST_NARROW)
        tam_strip_tighten(strip, x);
    if (!x->narrow || !x[1].narrow || x->bound >= TAM_MOST_NARROW)
        return tam_strip_by_rows(strip, term, x, out);

    int64_t *results = tam_strip_integers(strip, x->bound, out);
    const int64_t *a = x[0].narrow, *b = x[1].narrow;

    for (size_t w = 0; results && w < tam_words(strip->n); w++) {
        for (uint64_t left = strip->live[w]; left; left &= left - 1) {
            const size_t i = 64 * w + tam_lowest_bit(left);

            if (!b[i])
                tam_clear_bit(strip->live, i);
            else
                results[i] = term->primitive == &leaving ? a[i] % b[i] : a[i] / b[i];
        }
    }
    return results ? 0 : ENOMEM;
}

static const struct tam_primitive dividing = {"quotient", divide, .of_row = divide_row},
                                  leaving = {"remainder", divide, .of_row = divide_row};

const struct tam_term *tam_exact_quotient(struct tam_maker *m, const struct tam_term *x,
                                          const struct tam_term *y)
{
    return tam_term_binary(m, like(x, &dividing, x->bound), x, y);
}

const struct tam_term *tam_exact_remainder(struct tam_maker *m, const struct tam_term *x,
                                           const struct tam_term *y)
{
    return at_one_scale(m, &leaving, x, y);
}

static const struct tam_primitive flooring, wrapping;

static bool floor_divide_row(const struct tam_term *term, const struct tam_wide *x,
                             struct tam_wide *out)
{
    struct tam_wide remainder;

    *out = tam_wide_floor_divide(*x, term->integer, &remainder);
    if (term->primitive == &wrapping)
        *out = remainder;
    return true;
}

/* The compiler turns a division by a constant into a multiplication. */
static TAM_INLINE void floor_divide_all(int64_t *out, const int64_t *x, size_t n, int64_t divisor,
                                        bool wraps)
{
    for (size_t i = 0; i < n; i++) {
        const int64_t quotient = x[i] / divisor, remainder = x[i] % divisor;

        out[i] = wraps ? remainder + (remainder < 0 ? divisor : 0) : quotient - (remainder < 0);
    }
}

static int floor_divide(struct tam_strip *strip, const struct tam_term *term,
                        struct tam_strip_values *x, struct tam_strip_values *out)
{
    const int64_t divisor = (int64_t)term->integer.words[0], day_of_microseconds = TAM_DAY / 1000;
    const bool wraps = term->primitive == &wrapping;

    if (!x->narrow)
        return tam_strip_by_rows(strip, term, x, out);

    int64_t *results =
        tam_strip_integers(strip, wraps ? (double)divisor : x->bound / (double)divisor + 1, out);

    if (!results)
        return ENOMEM;
    if (divisor == day_of_microseconds && !wraps)
        floor_divide_all(results, x->narrow, strip->n, day_of_microseconds, false);
    else
        floor_divide_all(results, x->narrow, strip->n, divisor, wraps);
    return 0;
}

static const struct tam_primitive flooring = {"floor_divide", floor_divide, floor_divide_row,
                                              .is_monotonic = true},
                                  wrapping = {"modulo", floor_divide, .of_row = floor_divide_row};

const struct tam_term *tam_exact_floor_divide(struct tam_maker *m, const struct tam_term *x,
                                              int64_t divisor)
{
    struct tam_term model = like(x, &flooring, x->bound / (double)divisor + 1);

    model.integer = tam_wide_of(divisor);
    return divisor == 1 ? x : tam_term_unary(m, model, x);
}

const struct tam_term *tam_exact_modulo(struct tam_maker *m, const struct tam_term *x,
                                        int64_t divisor)
{
    struct tam_term model = like(x, &wrapping, (double)divisor);

    model.integer = tam_wide_of(divisor);
    return tam_term_unary(m, model, x);
}

static bool abs_row(const struct tam_term *term, const struct tam_wide *x, struct tam_wide *out)
{
    (void)term;
    *out = tam_wide_magnitude(*x);
    return true;
}

static int take_abs(struct tam_strip *strip, const struct tam_term *term,
                    struct tam_strip_values *x, struct tam_strip_values *out)
{
    if (x->narrow && x->bound >= TAM_MOST_NARROW)
        tam_strip_tighten(strip, x);
    if (!x->narrow || x->bound >= TAM_MOST_NARROW)
        return tam_strip_by_rows(strip, term, x, out);

    int64_t *results = tam_strip_integers(strip, x->bound, out);
    const int64_t *values = x->narrow;

    for (size_t i = 0, n = strip->n; results && i < n; i++)
        results[i] = (int64_t)(values[i] < 0 ? -(uint64_t)values[i] : (uint64_t)values[i]);
    return results ? 0 : ENOMEM;
}

static void invert_abs(const struct tam_term *term, struct tam_wide_range range,
                       struct tam_preimage *out)
{
    const struct tam_wide one = tam_wide_of(1);

    (void)term;
    range = tam_range_overlap(range, (struct tam_wide_range){{{0}}, TAM_ALL_INTEGERS.end});
    tam_preimage_add(out, range);
    tam_preimage_add(out, (struct tam_wide_range){tam_wide_subtract(one, range.end),
                                                  tam_wide_subtract(one, range.start)});
}

const struct tam_term *tam_exact_abs(struct tam_maker *m, const struct tam_term *x)
{
    static const struct tam_primitive primitive = {"abs", take_abs, abs_row, .invert = invert_abs};

    return tam_term_unary(m, like(x, &primitive, x->bound), x);
}

static bool round_row(const struct tam_term *term, const struct tam_wide *x, struct tam_wide *out)
{
    struct tam_wide rest;

    *out = tam_wide_divide(*x, term->integer, &rest);
    if (!tam_wide_less(tam_wide_magnitude(tam_wide_add(rest, rest)), term->integer))
        *out = tam_wide_add(*out, tam_wide_of(tam_wide_is_negative(*x) ? -1 : 1));
    return true;
}

const struct tam_term *tam_exact_round(struct tam_maker *m, const struct tam_term *x, int32_t scale)
{
    static const struct tam_primitive primitive = {"round", .of_row = round_row,
                                                   .is_monotonic = true};
    const struct tam_wide divisor =
        tam_wide_power_of_ten(TAM_MIN(x->scale - scale, TAM_MOST_DIGITS + 2));
    struct tam_term model = like(x, &primitive, x->bound / tam_wide_size(divisor) + 1);

    model.scale = scale;
    model.integer = divisor;
    return tam_term_unary(m, model, x);
}

static bool within_row(const struct tam_term *term, const struct tam_wide *x, struct tam_wide *out)
{
    const struct tam_wide_range *range = term->detail;

    *out = *x;
    return !tam_wide_less(*x, range->start) && tam_wide_less(*x, range->end);
}

static void invert_within(const struct tam_term *term, struct tam_wide_range range,
                          struct tam_preimage *out)
{
    const struct tam_wide_range *held = term->detail;

    tam_preimage_add(out, tam_range_overlap(range, *held));
    if (out->nulls_pass) {
        tam_preimage_add(out, (struct tam_wide_range){TAM_ALL_INTEGERS.start, held->start});
        tam_preimage_add(out, (struct tam_wide_range){held->end, TAM_ALL_INTEGERS.end});
    }
}

const struct tam_term *tam_exact_within(struct tam_maker *m, const struct tam_term *x,
                                        struct tam_wide_range range)
{
    static const struct tam_primitive primitive = {"within_range", .of_row = within_row,
                                                   .invert = invert_within};
    const double below = tam_wide_size(range.start), above = tam_wide_size(range.end);
    struct tam_term model = like(x, &primitive, TAM_MIN(x->bound, TAM_MAX(below, above)));

    if (2 * x->bound < TAM_MIN(below, above))
        return x;
    model.detail = tam_maker_copy(m, &range, sizeof range);
    return tam_term_unary(m, model, x);
}
