/* Numbers at the edges of their types. */
#include <errno.h>
#include <fenv.h>

#include "tests/core/expect.h"

Test(numbers, the_ends_of_every_integer)
{
    /* One below the least, the least, one more; one below the greatest, the greatest, one more. */
    static const char *const types[][7] = {
        {"c", "-129", "-128", "-127", "126", "127", "128"},
        {"s", "-32769", "-32768", "-32767", "32766", "32767", "32768"},
        {"i", "-2147483649", "-2147483648", "-2147483647", "2147483646", "2147483647",
         "2147483648"},
        {"l", "-9223372036854775809", "-9223372036854775808", "-9223372036854775807",
         "9223372036854775806", "9223372036854775807", "9223372036854775808"},
        {"C", "-1", "0", "1", "254", "255", "256"},
        {"S", "-1", "0", "1", "65534", "65535", "65536"},
        {"I", "-1", "0", "1", "4294967294", "4294967295", "4294967296"},
        {"L", "-1", "0", "1", "18446744073709551614", "18446744073709551615",
         "18446744073709551616"},
    };

    for (size_t i = 0; i < TAM_COUNT(types); i++) {
        const char *const *t = types[i];
        struct data batch = BATCH(column("n", t[0], text("%s %s _ %s %s", t[2], t[3], t[4], t[5])));

        expect_rows(&batch, text("n > %s AND n < %s", t[1], t[6]), "0 1 3 4");
        expect_rows(&batch, text("n IN (%s, %s)", t[1], t[6]), "");
        expect_rows(&batch, text("n < %s OR n > %s", t[2], t[5]), "");
        expect_rows(&batch, text("n <= %s", t[2]), "0");
        expect_rows(&batch, text("n <> %s", t[2]), "1 3 4");
        expect_rows(&batch, text("n >= %s", t[5]), "4");
        expect_rows(&batch, text("%s <> n", t[4]), "0 1 4");
        expect_rows(&batch, text("n > %s.5", t[4]), "4");
        expect_rows(&batch, text("n BETWEEN %s AND %s", t[3], t[4]), "1 3");
        expect_rows(&batch, text("n NOT BETWEEN %s AND %s", t[3], t[4]), "0 4");
        expect_rows(&batch, "n > -1e999999999999999999999 AND n < 1e90 AND n < NaN", "0 1 3 4");
        data_free(&batch);
    }
}

Test(numbers, fractions_against_integers)
{
    struct data batch = BATCH(column("n", "l", "-4 -3 0 3 4 9007199254740992 9007199254740993"));

    expect_rows(&batch, "n BETWEEN -3.25 AND 3.25", "1 2 3");
    expect_rows(&batch, "n = 3.5 OR n = .4e1", "4");
    expect_rows(&batch, "n > -1e-400 AND n < 1e-400", "2");
    expect_rows(&batch, "n = 9007199254740993.0", "6");
    expect_rows(&batch, "n = CAST(9007199254740993 AS DOUBLE)", "5");
    expect_rows(&batch, "n IN (-8, -6, -4, -2, 0, 2, 4, 6, 8, 10, 12)", "0 2 4");
    expect_rows(&batch, "n NOT IN (-8, -6, -4, -2, 0, 2, 4, 6, 8, 10, 12)", "1 3 5 6");
    data_free(&batch);
}

Test(numbers, both_orders_of_floats)
{
    struct data batches[] = {
        BATCH(column("f", "e", "64512 48128 32768 0 15360 31744 32256 65024 _")),
        BATCH(column("f", "f", "-inf -1 -0 0 1 inf nan -nan _")),
        BATCH(column("f", "g", "-inf -1 -0 0 1 inf nan -nan _")),
    };
    static const char *const cases[][3] = {
        /* where, in SQL's order, in IEEE's */
        {"f = 0", "2 3", "2 3"},
        {"f < -0.0", "0 1", "0 1"},
        {"f <> 1", "0 1 2 3 5 6 7", "0 1 2 3 5 6 7"},
        {"f > 0", "4 5 6 7", "4 5"},
        {"NOT f > 0", "0 1 2 3", "0 1 2 3 6 7"},
        {"f > Infinity", "6 7", ""},
        {"f > -Infinity AND f <= 1e999", "1 2 3 4", "1 2 3 4"},
        {"f = NaN", "6 7", ""},
        {"f <> NaN", "0 1 2 3 4 5", "0 1 2 3 4 5 6 7"},
        {"f < CAST('NaN' AS FLOAT)", "0 1 2 3 4 5", ""},
        {"f IN (1, -NaN)", "4 6 7", "4"},
        {"f = f", "0 1 2 3 4 5 6 7", "0 1 2 3 4 5"},
        {"f IS NAN", "6 7", "6 7"},
        {"NOT isnan(f)", "0 1 2 3 4 5", "0 1 2 3 4 5"},
    };

    for (size_t i = 0; i < TAM_COUNT(batches); i++) {
        for (size_t j = 0; j < TAM_COUNT(cases); j++) {
            expect_rows(&batches[i], cases[j][0], cases[j][1]);
            expect_ieee_rows(&batches[i], cases[j][0], cases[j][2]);
        }
        data_free(&batches[i]);
    }
}

