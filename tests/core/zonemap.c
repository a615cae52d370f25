/* Zones and verdicts, on data small enough to check by eye. */
#include <errno.h>
#include <string.h>

#include "tests/core/expect.h"

static tamis_zonemap *new_zonemap(const struct data *batch, const char *name, int64_t rows_per_zone,
                                  tamis_isa isa)
{
    const tamis_zonemap_options options = {
        .size = sizeof options, .rows_per_zone = rows_per_zone, .isa = isa};
    tamis_zonemap *zonemap;
    tamis_error error;

    OK(tamis_zonemap_new(&batch->schema, &name, 1, &options, &zonemap, &error));
    return zonemap;
}

/* Adds the batch to fragment 7, `step` rows at a time. */
static void add_in_steps(tamis_zonemap *zonemap, const struct data *batch, int64_t step)
{
    tamis_error error;

    for (int64_t start = 0; start < batch->array.length; start += step) {
        struct ArrowArray part = batch->array;

        part.offset += start;
        part.length = TAM_MIN(step, part.length - start);
        OK(tamis_zonemap_add(zonemap, 7, &part, &error));
    }
}

/* Takes the zonemap. */
static const char *show_zones(tamis_zonemap *zonemap, const char *name)
{
    struct ArrowArrayStream stream;
    struct data zones;
    tamis_error error;

    OK(tamis_zonemap_zones(zonemap, name, &stream, &error));
    tamis_zonemap_free(zonemap);
    cr_assert(!stream.get_schema(&stream, &zones.schema) &&
              !stream.get_next(&stream, &zones.array));
    stream.release(&stream);

    const char *shown = show(&zones.schema, &zones.array);

    data_free(&zones);
    return shown;
}

/* Each zone is {fragment, start, length, min, max, nulls, NaNs}. */
static void expect_zones(struct data values, const char *name, int64_t rows_per_zone,
                         const char *expected)
{
    static const int64_t steps[] = {1, 2, 1000};
    struct data batch = BATCH(values);

    for (tamis_isa isa = next_isa(0); isa; isa = next_isa(isa)) {
        for (size_t i = 0; i < TAM_COUNT(steps); i++) {
            tamis_zonemap *zonemap = new_zonemap(&batch, name, rows_per_zone, isa);

            add_in_steps(zonemap, &batch, steps[i]);
            cr_assert_str_eq(show_zones(zonemap, name), expected);
        }
    }
    data_free(&batch);
}

Test(zonemap, measures_numbers)
{
    expect_zones(column("x", "c", "3 -128 _ _ _ _ 127"), "x", 3,
                 "{7,0,3,-128,3,1,0} {7,3,3,_,_,3,0} {7,6,1,127,127,0,0}");
    expect_zones(column("x", "C", "200 1 128"), "x", 3, "{7,0,3,1,200,0,0}");
    expect_zones(column("x", "L", "18446744073709551615 5"), "x", 2,
                 "{7,0,2,5,18446744073709551615,0,0}");
    expect_zones(column("x", "d:38,2", "-1 36893488147419103232 _"), "x", 3,
                 "{7,0,3,-1,36893488147419103232,1,0}");
    expect_zones(column("x", "g", "nan -2.5 _ 4.5 nan nan _ _"), "x", 4,
                 "{7,0,4,-2.5,4.5,1,1} {7,4,4,_,_,2,2}");
    expect_zones(column("x", "b", "T T F _ T F _ _"), "x", 2,
                 "{7,0,2,T,T,0,0} {7,2,2,F,F,1,0} {7,4,2,F,T,0,0} {7,6,2,_,_,2,0}");
}

Test(zonemap, measures_through_structs_dictionaries_and_runs)
{
    expect_zones(STRUCT("m", "T _ T T", column("x", "i", "4 -9 _ 6")), "m.x", 4, "{7,0,4,4,6,2,0}");
    expect_zones(dictionary_of(column("x", "c", "2 _ 1 3"), column("", "u", "ash oak elm _")), "x",
                 4, "{7,0,4,elm,oak,2,0}");
    expect_zones(runs_of("x", "3 4 8", column("", "f", "1.5 _ nan")), "x", 5,
                 "{7,0,5,1.5,1.5,1,1} {7,5,3,_,_,0,3}");
}

