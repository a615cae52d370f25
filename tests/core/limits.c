/* At each limit a filter works, on a small stack; past it, it is refused. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "tests/core/expect.h"

static struct data batch;
static char *where;
static size_t where_size;
static FILE *sql;

/* Each test has a process of its own. Work that grew by its square would take far more. */
static void cap_time_and_memory(void)
{
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    if (getenv("TAMIS_TEST_QEMU"))
        return;
    cr_assert_eq(setrlimit(RLIMIT_CPU, &(struct rlimit){20, 20}), 0);
    cr_assert_eq(setrlimit(RLIMIT_DATA, &(struct rlimit){1 << 30, 1 << 30}), 0);
#endif
}

static void begin(void)
{
    cap_time_and_memory();
    batch = BATCH(column("a", "i", "0 1 2 _"), column("b", "i", "1 1 0 1"),
                  column("s", "u", "x y z _"));
    sql = open_memstream(&where, &where_size);
}

static void end(void)
{
    fclose(sql);
    free(where);
    data_free(&batch);
}

TestSuite(limits, .init = begin, .fini = end);

/* Appends to `where`. */
static void repeat(const char *part, size_t times)
{
    while (times--)
        fputs(part, sql);
    fflush(sql);
}

struct run {
    int status;
    tamis_error error;
    uint8_t bitmap;
};

static void *compile_and_mask(void *argument)
{
    struct run *run = argument;
    tamis_filter *filter;

    run->status = tamis_filter_compile(&batch.schema, where, NULL, &filter, &run->error);
    if (!run->status)
        run->status = tamis_filter_mask(filter, &batch.array, &run->bitmap, &run->error);
    tamis_filter_free(filter);
    return NULL;
}

