/* Three-valued logic, against the truth tables of the SQL standard. */
#include "tests/core/expect.h"

static struct data batch;

static void make_truth_table(void)
{
    batch = BATCH(column("p", "b", "T T T F F F _ _ _"), column("q", "b", "T F _ T F _ T F _"));
}

static void free_batch(void)
{
    data_free(&batch);
}

TestSuite(logic, .init = make_truth_table, .fini = free_batch);

Test(logic, connectives)
{
    expect_rows(&batch, "p", "0 1 2");
    expect_rows(&batch, "NOT p", "3 4 5");
    expect_rows(&batch, "p AND q", "0");
    expect_rows(&batch, "NOT (p AND q)", "1 3 4 5 7");
    expect_rows(&batch, "(p AND q) IS NULL", "2 6 8");
    expect_rows(&batch, "p OR q", "0 1 2 3 6");
    expect_rows(&batch, "NOT (p OR q)", "4");
    expect_rows(&batch, "(p OR q) IS UNKNOWN", "5 7 8");
    expect_rows(&batch, "p OR NOT p", "0 1 2 3 4 5");
}

Test(logic, tests_are_never_null)
{
    expect_rows(&batch, "p IS NOT TRUE", "3 4 5 6 7 8");
    expect_rows(&batch, "p IS NOT FALSE", "0 1 2 6 7 8");
    expect_rows(&batch, "((p AND q) IS TRUE) IS NULL", "");
    expect_rows(&batch, "((p OR q) IS NULL) IS NOT NULL", "0 1 2 3 4 5 6 7 8");
    expect_rows(&batch, "p <=> q", "0 4 8");
    expect_rows(&batch, "p IS DISTINCT FROM NULL", "0 1 2 3 4 5");
}

Test(logic, truth_values_compare)
{
    expect_rows(&batch, "p < q", "3");
    expect_rows(&batch, "p >= TRUE", "0 1 2");
    expect_rows(&batch, "(NOT p) <= q", "0 1 3");
    expect_rows(&batch, "((NOT p) > q) IS NULL", "2 5 6 7 8");
    expect_rows(&batch, "(p OR q) IN (FALSE, NULL)", "4");
}

Test(logic, constants)
{
    expect_rows(&batch, "TRUE", "0 1 2 3 4 5 6 7 8");
    expect_rows(&batch, "NULL", "");
    expect_rows(&batch, "NOT NULL", "");
    expect_rows(&batch, "NULL OR p", "0 1 2");
    expect_rows(&batch, "NOT (NULL AND p)", "3 4 5");
    expect_rows(&batch, "1 < 1.5 AND 'a' < 'b' AND DATE '2020-01-01' < '2020-01-02' AND p",
                "0 1 2");
}

Test(logic, precedence)
{
    expect_rows(&batch, "p OR q AND FALSE", "0 1 2");
    expect_rows(&batch, "NOT p AND q", "3");
    expect_rows(&batch, "NOT p IS NULL", "0 1 2 3 4 5");
    expect_rows(&batch, "NOT p IN (TRUE)", "3 4 5");
    expect_rows(&batch, "p = q IS NULL", "2 5 6 7 8");
    expect_rows(&batch, "p BETWEEN FALSE AND q AND q", "0 3");
}
