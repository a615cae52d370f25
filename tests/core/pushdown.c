/* Where a clause is cut, which part gets each conjunct, and which columns the parts need. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/core/expect.h"

static struct data batch;
static tamis_error error;

static void make_batch(void)
{
    batch = BATCH(column("a", "i", "1 2"), column("b", "i", "2 _"), column("s", "u", "x y"),
                  column("day", "tdD", "0 1"), STRUCT("geo", NULL, column("a", "g", "5 5")),
                  list_of("tags", "+l", "1 0", column("item", "i", "4")), column("and", "i", "1 2"),
                  column("unit cost", "i", "3 4"));
}

static void free_batch(void)
{
    data_free(&batch);
}

TestSuite(pushdown, .init = make_batch, .fini = free_batch);

static tamis_pushdown *split(const char *where)
{
    tamis_pushdown *pushdown;

    OK(tamis_pushdown_new(&batch.schema, where, NULL, &pushdown, &error));
    return pushdown;
}

static void expect_parts(const char *where, const char *pushed, const char *residual)
{
    tamis_pushdown *pushdown = split(where);

    for (tamis_pushdown_part part = TAMIS_PART_PUSHED; part <= TAMIS_PART_RESIDUAL; part++) {
        const char *found = tamis_pushdown_sql(pushdown, part);
        const char *wanted = part == TAMIS_PART_PUSHED ? pushed : residual;

        cr_expect(found && wanted ? !strcmp(found, wanted) : found == wanted, "%.200s gave %.200s",
                  where, found ? found : "nothing");
    }
    if (pushed)
        tamis_filter_free(compile(&batch, pushed, (tamis_filter_options){0}));
    tamis_pushdown_free(pushdown);
}

static void expect_columns(const char *where, const char *pushed, const char *residual)
{
    tamis_pushdown *pushdown = split(where);

    for (tamis_pushdown_part part = TAMIS_PART_PUSHED; part <= TAMIS_PART_RESIDUAL; part++) {
        size_t n;
        const char *const *names = tamis_pushdown_columns(pushdown, part, &n);
        const char *list = "";

        for (size_t i = 0; i < n; i++)
            list = text("%s%s%s", list, i ? "," : "", names[i]);
        cr_expect_str_eq(list, part == TAMIS_PART_PUSHED ? pushed : residual, "%s gave %s", where,
                         list);
    }
    tamis_pushdown_free(pushdown);
}

static void expect_failure(const char *where, int status, const char *part)
{
    tamis_pushdown *pushdown;

    cr_assert_eq(tamis_pushdown_new(&batch.schema, where, NULL, &pushdown, &error), status,
                 "%.200s", where ? where : "NULL");
    cr_expect(!pushdown && strstr(error.message, part), "%s", error.message);
}

Test(pushdown, nested_ands_are_flattened)
{
    expect_parts("a = 1", "a = 1", NULL);
    expect_parts("f(a)", NULL, "f(a)");
    expect_parts("((a>1 and f(a))) AND (b<2 AND (g(b) AND s='x'))", "a>1 AND b<2 AND s='x'",
                 "(f(a)) AND (g(b))");
    expect_parts("and = 1 AND f(a) AND and IN (2)", "and = 1 AND and IN (2)", "f(a)");
    expect_parts("a IS DISTINCT FROM and IS NULL", "a IS DISTINCT FROM and IS NULL", NULL);
}

Test(pushdown, one_leaf_keeps_its_or_and_not_out)
{
    expect_parts("a = 1 AND b = 2 OR f(s)", NULL, "a = 1 AND b = 2 OR f(s)");
    expect_parts("f(s) OR a = 1 AND b = 2", NULL, "f(s) OR a = 1 AND b = 2");
    expect_parts("((a = 1 AND b = 2)) AND f(s) OR a = 3", NULL,
                 "((a = 1 AND b = 2)) AND f(s) OR a = 3");
    expect_parts("NOT (a = 1 AND f(s)) AND b = 2", "b = 2", "NOT (a = 1 AND f(s))");
    expect_parts("(a = 1 AND f(s)) IS NULL", NULL, "(a = 1 AND f(s)) IS NULL");
    expect_parts("(a = 1 OR b = 2) AND (f(a) OR f(b)) AND s = 'x' AND g(s)",
                 "(a = 1 OR b = 2) AND s = 'x'", "(f(a) OR f(b)) AND (g(s))");
    expect_parts("a = 1 AND b = 2 XOR s = 'x'", NULL, "a = 1 AND b = 2 XOR s = 'x'");
}

Test(pushdown, comments_do_not_swallow_what_is_joined)
{
    expect_parts("a = 1 -- AND (\n AND f(a) -- )\n AND b /* AND /* ' */ OR */ = 2 AND g(b) -- end",
                 "a = 1 AND b /* AND /* ' */ OR */ = 2", "(f(a)) AND (g(b))");
}