/* As a float32, 0.1 is 0.100000001490116..., and 2^24 + 1 is a tie that goes down to even. */
Test(numbers, only_bare_numbers_are_rounded)
{
    struct data batch = BATCH(column("f", "f", "0.1 16777216 16777218 3.4028235e38 inf 1e-45"));

    expect_rows(&batch, "f = 0.1", "0");
    expect_rows(&batch, "f = CAST(0.1 AS FLOAT)", "0");
    expect_rows(&batch, "f <= CAST(0.1 AS DOUBLE)", "5");
    expect_rows(&batch, "f <= CAST(0.1 AS DECIMAL(2, 1))", "5");
    expect_rows(&batch, "f = 16777217", "1");
    expect_rows(&batch, "f = 16777217.00000000000000000001", "2");
    expect_rows(&batch, "f = 16777217::INT", "");
    expect_rows(&batch, "f = 3.4028235e38", "3");
    expect_rows(&batch, "f = 1e39", "");
    expect_rows(&batch, "f > 1e39", "4");
    expect_rows(&batch, "f = 1.4e-45", "5");
    data_free(&batch);
}

/* The nearest double is above 0.1 and below 0.3, so each other way misses one of them. */
Test(numbers, the_rounding_of_the_host_changes_nothing)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    static const double values[] = {0.1, 0.3, 0.5};
    struct data batch = BATCH(column_of("x", "g", values, NULL, TAM_COUNT(values)));

    for (size_t i = 0; i < TAM_COUNT(modes); i++) {
        fesetround(modes[i]);
        expect_rows(&batch, "x IN (0.1, 0.3)", "0 1");
        expect_rows(&batch, "x = CAST(0.1 AS DOUBLE) OR x = CAST('0.3' AS DOUBLE)", "0 1");
        cr_expect_eq(fegetround(), modes[i]);
    }
    fesetround(FE_TONEAREST);
    data_free(&batch);
}

Test(numbers, a_column_wins_over_the_word_infinity)
{
    struct data batch = BATCH(column("f", "g", "1 2"), column("infinity", "g", "0 3"));

    expect_rows(&batch, "f < Infinity", "1");
    expect_rows(&batch, "f - 3 > -Infinity", "1");
    expect_rows(&batch, "f < nan", "0 1");
    data_free(&batch);
}

Test(numbers, decimals)
{
    struct data batch = BATCH(
        column("d", "d:38,2",
               "-1 1830 1831 _ 18446744073709551616 -99999999999999999999999999999999999999"),
        column("k", "d:5,-3,32", "0 1 2 3 4 -5"), column("wide", "d:76,40,256", "-1 0 1 _ _ _"));

    expect_rows(&batch, "d = 18.3", "1");
    expect_rows(&batch, "d BETWEEN -0.011 AND 18.304", "0 1");
    expect_rows(&batch, "d = CAST(18.305 AS DECIMAL(4, 2))", "2");
    expect_rows(&batch, "d > 184467440737095516.15", "4");
    expect_rows(&batch, "d <= -999999999999999999999999999999999999.99", "5");
    expect_rows(&batch, "d > -1e36 AND d < 1e60", "0 1 2 4 5");
    expect_rows(&batch, "k > 1999 AND k <> 3000", "2 4");
    expect_rows(&batch, "wide >= 1e-40", "2");
    expect_rows(&batch, "d < k", "0 1 2 5");
    expect_rows(&batch, "d < wide", "0");
    data_free(&batch);
}

Test(numbers, casts)
{
    struct data batch = BATCH(column("n", "i", "-128 3 4"));

    expect_rows(&batch, "n = CAST(-128 AS TINYINT) OR n = CAST(' 4.0 ' AS BIGINT)", "0 2");
    expect_refusal(&batch, "n = CAST(3.7 AS INT)", ENOTSUP, "CAST of a number to INT");
    expect_refusal(&batch, "n = CAST(3.7 AS INT(5, 1))", ENOTSUP, "CAST of a number to INT");
    expect_refusal(&batch, "n = CAST(128 AS TINYINT)", EINVAL, "out of the range of its TINYINT");
    expect_refusal(&batch, "n = CAST(99.5 AS DECIMAL(2, 0))", EINVAL, "out of the range");
    expect_refusal(&batch, "n = CAST('3x' AS INT)", EINVAL, "'3x' is not a number");
    data_free(&batch);
}