Test(zonemap, counts_each_use_of_a_dictionarys_nulls_and_nans)
{
    int16_t codes[900];

    for (size_t i = 0; i < TAM_COUNT(codes); i++)
        codes[i] = (int16_t)(1 + i % 3);
    expect_zones(dictionary_of(column_of("x", "s", codes, NULL, TAM_COUNT(codes)),
                               column("", "g", "-7.5 _ nan 2.5 9.5")),
                 "x", 900, "{7,0,900,2.5,2.5,300,300}");
}

#define A60 "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
#define TOP "\xf4\x8f\xbf\xbf"

Test(zonemap, cuts_long_strings_between_characters)
{
    expect_zones(column("x", "vu", "oak '' _ elm"), "x", 4, "{7,0,4,'',oak,1,0}");
    expect_zones(column("x", "u", A60 "bcdefg"), "x", 1, "{7,0,1," A60 "bcde," A60 "bcdf,0,0}");
    expect_zones(column("x", "U", A60 "bcd\xc3\xa9"), "x", 1, "{7,0,1," A60 "bcd," A60 "bce,0,0}");
    expect_zones(
        column("x", "u", TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP), "x",
        1, "{7,0,1," TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP TOP ",_,0,0}");
}

/* A letter for each zone of two rows: none, some or all. */
static void expect_verdicts(const struct data *batch, const char *where, tamis_float_order order,
                            const char *expected)
{
    const char *names[] = {"x", "y"};
    const tamis_zonemap_options options = {.size = sizeof options, .rows_per_zone = 2};
    tamis_filter *filter = compile(batch, where, (tamis_filter_options){.float_order = order});
    tamis_verdict verdicts[8];
    char letters[TAM_COUNT(verdicts) + 1] = "";
    tamis_zonemap *zonemap;
    tamis_error error;

    OK(tamis_zonemap_new(&batch->schema, names, batch->schema.n_children > 1 ? 2 : 1, &options,
                         &zonemap, &error));
    add_in_steps(zonemap, batch, 3);
    OK(tamis_zonemap_verdicts(zonemap, filter, 7, verdicts, strlen(expected), &error));
    for (size_t i = 0; expected[i]; i++)
        letters[i] = "nsa"[verdicts[i]];
    cr_assert_str_eq(letters, expected, "%s: %s, not %s", where, letters, expected);
    tamis_zonemap_free(zonemap);
    tamis_filter_free(filter);
}

Test(zonemap, judges_ranges_nulls_and_junctions)
{
    struct data batch =
        BATCH(column("x", "i", "1 2  5 _  _ _  4 9"), column("y", "l", "3 4  0 1  1 1  4 4"),
              column("z", "i", "0 0  0 0  0 0  0 0"));

    expect_verdicts(&batch, "x <= 5", TAMIS_FLOAT_SQL, "asnss");
    expect_verdicts(&batch, "x <> 5", TAMIS_FLOAT_SQL, "anns");
    expect_verdicts(&batch, "x IN (3, 10)", TAMIS_FLOAT_SQL, "nnnn");
    expect_verdicts(&batch, "x IS NULL", TAMIS_FLOAT_SQL, "nsan");
    expect_verdicts(&batch, "x IS DISTINCT FROM 1", TAMIS_FLOAT_SQL, "saaa");
    expect_verdicts(&batch, "x < 3 OR y = 1", TAMIS_FLOAT_SQL, "asan");
    expect_verdicts(&batch, "x < 3 AND z = 0", TAMIS_FLOAT_SQL, "snnn");
    expect_verdicts(&batch, "x < 3 OR z = 1", TAMIS_FLOAT_SQL, "asss");
    expect_verdicts(&batch, "x < y", TAMIS_FLOAT_SQL, "annn");
    expect_verdicts(&batch, "x >= y", TAMIS_FLOAT_SQL, "nsna");
    data_free(&batch);
}

