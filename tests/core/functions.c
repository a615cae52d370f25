/* Calls from the builder, parameters, and a function of the host. */
#include <errno.h>
#include <stdio.h>

#include "tests/core/expect.h"

static struct data batch;

static void make_batch(void)
{
    batch = BATCH(column("n", "i", "1 2 3 _ 12"), column("day", "tdD", "0 30 31 59 365"));
}

static void free_batch(void)
{
    data_free(&batch);
}

TestSuite(functions, .init = make_batch, .fini = free_batch);

static void expect_rows_in(const tamis_session *session, const char *where, const char *rows)
{
    tamis_filter *filter = compile(&batch, where, (tamis_filter_options){.session = session});

    cr_expect_str_eq(passing_rows(filter, &batch), rows, "%s", where);
    tamis_filter_free(filter);
}

Test(functions, the_builder_calls_them_by_name)
{
    tamis_builder *b;
    tamis_filter *filter;
    tamis_error error;

    cr_assert_eq(tamis_builder_new(&b, NULL), 0);

    tamis_expr *n = tamis_expr_column(b, (const char *[]){"n"}, 1);
    tamis_expr *day = tamis_expr_column(b, (const char *[]){"day"}, 1);
    tamis_expr *later =
        tamis_expr_call(b, "+", (tamis_expr *[]){day, tamis_expr_interval(b, 1, 0, 0)}, 2);
    tamis_expr *filled =
        tamis_expr_call(b, "coalesce", (tamis_expr *[]){n, tamis_expr_int(b, 4)}, 2);
    tamis_expr *test = tamis_expr_binary(b, TAMIS_OP_EQ, tamis_expr_call(b, "month", &later, 1),
                                         tamis_expr_cast(b, filled, "BIGINT"));

    /* A month later they are 1 and 28 February, 1 March, 1 April and 1 February. */
    cr_assert_eq(tamis_filter_compile_expr(&batch.schema, b, test, NULL, &filter, &error), 0, "%s",
                 error.message);
    cr_expect_str_eq(passing_rows(filter, &batch), "1 2 3");
    tamis_filter_free(filter);

    cr_expect_null(tamis_expr_cast(b, n, "INT, x"));
    cr_expect_eq(tamis_filter_compile_expr(&batch.schema, b, test, NULL, &filter, NULL), EINVAL);
    tamis_builder_free(b);
}

Test(functions, a_session_gives_parameters_and_the_time)
{
    const int64_t late_on_31_january = (31 * INT64_C(86400) - 60) * 1000000;
    tamis_builder *b;

    cr_assert_eq(tamis_builder_new(&b, NULL), 0);

    const tamis_parameter low = {"low", tamis_expr_int(b, 3)};
    tamis_session session = {sizeof session, .now = late_on_31_january, .parameters = &low,
                             .n_parameters = 1};

    expect_rows_in(&session, "n >= $low", "2 4");
    expect_rows_in(&session, "day = current_date", "1");
    session.time_zone = "+01:00";
    expect_rows_in(&session, "day = current_date", "2");
    tamis_builder_free(b);
}

static int n_bound;

static int bind_divisor(tamis_binding *binding, tamis_error *error)
{
    const int64_t *divisor = binding->constants[1].integers;

    if (!divisor || *divisor <= 0) {
        (void)snprintf(error->message, sizeof error->message, "the divisor must be above 0");
        return EINVAL;
    }
    n_bound++;
    return 0;
}

/* NULL where there is a remainder. */
static int divide_evenly(void *state, tamis_call *call, tamis_error *error)
{
    const int64_t *values = call->arguments[0].integers, *divisors = call->arguments[1].integers;

    (void)state, (void)error;
    for (size_t i = 0; i < call->n_rows; i++) {
        const uint64_t bit = UINT64_C(1) << i % 64;

        if (!(call->rows[i / 64] & bit))
            continue;
        call->integers[i] = values[i] / divisors[i];
        if (values[i] % divisors[i])
            call->rows[i / 64] &= ~bit;
    }
    return 0;
}

static void release_divisor(void *state)
{
    (void)state;
    n_bound--;
}

Test(functions, a_host_adds_its_own)
{
    const tamis_function function = {.name = "evenly",
                                     .result = TAMIS_VALUE_INTEGER,
                                     .arguments = {TAMIS_VALUE_INTEGER, TAMIS_VALUE_INTEGER},
                                     .min_arguments = 2,
                                     .max_arguments = 2,
                                     .bind = bind_divisor,
                                     .run = divide_evenly,
                                     .release = release_divisor};
    const tamis_catalog catalog = {sizeof catalog, &function, .n_functions = 1};
    const tamis_session session = {sizeof session, .catalog = &catalog};
    const tamis_filter_options options = {sizeof options, .session = &session};
    tamis_filter *filter;
    tamis_error error;

    expect_rows_in(&session, "EVENLY(n, 2) > 1", "4");
    expect_rows_in(&session, "evenly(n + 1, 1 + 1) IS NULL", "1 3 4");
    expect_rows_in(&session, "n = evenly(6, 2)", "2");
    cr_expect_eq(tamis_filter_compile(&batch.schema, "evenly(n, 2) = evenly(n, 0)", &options,
                                      &filter, &error),
                 EINVAL);
    cr_expect_str_eq(error.message, "evenly(): the divisor must be above 0");
    cr_expect_eq(n_bound, 0);
}
