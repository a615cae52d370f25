/* What an engine's joins and planner use: sets, Bloom filters, clones, trees and statistics. */
#include <errno.h>

#include "tests/core/expect.h"

static struct data batch;
static tamis_builder *b;

static void set_up(void)
{
    batch = BATCH(column("n", "l", "1 2 3 _ -12"), column("s", "u", "a b c _ d"),
                  column("f", "g", "1 2 3 4 5"));
    cr_assert_eq(tamis_builder_new(&b, NULL), 0);
}

static void tear_down(void)
{
    data_free(&batch);
    tamis_builder_free(b);
}

TestSuite(joins, .init = set_up, .fini = tear_down);

static void expect_rows_with(const tamis_expr *keys, const char *where, const char *rows)
{
    const tamis_session session = {sizeof session, .parameters = &(tamis_parameter){"keys", keys},
                                   .n_parameters = 1};
    tamis_filter *filter = compile(&batch, where, (tamis_filter_options){.session = &session}),
                 *clone;

    cr_assert_eq(tamis_filter_clone(filter, &clone, NULL), 0);
    cr_expect_str_eq(passing_rows(filter, &batch), rows, "%s", where);
    tamis_filter_free(filter);
    cr_expect_str_eq(passing_rows(clone, &batch), rows, "%s", where);
    tamis_filter_free(clone);
}

static tamis_expr *set_of(struct data keys)
{
    tamis_set *set;

    cr_assert_eq(tamis_set_new(&keys.schema, &keys.array, &set, NULL), 0);

    tamis_expr *expr = tamis_expr_set(b, set);

    tamis_set_free(set);
    data_free(&keys);
    return expr;
}

Test(joins, a_set_is_an_in_list)
{
    expect_rows_with(set_of(column("k", "c", "3 -12 3 7")), "n IN $keys", "2 4");
    expect_rows_with(set_of(column("k", "c", "3 -12")), "n NOT IN ($keys)", "0 1");
    expect_rows_with(set_of(column("k", "c", "3 _")), "n NOT IN $keys OR n + 2 IN $keys", "0");
    expect_rows_with(set_of(column("k", "L", "18446744073709551604 1")), "n IN $keys", "0");
    expect_rows_with(set_of(column("k", "l", "")), "n NOT IN $keys", "0 1 2 3 4");
    expect_rows_with(set_of(column("k", "U", "d b e")), "s IN $keys", "1 4");
    expect_rows_with(set_of(column("k", "f", "2.5 3 -12")), "n IN $keys", "2 4");
    expect_rows_with(set_of(column("k", "l", "1 2")), "f / 2 IN $keys", "1 3");
    expect_rows_with(set_of(column("k", "l", "1 -6")), "n * 0.5 NOT IN $keys", "0 2");
}

static tamis_bloom *bloom_of(struct data keys, size_t size)
{
    tamis_bloom *built, *loaded;

    cr_assert_eq(tamis_bloom_new(&keys.schema, NULL, size, &built, NULL), 0);
    cr_assert_eq(tamis_bloom_add(built, &keys.array, NULL), 0);
    cr_assert_eq(tamis_bloom_new(&keys.schema, tamis_bloom_bits(built), size, &loaded, NULL), 0);
    tamis_bloom_free(built);
    data_free(&keys);
    return loaded;
}

Test(joins, a_bloom_filter_passes_its_keys)
{
    tamis_bloom *blooms[] = {bloom_of(column("k", "s", "2 _ -12"), 1024),
                             bloom_of(column("k", "l", "2 -12"), 1024),
                             bloom_of(column("k", "u", "b d"), 1024)};

    for (size_t i = 0; i < TAM_COUNT(blooms); i++) {
        const tamis_expr *keys = tamis_expr_bloom(b, blooms[i]);

        tamis_bloom_free(blooms[i]);
        expect_rows_with(keys, i < 2 ? "n IN $keys" : "s IN $keys", "1 4");
    }
    cr_expect_eq(tamis_bloom_new(batch.schema.children[0], NULL, 33, blooms, NULL), EINVAL);
    cr_expect_eq(tamis_bloom_new(batch.schema.children[2], NULL, 32, blooms, NULL), ENOTSUP);
}

