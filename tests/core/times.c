/* Dates, timestamps, times and durations. 2024-02-29 is day 19782, or second 1709164800. */
#include <errno.h>

#include "tests/core/expect.h"

Test(times, dates)
{
    struct data batches[] = {
        BATCH(column("t", "tdD", "-719162 -1 0 19782 19783 _")),
        BATCH(column("t", "tdm", "-62135596800000 -86400000 0 1709164800000 1709251200000 _")),
    };

    for (struct data *batch = batches; batch < batches + TAM_COUNT(batches); batch++) {
        expect_rows(batch, "t = DATE '0001-01-01' OR t = '2024-03-01'", "0 4");
        expect_rows(batch, "t BETWEEN date '1969-12-31' AND '20240229'", "1 2 3");
        expect_rows(batch, "t >= TIMESTAMP '2024-02-29 00:00:00.000000001'", "4");
        expect_rows(batch, "t >= '2024-02-29T12:00'", "4");
        expect_rows(batch, "t = CAST(TIMESTAMP '1969-12-31 23:59:59' AS DATE)", "1");
        expect_refusal(batch, "t = '2023-02-29'", EINVAL, "'2023-02-29' is not a date");
        expect_refusal(batch, "t = DATE '1900-02-29'", EINVAL, "invalid literal at position 5");
        data_free(batch);
    }
}

Test(times, timestamps_in_every_unit)
{
    static const char *const units[][2] = {{"tss:", ""},
                                           {"tsm:UTC", "000"},
                                           {"tsu:Asia/Tokyo", "000000"},
                                           {"tsn:-08:00", "000000000"}};

    for (size_t i = 0; i < TAM_COUNT(units); i++) {
        const char *zeros = units[i][1];
        struct data batch =
            BATCH(column("t", units[i][0],
                         text("-1%s 0 1709164800%s 1709164801%s _", zeros, zeros, zeros)),
                  column("day", "tdD", "0 0 19782 19782 0"));

        expect_rows(&batch, "t = TIMESTAMP '2024-02-29 00:00:00'", "2");
        expect_rows(&batch, "t = DATE '2024-02-29'", "2");
        expect_rows(&batch, "t = '2024-02-28T18:30:01-05:30'", "3");
        expect_rows(&batch, "t = TIMESTAMP WITH TIME ZONE '1970-01-01 01:00:00 +01'", "1");
        expect_rows(&batch, "t < '1969-12-31 23:59:59.5Z'", "0");
        expect_rows(&batch, "t > '2024-02-29 00:00:00.0000000001'", "3");
        expect_rows(&batch, "t >= '2024-02-29 00:00:00.0000000001'", "3");
        expect_rows(&batch, "t BETWEEN '0001-01-01' AND '9999-12-31 23:59:59'", "0 1 2 3");
        expect_rows(&batch, "t = day", "1 2");
        expect_refusal(&batch, "t > 1709164800", EINVAL, "type mismatch");
        data_free(&batch);
    }
}

Test(times, named_zones_are_left_to_the_engine)
{
    static const char *const named[] = {"2024-02-29 10:00:00 CET", "2024-02-29 10:00 US/Pacific",
                                        "2024-02-29 Turkey",
                                        "2024-02-29T10:00+01:00[Europe/Paris]"};
    struct data batch = BATCH(column("t", "tsu:", "0"));

    for (size_t i = 0; i < TAM_COUNT(named); i++) {
        expect_refusal(&batch, text("t < '%s'", named[i]), ENOTSUP, "names a time zone");
        expect_refusal(&batch, text("t < TIMESTAMP '%s'", named[i]), ENOTSUP, "names a time zone");
    }
    expect_refusal(&batch, "t < '2024-02-29 10:00 PM'", EINVAL, "is not a date or timestamp");
    data_free(&batch);
}

Test(times, times_of_day)
{
    struct data batch = BATCH(column("t", "ttm", "0 63000000 63000250 86399999 _"));

    expect_rows(&batch, "t = '17:30:00'", "1");
    expect_rows(&batch, "t > TIME '17:30:00.2499' AND t < TIME '24:00'", "2 3");
    expect_refusal(&batch, "t = DATE '1970-01-01'", EINVAL, "time32[ms] with a date");
    expect_refusal(&batch, "t = '17:30:00+02:00'", EINVAL, "without a zone");
    expect_refusal(&batch, "TIME '01:00:00.0000000001' < TIME '01:00:00.0000000002'", ENOTSUP,
                   "nanosecond");
    data_free(&batch);
}

Test(times, durations)
{
    struct data batch =
        BATCH(column("d", "tDm", "-1500 0 90000 93600000 _"), column("gap", "tiM", "1 2 3 4 5"));

    expect_rows(&batch, "d = INTERVAL '1.5' MINUTE", "2");
    expect_rows(&batch, "d = INTERVAL 1 DAY 2 HOURS", "3");
    expect_rows(&batch, "d IN ('-PT1.5S', 'P1DT2H', INTERVAL '00:01:30')", "0 2 3");
    expect_rows(&batch, "d < INTERVAL '1 nanosecond'", "0 1");
    expect_rows(&batch, "d = INTERVAL '26:00:00' AND d < INTERVAL '36:00:00'", "3");
    expect_rows(&batch, "d = INTERVAL '1 02:00:00' DAY TO SECOND", "3");
    expect_rows(&batch, "d = INTERVAL '1 02' day to hour AND d = INTERVAL '26:00' HOUR TO MINUTE",
                "3");
    expect_rows(&batch, "d = INTERVAL '01:30' MINUTE TO SECOND", "2");
    expect_rows(&batch, "d = INTERVAL '-0 00:00:01.5' DAY TO SECOND", "0");
    expect_rows(&batch, "d = INTERVAL -'-1 02:00' DAY TO MINUTE", "3");
    expect_rows(&batch, "d < INTERVAL '9999999999999999:59:59.999999999'", "0 1 2 3");
    expect_refusal(&batch, "d < INTERVAL '36:60:00'", EINVAL, "not a duration");
    expect_refusal(&batch, "d < INTERVAL '02:03' DAY TO SECOND", EINVAL, "a number for each unit");
    expect_refusal(&batch, "d < INTERVAL '1 2' HOUR TO DAY", EINVAL, "a shorter unit");
    expect_refusal(&batch, "d < INTERVAL '1-6' YEAR TO MONTH", ENOTSUP, "months or years");
    expect_refusal(&batch, "d AT TIME ZONE 'UTC' < '2024-01-01'", EINVAL, "(string, interval)");
    expect_refusal(&batch, "d < TIMESTAMP '2024-01-01' at time zone 'CET'", ENOTSUP,
                   "tamis_standard_catalog()");
    expect_refusal(&batch, "d AT TIME 'UTC' < d", EINVAL, "ZONE");
    expect_refusal(&batch, "d < INTERVAL 1 MONTH", ENOTSUP, "months or years");
    expect_refusal(&batch, "d < 'P1Y'", ENOTSUP, "months or years");
    expect_refusal(&batch, "d < 5", EINVAL, "duration[ms] with a number");
    expect_refusal(&batch, "gap < INTERVAL 1 DAY", ENOTSUP, "month_interval");
    expect_refusal(&batch, "gap < 'P1D'", ENOTSUP, "month_interval");
    expect_refusal(&batch, "d < gap", ENOTSUP, "month_interval");
    data_free(&batch);
}
