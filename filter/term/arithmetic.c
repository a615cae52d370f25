/* The operators of arithmetic: chooses exact, float or time arithmetic by the operands' types. */
#include "filter/term/constant.h"
#include "filter/term/exact.h"
#include "filter/term/functions.h"
#include "filter/term/real.h"

/* A quoted number counts as one beside a number. */
static bool take_numbers(const struct tam_call *call, const struct tam_term **x,
                         const struct tam_term **y)
{
    *x = call->arguments[0];
    *y = call->arguments[1];
    if (tam_term_is_number(*x))
        *y = tam_read_string_like(call->maker, *y, (*x)->type);
    else if (tam_term_is_number(*y))
        *x = tam_read_string_like(call->maker, *x, (*y)->type);
    return tam_term_is_number(*x) && tam_term_is_number(*y);
}

/* The result of exact arithmetic is a decimal if either operand is. */
static const struct tam_term *typed(struct tam_maker *m, const struct tam_term *result,
                                    const struct tam_term *y)
{
    return y->type == TAM_TERM_DECIMAL ? tam_term_as(m, result, y->type, result->scale) : result;
}

/* DataFusion drops the remainder of two integers, and the others do not. They agree if there is
 * none. */
static const struct tam_term *divide(struct tam_maker *m, const struct tam_term *x,
                                     const struct tam_term *y)
{
    int64_t remainder;

    if (x->type != TAM_TERM_INTEGER || y->type != TAM_TERM_INTEGER)
        return tam_real_operate(m, TAM_DIVIDE, x, y);
    if (tam_constant_integer(tam_exact_remainder(m, x, y), &remainder) && !remainder)
        return tam_exact_quotient(m, x, y);
    return tam_maker_fail(m, ENOTSUP,
                          "/ between integers, which engines round differently: write CAST(a AS "
                          "DOUBLE) / b, or a // b to drop the remainder");
}

static const struct tam_term *apply_sign(const struct tam_call *call)
{
    struct tam_maker *m = call->maker;
    const struct tam_term *x = call->arguments[0],
                          *sign = tam_integer_constant(m, call->variant == TAM_ADD ? 1 : -1);

    if (x->type == TAM_TERM_DURATION)
        return tam_interval_times(m, x, sign);
    if (!tam_term_is_number(x))
        return NULL;
    return tam_term_is_float(x) ? tam_real_operate(m, TAM_MULTIPLY, x, sign)
                                : tam_exact_multiply(m, x, sign);
}

const struct tam_term *tam_call_operator(const struct tam_call *call)
{
    struct tam_maker *m = call->maker;
    const enum tam_operation operation = (enum tam_operation)call->variant;
    const struct tam_term *x, *y;

    if (call->n_arguments == 1)
        return apply_sign(call);
    if (!take_numbers(call, &x, &y)) {
        if (operation <= TAM_SUBTRACT)
            return tam_time_sum(m, x, y, operation == TAM_SUBTRACT);
        if (x->type != TAM_TERM_DURATION && y->type != TAM_TERM_DURATION)
            return NULL;
        if (operation == TAM_DIVIDE)
            return tam_maker_fail(m, ENOTSUP, "dividing an interval");
        return x->type == TAM_TERM_DURATION ? tam_interval_times(m, x, y)
                                            : tam_interval_times(m, y, x);
    }
    if (operation == TAM_DIVIDE)
        return divide(m, x, y);
    if (tam_term_is_float(x) || tam_term_is_float(y))
        return tam_real_operate(m, operation, x, y);
    return typed(m,
                 (operation == TAM_ADD        ? tam_exact_add
                  : operation == TAM_SUBTRACT ? tam_exact_subtract
                                              : tam_exact_multiply)(m, x, y),
                 y);
}

const struct tam_term *tam_call_remainder(const struct tam_call *call)
{
    const struct tam_term *x, *y;

    if (!take_numbers(call, &x, &y))
        return NULL;
    return tam_term_is_float(x) || tam_term_is_float(y)
               ? tam_real_remainder(call->maker, x, y)
               : typed(call->maker, tam_exact_remainder(call->maker, x, y), y);
}

const struct tam_term *tam_call_quotient(const struct tam_call *call)
{
    const struct tam_term *x, *y;

    if (!take_numbers(call, &x, &y))
        return NULL;
    if (x->type != TAM_TERM_INTEGER || y->type != TAM_TERM_INTEGER)
        return tam_maker_fail(call->maker, ENOTSUP,
                              "%s on anything but integers, where engines differ", call->name);
    return tam_exact_quotient(call->maker, x, y);
}

const struct tam_term *tam_call_abs(const struct tam_call *call)
{
    const struct tam_term *x = call->arguments[0];

    if (tam_term_is_float(x))
        return tam_real_abs(call->maker, x);
    return tam_term_is_number(x) || (x->type == TAM_TERM_DURATION && !x->months && !x->days)
               ? tam_exact_abs(call->maker, x)
               : NULL;
}
