/* Names, spellings, and what a filter that cannot be compiled is told. */
#include <errno.h>

#include "tests/core/expect.h"

static struct data batch;

static void make_batch(void)
{
    batch = BATCH(
        column("qty", "i", "1 2 3"), column("city", "u", "D'Arcy Oslo _"),
        STRUCT("box", "T _ T", column("kg", "g", "5 5 _")), column("box.kg", "i", "7 8 9"),
        column("a`b\"c", "b", "T F F"), column("id", "i", "1 0 0"), column("ID", "i", "0 1 0"),
        column("case", "b", "T F _"), column("and", "i", "1 2 _"), column("date", "tdD", "0 1 2"),
        list_of("tags", "+l", "1 _ 0", column("item", "i", "4")));
}

static void free_batch(void)
{
    data_free(&batch);
}

TestSuite(syntax, .init = make_batch, .fini = free_batch);

Test(syntax, spellings)
{
    expect_rows(&batch, "qty==2 or qty!=qty", "1");
    expect_rows(&batch, "qty /* not 1 */ > - -1 -- nor 3\n AND qty<3.", "1");
    expect_rows(&batch, "NOT(qty IN(1,3))", "1");
    expect_rows(&batch, "qty IN () OR city = 'D''Arcy'", "0");
    expect_rows(&batch, "date > date '1970-01-02'", "2");
}

Test(syntax, names)
{
    expect_rows(&batch, "QTY = 1 OR Box.KG = 7", "0");
    expect_rows(&batch, "box.kg = 5", "0");
    expect_rows(&batch, "`box`.\"kg\" IS NULL AND box IS NOT NULL", "2");
    expect_rows(&batch, "\"box.kg\" = 8", "1");
    expect_rows(&batch, "`a``b\"c` AND \"a`b\"\"c\"", "0");
    expect_rows(&batch, "ID = 1", "1");
    expect_rows(&batch, "tags IS NULL", "1");
    expect_refusal(&batch, "Id = 1", EINVAL, "'Id' is ambiguous");
    expect_refusal(&batch, "\"QTY\" = 1", EINVAL, "unknown column 'QTY'; did you mean 'qty'?");
    expect_refusal(&batch, "ctiy = 'Oslo'", EINVAL, "unknown column 'ctiy'; did you mean 'city'?");
    expect_refusal(&batch, "box.kgs > 1", EINVAL,
                   "unknown field 'kgs' in 'box'; did you mean 'kg'?");
    expect_refusal(&batch, "qty.net > 1", EINVAL, "it is int32, not a struct");
}

Test(syntax, a_string_without_single_quotes_gets_a_hint)
{
    static const char *const filters[] = {"city = \"Oslo\"",          "`Oslo` <> city",
                                          "city IN ('a', \"Oslo\")",  "city LIKE \"Oslo\"",
                                          "contains(city, \"Oslo\")", "date > \"Oslo\""};

    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++)
        expect_refusal(&batch, filters[i], EINVAL,
                       "unknown column 'Oslo' (a string takes single quotes: 'Oslo')");
    expect_refusal(&batch, "city = \"qty\"", EINVAL, "int32 (a string takes single quotes: 'qty')");
    expect_refusal(&batch, "city = ctiy", EINVAL, "'city'? (a string takes single quotes: 'ctiy')");
    expect_refusal(&batch, "id = \"qyt\"", EINVAL, "unknown column 'qyt'; did you mean 'qty'?");
}

Test(syntax, keywords_as_names)
{
    expect_rows(&batch, "case == true AND and < 2", "0");
    expect_rows(&batch, "case IS FALSE OR and IS NULL", "1 2");
    expect_rows(&batch, "case IS DISTINCT FROM TRUE", "1 2");
    expect_rows(&batch, "and IN (1, 2) AND and NOT IN (1)", "1");
}

Test(syntax, errors_show_the_position)
{
    expect_refusal(&batch, "", EINVAL, "syntax error at position 1: expected a column or a value");
    expect_refusal(&batch, "qty > AND", EINVAL,
                   "at position 7: expected a column or a value: qty > AND <-- here");
    expect_refusal(&batch, "(qty > 1", EINVAL, "at position 9: expected ')', but the filter ends");
    expect_refusal(&batch, "qty > 1)", EINVAL, "at position 8");
    expect_refusal(&batch, "qty > 1x", EINVAL, "at position 7");
    expect_refusal(&batch, "city = '\xc3\xa9' qty", EINVAL, "at position 12");
    expect_refusal(&batch, "qty > 1\nAND =", EINVAL, "at position 13 (line 2, column 5)");
    expect_refusal(&batch, "city = 'Oslo", EINVAL, "at position 8: this quote is never closed");
    expect_refusal(&batch, "TRUE /* ", EINVAL, "this comment is never closed");
    expect_refusal(&batch, "qty BETWEEN 1 OR 2", EINVAL, "the AND of BETWEEN");
    expect_refusal(&batch, "city = X'abc'", EINVAL, "pairs of hexadecimal digits");
    expect_refusal(&batch, "contains(city)", EINVAL, "two arguments");
}

Test(syntax, messages_do_not_steer_a_terminal)
{
    expect_refusal(&batch, "\"\x1b[2J\n\xff\" = 1", EINVAL, "'\\x1b[2J\\n\\xff'");
}

Test(syntax, a_mismatch_names_both_types)
{
    expect_refusal(&batch, "qty = X'01'", EINVAL, "column qty of type int32 with a binary string");
    expect_refusal(&batch, "qty IN (1, TRUE)", EINVAL, "column qty of type int32 with a boolean");
    expect_refusal(&batch, "box.kg < city", EINVAL,
                   "box.kg of type float64 with column city of type string");
    expect_refusal(&batch, "tags = 4", EINVAL, "list<int32> with a number");
    expect_refusal(&batch, "1 = 'a'", EINVAL, "a number with a string");
    expect_refusal(&batch, "qty", EINVAL, "must be a boolean, not column qty of type int32");
    expect_refusal(&batch, "qty LIKE '1%'", EINVAL, "needs a string, not column qty of type int32");
    expect_refusal(&batch, "isnan(city)", EINVAL, "needs a number, not column city of type string");
}

Test(syntax, what_is_not_supported_is_named)
{
    static const char *const cases[][2] = {
        {"qty / 2 > 1", "/ between integers"},
        {"~qty = 2 ** 3", "arithmetic (~)"},
        {"qty = 1 OR Reverse(city) = 'OSLO'", "the function Reverse()"},
        {"city < current_user", "the function current_user"},
        {"city NOT ILIKE 'o%'", "without tamis_standard_catalog()"},
        {"city ~ '^O'", "regular expression"},
        {"tags[0] = 4", "the subscript 0"},
        {"tags = tags", "comparing column tags of type list<int32>"},
        {"qty IN (SELECT 1)", "subqueries"},
        {"tags = [4, 5]", "a list of values"},
        {"city COLLATE nocase = 'oslo'", "COLLATE"},
        {"city NOT SIMILAR TO 'O.*'", "SIMILAR TO"},
        {"city = 'D\\'Arcy'", "a backslash before a quote"},
        {"qty = $1", "a parameter"},
        {"qty::INT[] IS NULL", "a CAST to an unknown type"},
    };

    for (size_t i = 0; i < TAM_COUNT(cases); i++)
        expect_refusal(&batch, cases[i][0], ENOTSUP, cases[i][1]);
}