Test(joins, a_threshold_only_tightens)
{
    const struct {
        tamis_op op;
        double value;
        const char *rows;
    } steps[] = {{TAMIS_OP_LE, 4, "0 1 2 3"}, {TAMIS_OP_LT, 9, "0 1 2 3"},
                 {TAMIS_OP_GT, 1, "1 2 3"},   {TAMIS_OP_LT, 4, "1 2"},
                 {TAMIS_OP_GE, 3, "2"},       {TAMIS_OP_GT, 7, ""}};
    tamis_threshold *threshold;
    tamis_filter *refused;

    cr_assert_eq(tamis_threshold_new(batch.schema.children[2], &threshold, NULL), 0);

    const tamis_session session = {
        sizeof session, .parameters = &(tamis_parameter){"top", tamis_expr_threshold(b, threshold)},
        .n_parameters = 1};
    const tamis_filter_options options = {sizeof options, .session = &session};
    tamis_filter *filter = compile(&batch, "f IN $top", options);

    cr_expect_str_eq(passing_rows(filter, &batch), "0 1 2 3 4");
    for (size_t i = 0; i < TAM_COUNT(steps); i++) {
        cr_assert_eq(
            tamis_threshold_tighten(threshold, steps[i].op, &steps[i].value, sizeof(double), NULL),
            0);
        cr_expect_str_eq(passing_rows(filter, &batch), steps[i].rows);
    }
    cr_expect_eq(tamis_threshold_tighten(threshold, TAMIS_OP_LT, "a", 1, NULL), EINVAL);
    cr_expect_eq(tamis_filter_compile(&batch.schema, "n IN $top", &options, &refused, NULL),
                 EINVAL);
    cr_expect_eq(tamis_filter_compile(&batch.schema, "f NOT IN $top", &options, &refused, NULL),
                 EINVAL);
    tamis_threshold_free(threshold);
    tamis_filter_free(filter);
}

Test(joins, a_threshold_on_booleans_and_strings)
{
    struct data flags = BATCH(column("b", "b", "T F _ F"), column("s", "u", "a '' a a"));
    tamis_threshold *thresholds[2];
    tamis_parameter parameters[] = {{"b", NULL}, {"s", NULL}};
    const tamis_session session = {sizeof session, .parameters = parameters, .n_parameters = 2};

    for (size_t i = 0; i < TAM_COUNT(thresholds); i++) {
        cr_assert_eq(tamis_threshold_new(flags.schema.children[i], &thresholds[i], NULL), 0);
        parameters[i].value = tamis_expr_threshold(b, thresholds[i]);
    }

    tamis_filter *filter =
        compile(&flags, "b IN $b AND s IN $s", (tamis_filter_options){.session = &session});

    cr_expect_str_eq(passing_rows(filter, &flags), "0 1 3");
    cr_assert_eq(tamis_threshold_tighten(thresholds[0], TAMIS_OP_LT, &(bool){true}, 1, NULL), 0);
    cr_expect_str_eq(passing_rows(filter, &flags), "1 3");
    cr_assert_eq(tamis_threshold_tighten(thresholds[1], TAMIS_OP_GT, "", 0, NULL), 0);
    cr_expect_str_eq(passing_rows(filter, &flags), "3");
    tamis_threshold_free(thresholds[0]);
    tamis_threshold_free(thresholds[1]);
    tamis_filter_free(filter);
    data_free(&flags);
}

static tamis_expr *named(const char *name)
{
    return tamis_expr_column(b, &name, 1);
}