Test(zonemap, judges_nans_by_the_float_order)
{
    struct data batch = BATCH(column("x", "g", "1 nan  nan nan  -0.0 -0.0"));

    expect_verdicts(&batch, "x > 0", TAMIS_FLOAT_SQL, "aan");
    expect_verdicts(&batch, "x > 0", TAMIS_FLOAT_IEEE, "snn");
    expect_verdicts(&batch, "x = 0", TAMIS_FLOAT_SQL, "nna");
    expect_verdicts(&batch, "NOT (x < 5)", TAMIS_FLOAT_IEEE, "san");
    data_free(&batch);
}

Test(zonemap, judges_prefixes_and_cut_strings)
{
    struct data batch = BATCH(column("x", "u", "ash aspen  elm oak  " A60 "bbbbX " A60 "bbbbZ"));

    expect_verdicts(&batch, "x LIKE 'as%'", TAMIS_FLOAT_SQL, "ann");
    expect_verdicts(&batch, "x LIKE 'as%n'", TAMIS_FLOAT_SQL, "snn");
    expect_verdicts(&batch, "x NOT LIKE 'f%r'", TAMIS_FLOAT_SQL, "asa");
    expect_verdicts(&batch, "x = '" A60 "bbbbZ'", TAMIS_FLOAT_SQL, "nns");
    expect_verdicts(&batch, "x < '" A60 "bbbbY'", TAMIS_FLOAT_SQL, "nns");
    expect_verdicts(&batch, "x < '" A60 "bbbc'", TAMIS_FLOAT_SQL, "nna");
    data_free(&batch);
}

Test(zonemap, tells_nothing_of_a_column_of_another_type)
{
    struct data seconds = BATCH(column("x", "tss:", "1 2")),
                millis = BATCH(column("x", "tsm:", "1 2"));
    tamis_zonemap *zonemap = new_zonemap(&seconds, "x", 2, TAMIS_ISA_BEST);
    tamis_filter *filter = compile(&millis, "x > '2000-01-01'", (tamis_filter_options){0});
    tamis_verdict verdict;
    tamis_error error;

    add_in_steps(zonemap, &seconds, 2);
    OK(tamis_zonemap_verdicts(zonemap, filter, 7, &verdict, 1, &error));
    cr_assert_eq(verdict, TAMIS_VERDICT_SOME);
    tamis_filter_free(filter);
    tamis_zonemap_free(zonemap);
    data_free(&seconds);
    data_free(&millis);
}

Test(zonemap, gives_up_a_fragment_once_a_batch_of_it_fails)
{
    struct data good = BATCH(column("x", "i", "1 2")), bad = BATCH(column("x", "u", "a b"));
    tamis_zonemap *zonemap = new_zonemap(&good, "x", 2, TAMIS_ISA_BEST);
    tamis_error error;

    OK(tamis_zonemap_add(zonemap, 3, &good.array, &error));
    OK(tamis_zonemap_add(zonemap, 1, &good.array, &error));
    cr_assert_eq(tamis_zonemap_add(zonemap, 3, &bad.array, &error), EINVAL);
    cr_assert_eq(tamis_zonemap_add(zonemap, 3, &good.array, &error), EINVAL);
    cr_assert_str_eq(show_zones(zonemap, "x"), "{1,0,2,1,2,0,0}");
    data_free(&good);
    data_free(&bad);
}

Test(zonemap, refuses_columns_that_it_cannot_measure)
{
    struct data batch = BATCH(list_of("tags", "+l", "1", column("item", "i", "1")));
    const char *names[] = {"tags", "tag"};
    tamis_zonemap *zonemap;
    tamis_error error;

    cr_assert_eq(tamis_zonemap_new(&batch.schema, names, 1, NULL, &zonemap, &error), EINVAL);
    cr_assert_str_eq(error.message,
                     "'tags' cannot have a zonemap: its type, list<int32>, has no order");
    cr_assert_eq(tamis_zonemap_new(&batch.schema, names + 1, 1, NULL, &zonemap, &error), EINVAL);
    cr_assert_not_null(strstr(error.message, "'tags'"), "%s", error.message);
    data_free(&batch);
}