Test(pushdown, the_sql_of_other_engines_stays_whole)
{
    static const char *const conjuncts[] = {
        "a + 1 BETWEEN b AND 3",
        "a BETWEEN SYMMETRIC b AND 3",
        "CASE WHEN a = 1 AND b = 2 THEN CASE b WHEN 2 THEN TRUE END ELSE a > 1 AND b > 1 END",
        "a IN (SELECT x FROM u WHERE a = 1 AND b = 2)",
        "(SELECT a = 1 AND b = 2)",
        "(FROM u WHERE a = 1 AND b = 2)",
        "len(list_filter(tags, x -> x > 1 AND a = 1)) > 0",
        "[x FOR x IN tags IF x > 1 AND a = 1] = tags",
        "geo = {'a': a = 1 AND b = 2}",
        "day < CURRENT_DATE",
        "day > DATE '2024-01-01' - INTERVAL 1 MONTH",
        "day = 'yesterday'",
        "a = '1'",
        "s = 1",
        "a",
        "s = E'it\\'s AND a = 1'",
        "s = $q$ AND ( $$ $q$",
        "s ->> '$.x' = 'y'",
        "s.x = 1",
        "a IN (1, 2,)",
        "a NOTNULL",
        "a = ?",
        "s LIKE 'a\\%'",
    };

    for (size_t i = 0; i < TAM_COUNT(conjuncts); i++)
        expect_parts(text("a BETWEEN 1 AND 2 AND %s AND s <> ' AND '", conjuncts[i]),
                     "a BETWEEN 1 AND 2 AND s <> ' AND '", conjuncts[i]);
}

Test(pushdown, names_that_the_schema_lacks_are_the_engines)
{
    expect_parts("_rowid = 2 AND a = 1 AND t.b = 2", "a = 1", "(_rowid = 2) AND (t.b = 2)");
    expect_parts("a = 1 AND (TRUE OR dya = 1)", "a = 1", "(TRUE OR dya = 1)");
    expect_parts("s = \"x\"", NULL, "s = \"x\"");
    expect_columns("_rowid = 2 AND a = 1 AND t.b = 2 AND geo.c = 1", "a", "b,geo");
}

Test(pushdown, an_empty_list_hides_nothing)
{
    expect_parts("(dya > 1) IN () AND (a > 1) IN ()", "(a > 1) IN ()", "(dya > 1) IN ()");
    expect_parts("f(a) IN () AND 1 NOT IN ()", "1 NOT IN ()", "f(a) IN ()");
}

Test(pushdown, what_engines_read_differently_is_pushed_only_on_request)
{
    const char *where = "s LIKE 'a\\%' AND day < '2024-01-20 12:00:00' AND a = 1;";
    tamis_pushdown *pushdown;

    expect_parts(where, "a = 1", "(s LIKE 'a\\%') AND (day < '2024-01-20 12:00:00')");
    OK(tamis_pushdown_new_scoped(&batch.schema, where, NULL, TAMIS_PUSH_ALL, &pushdown, &error));
    cr_expect_null(tamis_pushdown_sql(pushdown, TAMIS_PART_RESIDUAL));
    tamis_pushdown_free(pushdown);
    cr_expect_eq(tamis_pushdown_new_scoped(&batch.schema, where, NULL, 2, &pushdown, &error),
                 EINVAL);
}

Test(pushdown, columns)
{
    expect_columns("geo.a > 1 AND A = b AND a < NaN", "a,b,geo", "");
    expect_columns("TRUE AND f(`unit cost`, 's', B) AND day(geo.a) = 1", "", "b,geo,unit cost");
    expect_columns("a = 1 AND EXISTS (SELECT count(*) FROM u WHERE u.x = t.s)", "a", "s");
    expect_columns("hash(*) > 0", "", "a,b,s,day,geo,tags,and,unit cost");
    expect_columns("COLUMNS('a|b') > 0", "", "a,b,s,day,geo,tags,and,unit cost");
}

Test(pushdown, what_no_engine_takes_is_refused)
{
    expect_failure(NULL, EINVAL, "NULL");
    expect_failure("", EINVAL, "position 1");
    expect_failure("f(a) AND", EINVAL, "position 9");
    expect_failure("f(a) AND AND b = 1", EINVAL, "position 10");
    expect_failure("(f(a) AND b >) AND a = 1", EINVAL, "position 14");
    expect_failure("f(a) AND (b = 1", EINVAL, "expected ')'");
    expect_failure("f(a)) OR (b = 1", EINVAL, "position 5");
    expect_failure("CASE WHEN a = 1 AND b = 1", EINVAL, "expected END");
    expect_failure("f(a) AND s = 'x", EINVAL, "never closed");
    expect_failure("f(a) /* AND b = 1", EINVAL, "never closed");
    expect_failure("a = 1; SELECT 1", EINVAL, "position 6");
}

static char *nest(const char *opening, const char *core, const char *closing, size_t times)
{
    char *sql;
    size_t size;
    FILE *to = open_memstream(&sql, &size);

    for (size_t i = 0; i < times; i++)
        fputs(opening, to);
    fputs(core, to);
    for (size_t i = 0; i < times; i++)
        fputs(closing, to);
    fclose(to);
    return sql;
}

Test(pushdown, long_and_deep_clauses)
{
    char *flat = nest("a ISNULL AND ", "b = 1", "", 20000);
    char *residual = nest("(a ISNULL) AND ", "(a ISNULL)", "", 19999);
    char *deep = nest("a = 1 AND (", "a = 1 AND f(a)", ")", 999);
    char *pushed = nest("a = 1 AND ", "a = 1", "", 999);
    char *too_deep = nest("(", "a = 1", ")", 1001);

    expect_parts(flat, "b = 1", residual);
    expect_parts(deep, pushed, "f(a)");
    expect_failure(too_deep, EOVERFLOW, "1000 levels");
    free(flat);
    free(residual);
    free(deep);
    free(pushed);
    free(too_deep);
}
