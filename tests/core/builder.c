/* The builder's own literals and failures. model.c has its operators. */
#include <errno.h>
#include <string.h>

#include "tests/core/expect.h"

static struct data batch;
static tamis_builder *b;
static tamis_error error;

static void begin(void)
{
    batch = BATCH(column("u", "L", "0 18446744073709551615 5"), column("f", "f", "0.1 0.5 nan"),
                  column("s", "u", "a%b ab _"), column("day", "tdD", "-1 0 1"),
                  column("clock", "tts", "1 2 3"), column("span", "tDu", "1000 2000 3000"),
                  STRUCT("box", NULL, column("kg", "i", "-1 0 1")));
    OK(tamis_builder_new(&b, &error));
}

static void end(void)
{
    tamis_builder_free(b);
    data_free(&batch);
}

TestSuite(builder, .init = begin, .fini = end);

static tamis_expr *named(const char *name)
{
    return tamis_expr_column(b, &name, 1);
}

static tamis_expr *string(const char *bytes)
{
    return tamis_expr_string(b, bytes, strlen(bytes));
}

static const char *rows_of(const tamis_expr *where)
{
    tamis_filter *filter;

    OK(tamis_filter_compile_expr(&batch.schema, b, where, NULL, &filter, &error));

    const char *rows = passing_rows(filter, &batch);

    tamis_filter_free(filter);
    return rows;
}

static const char *rows_where(const char *name, tamis_op op, tamis_expr *value)
{
    return rows_of(tamis_expr_binary(b, op, named(name), value));
}

static void expect_failure(const tamis_expr *where, const char *part)
{
    tamis_filter *filter;

    cr_assert_eq(tamis_filter_compile_expr(&batch.schema, b, where, NULL, &filter, &error), EINVAL);
    cr_assert(!filter && strstr(error.message, part), "%s", error.message);
}

Test(builder, literals_are_exact)
{
    cr_expect_str_eq(rows_where("u", TAMIS_OP_EQ, tamis_expr_uint(b, UINT64_MAX)), "1");
    cr_expect_str_eq(rows_where("u", TAMIS_OP_GT, tamis_expr_int(b, -1)), "0 1 2");
    cr_expect_str_eq(rows_where("f", TAMIS_OP_EQ, tamis_expr_double(b, 0.1)), "");
    cr_expect_str_eq(rows_where("f", TAMIS_OP_EQ, tamis_expr_double(b, 0.1f)), "0");
    cr_expect_str_eq(rows_where("f", TAMIS_OP_LE, tamis_expr_decimal(b, &(tam_int128){1}, 16, 1)),
                     "");
    cr_expect_str_eq(rows_where("s", TAMIS_OP_LT, tamis_expr_string(b, "ab\0", 3)), "0 1");
    cr_expect_str_eq(rows_where("day", TAMIS_OP_LT, tamis_expr_date(b, 0)), "0");
    cr_expect_str_eq(
        rows_where("day", TAMIS_OP_GE, tamis_expr_timestamp(b, 1, TAMIS_UNIT_NANOSECONDS)), "2");
    cr_expect_str_eq(
        rows_where("clock", TAMIS_OP_LE, tamis_expr_time(b, 2999, TAMIS_UNIT_MILLISECONDS)), "0 1");
    cr_expect_str_eq(
        rows_where("span", TAMIS_OP_EQ, tamis_expr_duration(b, 2, TAMIS_UNIT_MILLISECONDS)), "1");
}

Test(builder, other_operators)
{
    tamis_expr *const like[] = {named("s"), string("a!%_"), string("!")};
    tamis_expr *kg = tamis_expr_column(b, (const char *[]){"box", "kg"}, 2);

    cr_expect_str_eq(rows_of(tamis_expr_op(b, TAMIS_OP_LIKE, like, 3)), "0");
    cr_expect_str_eq(rows_where("s", TAMIS_OP_CONTAINS, string("%")), "0");
    cr_expect_str_eq(rows_of(tamis_expr_unary(b, TAMIS_OP_IS_NAN, named("f"))), "2");
    cr_expect_str_eq(rows_of(tamis_expr_binary(b, TAMIS_OP_LT, kg, named("u"))), "0 1 2");
    cr_expect_str_eq(rows_of(tamis_expr_op(b, TAMIS_OP_AND, NULL, 0)), "0 1 2");
    cr_expect_str_eq(rows_of(tamis_expr_op(b, TAMIS_OP_OR, NULL, 0)), "");
}

Test(builder, names_match_exactly)
{
    expect_failure(tamis_expr_unary(b, TAMIS_OP_IS_NULL, named("U")), "did you mean 'u'?");
}

Test(builder, the_first_failure_is_reported)
{
    tamis_expr *wrong = tamis_expr_unary(b, TAMIS_OP_BETWEEN, named("u"));

    cr_assert_null(wrong);
    cr_assert_null(tamis_expr_decimal(b, "", 1, 0));
    expect_failure(tamis_expr_unary(b, TAMIS_OP_NOT, wrong), "does not take 1 operands");
}

Test(builder, a_filter_outlives_it)
{
    tamis_expr *where = tamis_expr_binary(
        b, TAMIS_OP_OR, tamis_expr_binary(b, TAMIS_OP_LIKE, named("s"), string("a_b")),
        tamis_expr_binary(b, TAMIS_OP_ENDS_WITH, string("crab"), named("s")));
    tamis_filter *filter;

    OK(tamis_filter_compile_expr(&batch.schema, b, where, NULL, &filter, &error));
    tamis_builder_free(b);
    b = NULL;
    batch.schema.release(&batch.schema);
    cr_expect_str_eq(passing_rows(filter, &batch), "0 1");
    tamis_filter_free(filter);
}

/* A chain made two operands at a time is a deep tree, but it is not nesting. */
Test(builder, a_long_binary_chain)
{
    tamis_expr *u = named("u"), *where = tamis_expr_bool(b, true);

    for (int64_t i = 1; i < 50000; i++)
        where = tamis_expr_binary(b, TAMIS_OP_AND, where,
                                  tamis_expr_binary(b, TAMIS_OP_NE, u, tamis_expr_int(b, i)));
    cr_expect_str_eq(rows_of(where), "0 1");
}