Test(joins, a_refused_conjunct_spoils_no_other)
{
    tamis_expr *n = named("n"), *two = tamis_expr_int(b, 2), *conjuncts[4];
    bool pushed[TAM_COUNT(conjuncts)];
    tamis_filter *filter;

    conjuncts[0] = tamis_expr_unary(b, TAMIS_OP_EQ, n);
    cr_expect_eq(tamis_builder_recover(b), EINVAL);
    conjuncts[1] = tamis_expr_binary(b, TAMIS_OP_LE, n, two);
    conjuncts[2] = tamis_expr_binary(b, TAMIS_OP_GE, tamis_expr_call(b, "abs", &n, 1), two);
    conjuncts[3] = tamis_expr_binary(b, TAMIS_OP_EQ, named("missing"), two);
    for (tamis_pushdown_scope scope = TAMIS_PUSH_PORTABLE; scope <= TAMIS_PUSH_ALL; scope++) {
        const bool expected[] = {false, true, scope == TAMIS_PUSH_ALL, false};

        cr_assert_eq(tamis_pushdown_conjuncts(&batch.schema, b, conjuncts, TAM_COUNT(conjuncts),
                                              NULL, scope, pushed, NULL),
                     0);
        cr_expect_arr_eq(pushed, expected, sizeof pushed);
    }
    cr_expect_eq(tamis_pushdown_conjuncts(&batch.schema, NULL, conjuncts, 1, NULL, TAMIS_PUSH_ALL,
                                          pushed, NULL),
                 EINVAL);
    cr_assert_eq(tamis_filter_compile_expr(&batch.schema, b,
                                           tamis_expr_op(b, TAMIS_OP_AND, conjuncts + 1, 2), NULL,
                                           &filter, NULL),
                 0);
    cr_expect_str_eq(passing_rows(filter, &batch), "1 4");
    tamis_filter_free(filter);
}

Test(joins, a_verdict_from_the_statistics_of_a_host)
{
    const int64_t ten = 10, twenty = 20;
    const double one = 1;
    const struct {
        const char *where;
        tamis_statistics statistics;
        tamis_verdict verdict;
    } cases[] = {
        {"n > 20", {"n", 0, &ten, .max = &twenty}, TAMIS_VERDICT_NONE},
        {"n * 2 >= 20", {"n", 0, &ten, .max = &twenty}, TAMIS_VERDICT_ALL},
        {"n >= 10", {"n", TAMIS_UNKNOWN, &ten, .max = &twenty}, TAMIS_VERDICT_SOME},
        {"n >= 10 AND s = 'a'", {"n", 0, &ten, .max = &twenty}, TAMIS_VERDICT_SOME},
        {"n > 20", {"n", .null_count = 0}, TAMIS_VERDICT_SOME},
        {"n IS NULL", {"n", .null_count = 100}, TAMIS_VERDICT_ALL},
        {"f > 2", {"f", 0, &one, .max = &one}, TAMIS_VERDICT_SOME},
        {"f > 2", {"f", 0, &one, &one, .has_no_nans = true}, TAMIS_VERDICT_NONE},
        {"s LIKE 'c%'", {"s", 3, "a", "bz", 1, .max_size = 2}, TAMIS_VERDICT_NONE},
    };
    const tamis_statistics impossible[] = {{"n", 0, &twenty, .max = &ten},
                                           {"n", .null_count = 101}};
    tamis_verdict verdict;

    for (size_t i = 0; i < TAM_COUNT(cases); i++) {
        tamis_filter *filter = compile(&batch, cases[i].where, (tamis_filter_options){0});

        cr_assert_eq(tamis_filter_verdict(filter, 100, &cases[i].statistics, 1, &verdict, NULL), 0);
        cr_expect_eq(verdict, cases[i].verdict, "%s", cases[i].where);
        for (size_t j = 0; !i && j < TAM_COUNT(impossible); j++)
            cr_expect_eq(tamis_filter_verdict(filter, 100, &impossible[j], 1, &verdict, NULL),
                         EINVAL);
        cr_expect_eq(tamis_filter_verdict(filter, 100, NULL, 1, &verdict, NULL), EINVAL);
        tamis_filter_free(filter);
    }
}