static void expect_on_small_stack(uint8_t bitmap)
{
    struct run run;
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    cr_assert_eq(pthread_attr_setstacksize(&attributes, 256 * 1024), 0);
    cr_assert_eq(pthread_create(&thread, &attributes, compile_and_mask, &run), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    cr_assert_eq(run.status, 0, "%s", run.error.message);
    cr_assert_eq(run.bitmap, bitmap);
}

/* No level simplifies away, and rows 0 and 1 stay undecided down to the last. */
Test(limits, a_thousand_parentheses)
{
    repeat("a = 2 OR b = 1 AND (", 1000);
    repeat("s = 'y' OR a = b AND s = 'q'", 1);
    repeat(")", 1000);
    expect_on_small_stack(0x6);
}

Test(limits, a_thousand_negated_parentheses)
{
    repeat("NOT (b = 0 OR ", 1000);
    repeat("a = 1", 1);
    repeat(")", 1000);
    expect_on_small_stack(0x2);
}

Test(limits, one_parenthesis_too_many)
{
    repeat("(", 1001);
    repeat("TRUE", 1);
    repeat(")", 1001);
    expect_refusal(&batch, where, EOVERFLOW, "the limit is 1000 levels");
}

Test(limits, a_flat_chain_on_one_column)
{
    for (int i = 100000; i > 0; i--)
        fprintf(sql, "a = %d OR ", 2 * i);
    repeat("a IS NULL", 1);
    expect_on_small_stack(0xc);
}

Test(limits, a_flat_chain_that_does_not_merge)
{
    repeat("(a < b OR s = 'z') AND ", 20000);
    repeat("TRUE", 1);
    expect_on_small_stack(0x5);
}

Test(limits, a_chain_of_unary_operators)
{
    repeat("NOT ", 50001);
    repeat("a = ", 1);
    repeat("- ", 50000);
    repeat("1", 1);
    repeat(" IS TRUE", 50000);
    expect_on_small_stack(0xd);
}

Test(limits, a_million_values)
{
    repeat("a IN (1", 1);
    repeat(",7", 999999);
    repeat(")", 1);
    expect_on_small_stack(0x2);
    fseek(sql, -1, SEEK_CUR);
    repeat(",7)", 1);
    expect_refusal(&batch, where, EOVERFLOW, "1000001 values, and the limit is 1000000");
}

/* Frees the builder. */
static struct run mask_built(tamis_builder *builder, const tamis_expr *expr)
{
    struct run run = {0};
    tamis_filter *filter;

    run.status = tamis_filter_compile_expr(&batch.schema, builder, expr, NULL, &filter, &run.error);
    if (!run.status)
        run.status = tamis_filter_mask(filter, &batch.array, &run.bitmap, &run.error);
    tamis_filter_free(filter);
    tamis_builder_free(builder);
    return run;
}

static tamis_expr *equals(tamis_builder *b, const char *name, int64_t value)
{
    return tamis_expr_binary(b, TAMIS_OP_EQ, tamis_expr_column(b, &name, 1),
                             tamis_expr_int(b, value));
}

/* a IN (1, 7, 7, ...) */
static struct run build_list(size_t n_values)
{
    tamis_expr **operands = calloc(n_values + 1, sizeof(void *));
    tamis_builder *b;

    cr_assert_eq(tamis_builder_new(&b, NULL), 0);
    operands[0] = tamis_expr_column(b, &(const char *){"a"}, 1);
    for (size_t i = 1; i <= n_values; i++)
        operands[i] = i > 2 ? operands[2] : tamis_expr_int(b, i == 1 ? 1 : 7);

    const tamis_expr *in = tamis_expr_op(b, TAMIS_OP_IN, operands, n_values + 1);

    free(operands);
    return mask_built(b, in);
}

Test(limits, a_million_values_in_a_builder)
{
    cr_expect_eq(build_list(1000000).bitmap, 0x2);
    cr_expect_eq(build_list(1000001).status, EOVERFLOW);
}

/* a = 2 OR b = 1 AND (... (a = 1)) */
static struct run build_levels(int n_levels)
{
    tamis_builder *b;

    cr_assert_eq(tamis_builder_new(&b, NULL), 0);

    tamis_expr *expr = equals(b, "a", 1);

    while (n_levels--)
        expr = tamis_expr_binary(b, TAMIS_OP_OR, equals(b, "a", 2),
                                 tamis_expr_binary(b, TAMIS_OP_AND, equals(b, "b", 1), expr));
    return mask_built(b, expr);
}

/* A tree has no parentheses to count, so it gets the few more levels that text may have too. */
Test(limits, a_thousand_levels_in_a_builder)
{
    cr_expect_eq(build_levels(1000).bitmap, 0x6);
    cr_expect_eq(build_levels(1005).status, EOVERFLOW);
}

Test(limits, the_length_of_the_text)
{
    const size_t limit = (size_t)64 << 20;
    char *comment = memset(calloc(limit + 2, 1), '-', limit);

    comment[0] = '1', comment[1] = '=', comment[2] = '1';
    tamis_filter_free(compile(&batch, comment, (tamis_filter_options){0}));
    comment[limit] = '-';
    expect_refusal(&batch, comment, EOVERFLOW, "64 MiB");
    free(comment);
}

Test(limits, exponential_rewrites)
{
    repeat("(", 60);
    repeat("a = 1", 1);
    repeat(" AND b = 1) IS NULL", 60);
    expect_refusal(&batch, where, EOVERFLOW, "too complex");
}

/* Each member of the list would take a copy of the string. */
Test(limits, a_long_literal_used_many_times)
{
    repeat("'", 1);
    repeat("abcdefgh", 100000);
    repeat("' IN (s", 1);
    repeat(",s", 100000);
    repeat(")", 1);
    expect_refusal(&batch, where, EOVERFLOW, "too complex");
}

Test(limits, nested_types)
{
    struct data nested = column("f", "i", "1 2");

    for (int depth = 1; depth < 64; depth++)
        nested = STRUCT("f", NULL, nested);
    nested = STRUCT("f", NULL, nested);
    repeat("f.", 63);
    repeat("f = 2", 1);
    expect_rows(&nested, where, "1");
    nested = BATCH(nested);
    expect_refusal(&nested, "TRUE", EOVERFLOW, "more than 64 types deep");
    data_free(&nested);
}
