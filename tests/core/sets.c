/* Long lists, dictionaries and pairs of columns, on enough rows for the vector loops. What should
 * pass is worked out with C's own operators. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "kernels/string_table.h"
#include "tests/core/expect.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { ROWS = 1300, SKIPPED = 3 };

/* `want` has the truth on each row, nulls aside. */
static void expect_truth(const struct data *batch, const char *where, tamis_float_order order,
                         const bool *want, const bool *valid)
{
    for (tamis_isa isa = next_isa(0); isa; isa = next_isa(isa)) {
        for (int form = 0; form < 3; form++) {
            static const char *const after[] = {")", ") IS FALSE", ") IS NOT TRUE"};
            struct tam_text whole = {0};
            uint8_t bitmap[ROWS / 8 + 1];
            tamis_error error;
            size_t row = SKIPPED;

            tam_text_printf(&whole, "(%s%s", where, after[form]);

            tamis_filter *filter =
                compile(batch, tam_text_string(&whole),
                        (tamis_filter_options){.isa = isa, .float_order = order});

            OK(tamis_filter_mask(filter, &batch->array, bitmap, &error));
            while (row < ROWS &&
                   tam_bit(bitmap, row - SKIPPED) == (valid[row] ? want[row] == !form : form == 2))
                row++;
            cr_expect_eq(row, ROWS, "(%.100s%s on %s in %s: row %zu", where, after[form],
                         batch->schema.children[0]->format, tamis_isa_name(isa), row);
            tamis_filter_free(filter);
            tam_text_free(&whole);
        }
    }
}

static const bool *some_nulls(void)
{
    static bool valid[ROWS];

    for (size_t i = 0; i < ROWS; i++)
        valid[i] = i % 11 != 5 && (i / 128 != 2 || i % 16 == 0) && i / 64 != 7;
    return valid;
}

struct type {
    const char *format;
    size_t width;
    bool is_unsigned, is_float;
    int64_t step; /* the value that a stored 1 has, in a unit common to the types compared */
};

static struct data numbers(const char *name, struct type type, const tam_int128 *values,
                           const bool *valid)
{
    static uint8_t bytes[ROWS * 32];

    for (size_t i = 0; i < ROWS; i++) {
        const tam_int128 limbs[] = {values[i], values[i] < 0 ? -1 : 0};
        const double real = (double)values[i];
        const float single = (float)real;
        const void *value = !type.is_float    ? (const void *)limbs
                            : type.width == 8 ? (const void *)&real
                                              : &single;

        memcpy(bytes + i * type.width, value, type.width);
    }
    return column_of(name, type.format, bytes, valid, ROWS);
}

static void print_integer(struct tam_text *out, tam_int128 value)
{
    const int64_t unit = 1000000000000000000, high = (int64_t)(value / unit),
                  low = (int64_t)(value % unit);

    if (high)
        tam_text_printf(out, "%" PRId64 "%018" PRId64, high, low < 0 ? -low : low);
    else
        tam_text_printf(out, "%" PRId64, low);
}

/* `count` members from `first` on, `stride` apart. Every `period`-th starts a range of 20. */
static void expect_set(struct type type, tam_int128 first, tam_int128 stride, size_t count,
                       size_t period)
{
    const tam_int128 limit = (tam_int128)1
                             << (type.is_float ? 3 * type.width + 12
                                               : TAM_MIN(8 * type.width - !type.is_unsigned, 120));
    const tam_int128 least = type.is_unsigned ? 0 : -limit;
    struct tam_text where = {0};
    tam_int128 values[ROWS];
    bool want[ROWS];
    uint64_t random = count;

    if (first < least || first + stride * (tam_int128)count >= limit)
        return;
    for (size_t place = 0; place < count; place++) {
        const size_t i = place * 7919 % count; /* in no order */
        const bool is_range = period && i % period == 0;

        tam_text_printf(&where, "%sx %s ", place ? " OR " : "", is_range ? "BETWEEN" : "=");
        print_integer(&where, first + stride * (tam_int128)i);
        if (is_range) {
            tam_text_puts(&where, " AND ");
            print_integer(&where, first + stride * (tam_int128)i + 19);
        }
    }
    for (size_t i = 0; i < ROWS; i++) {
        static const int nearby[] = {0, 0, 0, -1, 1, 19, 20};
        const tam_int128 near = first + stride * (tam_int128)(next_random(&random) % (count + 1)) +
                                nearby[next_random(&random) % TAM_COUNT(nearby)] +
                                (i % 13 ? 0 : (tam_int128)1 << next_random(&random) % 70);

        values[i] = i % 50 ? TAM_MIN(TAM_MAX(near, least), limit - 1) : 0;

        const tam_int128 index = (values[i] - first) / stride, rest = (values[i] - first) % stride;

        want[i] = values[i] >= first && index < (tam_int128)count &&
                  rest < (period && (size_t)index % period == 0 ? 20 : 1);
    }

    struct data batch =
        slice(BATCH(numbers("x", type, values, some_nulls())), SKIPPED, ROWS - SKIPPED);

    expect_truth(&batch, tam_text_string(&where), TAMIS_FLOAT_SQL, want, some_nulls());
    data_free(&batch);
    tam_text_free(&where);
}

static const struct type plain_types[] = {
    {"c", 1, false, false, 100},       {"C", 1, true, false, 100},
    {"s", 2, false, false, 100},       {"S", 2, true, false, 100},
    {"i", 4, false, false, 100},       {"I", 4, true, false, 100},
    {"l", 8, false, false, 100},       {"L", 8, true, false, 100},
    {"f", 4, false, true, 100},        {"g", 8, false, true, 100},
    {"d:38,0", 16, false, false, 100}, {"d:76,0,256", 32, false, false, 100},
};

Test(sets, every_method_on_every_width)
{
    const tam_int128 big = (tam_int128)1 << 63;

    for (const struct type *t = plain_types; t < plain_types + TAM_COUNT(plain_types); t++) {
        for (int negative = 0; negative < 2; negative++) {
            for (size_t period = 0; period < 3; period++) {
                expect_set(*t, -25 * negative, 25, 2, period);
                expect_set(*t, -50 * negative, 25, 5, period);
                expect_set(*t, -3000 * negative, 1000, 6, period);
                expect_set(*t, -3000 * negative, 100, 90, period);
                expect_set(*t, -(1 << 20) * negative, 1 << 16, 90, period);
                expect_set(*t, big - (1 << 30) - 2 * big * negative, 1 << 24, 150, period);
            }
            expect_set(*t, -(1 << 20) * negative, 1 << 16, 90, 40);
            expect_set(*t, -(1 << 28) * negative, (1 << 20) + 1, 300, 1);
            expect_set(*t, -100 * negative, 3, 70, 0);
            expect_set(*t, -big * 8 * negative, big * 2, 40, 0);
        }
    }
}

/* Most of the ranges share a bucket of the search. */
Test(sets, ranges_that_cluster)
{
    struct tam_text where = {0};
    tam_int128 values[ROWS];
    bool want[ROWS];

    tam_text_puts(&where, "x BETWEEN -9e18 AND -8e18 OR x BETWEEN 8e18 AND 9e18");
    for (int i = 0; i < 70; i++)
        tam_text_printf(&where, " OR x BETWEEN %d AND %d", 16 * i, 16 * i + 11);
    for (int i = 0; i < ROWS; i++) {
        const int far = i / 9 % 19 - 9;

        values[i] = i % 9 ? i - 50 : (tam_int128)far * 1000000000000000000;
        want[i] = i % 9 ? i >= 50 && i < 50 + 16 * 70 && (i - 50) % 16 < 12 : !far || abs(far) >= 8;
    }

    struct data batch =
        slice(BATCH(numbers("x", plain_types[6], values, some_nulls())), SKIPPED, ROWS - SKIPPED);

    expect_truth(&batch, tam_text_string(&where), TAMIS_FLOAT_SQL, want, some_nulls());
    data_free(&batch);
    tam_text_free(&where);
}

Test(sets, zeros_and_nans_in_lists)
{
    struct data batch = BATCH(column("x", "g", "-0.0 0 nan -nan inf -inf 1.5 -1.5 _ 2"));

    expect_rows(&batch, "x IN (0, 1.5, 7)", "0 1 6");
    expect_rows(&batch, "x IN (NaN, -1.5, -Infinity)", "2 3 5 7");
    expect_rows(&batch, "x NOT IN (-0.0, Infinity, 2)", "2 3 5 6 7");
    expect_ieee_rows(&batch, "x IN (NaN, -1.5, -Infinity)", "5 7");
    data_free(&batch);
}

Test(sets, members_that_collide)
{
    struct tam_text where = {0};
    tam_int128 values[ROWS];
    bool want[ROWS];
    uint64_t key = 0;

    /* The table has at most 2^14 slots, and these all fall in 16 of them. */
    for (size_t i = 0; i < ROWS; i++) {
        do
            key += 1 << 20;
        while (XXH3_64bits(&key, sizeof key) % (1 << 14) >= 16);
        values[i] = key;
        if ((want[i] = i % 2))
            tam_text_printf(&where, "%s%" PRIu64, i == 1 ? "x IN (" : ",", key);
    }
    tam_text_puts(&where, ")");

    struct data batch =
        slice(BATCH(numbers("x", plain_types[6], values, some_nulls())), SKIPPED, ROWS - SKIPPED);

    expect_truth(&batch, tam_text_string(&where), TAMIS_FLOAT_SQL, want, some_nulls());
    data_free(&batch);
    tam_text_free(&where);
}

Test(sets, strings_that_collide)
{
    static char keys[ROWS][12];
    static uint64_t room[6000];
    struct tam_text where = {0};
    struct tam_bytes members[ROWS / 2];
    const char *values[ROWS];
    bool want[ROWS];
    unsigned key = 0;

    /* The table has 2^12 slots, and these all fall in 16 of them. */
    for (size_t i = 0; i < ROWS; i++) {
        size_t size;

        do
            size = (size_t)snprintf(keys[i], sizeof keys[i], "%u", key++);
        while (XXH3_64bits(keys[i], size) % (1 << 12) >= 16);
        values[i] = keys[i];
        if ((want[i] = i % 2)) {
            members[i / 2] = (struct tam_bytes){(const uint8_t *)keys[i], size};
            tam_text_printf(&where, "%s'%s'", i == 1 ? "x IN (" : ",", keys[i]);
        }
        want[i] |= keys[i][0] == '9';
    }
    tam_text_puts(&where, ") OR x LIKE '9%'");
    cr_assert_leq(tam_string_table_size(ROWS / 2), sizeof room);
    cr_expect_null(tam_string_table_build(room, members, ROWS / 2));

    struct data batch =
        slice(BATCH(column_of("x", "u", values, some_nulls(), ROWS)), SKIPPED, ROWS - SKIPPED);

    expect_truth(&batch, tam_text_string(&where), TAMIS_FLOAT_SQL, want, some_nulls());
    data_free(&batch);
    tam_text_free(&where);
}

/* The value of code c is c modulo 500. Under nulls lie codes that are out of range. */
static void expect_codes(struct type type, size_t size)
{
    static const struct {
        const char *where;
        int modulus, lo, hi;
    } tests[] = {{"x = 3", 500, 3, 3},
                 {"x = 700", 500, 1, 0},
                 {"x < 700", 500, 0, 499},
                 {"x BETWEEN 100 AND 290", 500, 100, 290},
                 {"x IN (1, 101, 201, 301, 401)", 100, 1, 1}};
    const size_t n_codes = TAM_MIN(size - 1, tam_low_bits(8 * type.width - !type.is_unsigned)) + 1;
    tam_int128 codes[ROWS];
    int32_t values[ROWS];
    bool want[ROWS];

    for (size_t i = 0; i < ROWS; i++) {
        codes[i] = some_nulls()[i] ? (tam_int128)(i * 7 % n_codes) : -(tam_int128)i;
        values[i] = (int32_t)(i % 500);
    }

    struct data batch = slice(BATCH(dictionary_of(numbers("x", type, codes, some_nulls()),
                                                  column_of("", "i", values, NULL, size))),
                              SKIPPED, ROWS - SKIPPED);

    for (size_t t = 0; t < TAM_COUNT(tests); t++) {
        for (size_t i = 0; i < ROWS; i++)
            want[i] = codes[i] % tests[t].modulus >= tests[t].lo &&
                      codes[i] % tests[t].modulus <= tests[t].hi;
        expect_truth(&batch, tests[t].where, TAMIS_FLOAT_SQL, want, some_nulls());
    }
    data_free(&batch);
}

Test(sets, dictionaries_of_every_size_and_code)
{
    static const size_t sizes[] = {1, 102, 128, 202, 256, 1280};

    for (size_t t = 0; t < 8; t++)
        for (size_t s = 0; s < TAM_COUNT(sizes); s++)
            expect_codes(plain_types[t], sizes[s]);
}

/* The stored integer for about `value`, within what the type holds exactly. */
static tam_int128 stored_near(struct type type, tam_int128 value)
{
    const size_t bits = TAM_MIN(8 * type.width - !type.is_unsigned, type.step > 1000 ? 63 : 90);
    const tam_int128 limit = (tam_int128)1 << bits;

    value /= type.step;
    if (type.is_float)
        return (tam_int128)(type.width == 4 ? (float)value : (double)value);
    return TAM_MIN(TAM_MAX(value, type.is_unsigned ? 0 : -limit), limit - 1);
}

static void expect_pair(struct type a, struct type b)
{
    tam_int128 x[ROWS], y[ROWS];
    bool less[ROWS], equal[ROWS];
    uint64_t random = a.width + b.width;

    for (size_t i = 0; i < ROWS; i++) {
        const tam_int128 size = (tam_int128)(next_random(&random) % 7) - 3;
        const tam_int128 value = size * ((tam_int128)1 << next_random(&random) % (i % 2 ? 66 : 6)) *
                                 TAM_MAX(a.step, b.step);

        x[i] = stored_near(a, value + (tam_int128)(i % 3 == 0) * a.step);
        y[i] = stored_near(b, value + (tam_int128)(i % 5 == 0) * b.step);
        less[i] = x[i] * a.step < y[i] * b.step;
        equal[i] = x[i] * a.step == y[i] * b.step;
    }

    struct data batch = slice(BATCH(numbers("a", a, x, NULL), numbers("b", b, y, some_nulls())),
                              SKIPPED, ROWS - SKIPPED);

    expect_truth(&batch, "a < b", TAMIS_FLOAT_SQL, less, some_nulls());
    expect_truth(&batch, "b = a", TAMIS_FLOAT_IEEE, equal, some_nulls());
    data_free(&batch);
}

Test(pairs, every_two_types)
{
    static const struct type scaled[] = {{"d:9,1,32", 4, false, false, 10},
                                         {"d:38,2", 16, false, false, 1}};
    static const struct type instants[] = {{"tdD", 4, false, false, 86400000000000},
                                           {"tss:", 8, false, false, 1000000000},
                                           {"tsn:", 8, false, false, 1}};

    for (size_t i = 0; i < TAM_COUNT(plain_types); i++) {
        for (size_t j = i; j < TAM_COUNT(plain_types); j++)
            expect_pair(plain_types[i], plain_types[j]);
        expect_pair(plain_types[i], scaled[0]);
        expect_pair(scaled[1], plain_types[i]);
    }
    expect_pair(scaled[0], scaled[1]);
    for (size_t i = 0; i < 9; i++)
        expect_pair(instants[i / 3], instants[i % 3]);
}

Test(pairs, a_decimal_against_its_nearest_double)
{
    /* As doubles, 0.1 is 0.1000000000000000055 and 0.3 is 0.2999999999999999888. */
    struct data batch = BATCH(column("d", "d:9,2", "10 30 25 -10 -30 0 0"),
                              column("x", "g", "0.1 0.3 0.25 -0.1 -0.3 -0.0 5e-324"));

    expect_rows(&batch, "d < x", "0 4 6");
    expect_rows(&batch, "d = x", "2 5");
    data_free(&batch);
}

Test(pairs, floats_in_both_orders_and_booleans)
{
    static const double specials[] = {-INFINITY, -1, -0x1p-149, -0.0, 0,
                                      0x1p-149,  2,  INFINITY,  NAN,  -NAN};
    static const char *const wheres[] = {"a < b",  "a <= b", "a = b", "a <> b",
                                         "c >= b", "c > b",  "p < q", "p = q"};
    double a[ROWS], b[ROWS];
    float c[ROWS];
    bool p[ROWS], q[ROWS], want[ROWS];

    for (size_t i = 0; i < ROWS; i++) {
        c[i] = (float)(a[i] = specials[i % 10]);
        b[i] = specials[i / 10 % 10];
        p[i] = i % 3;
        q[i] = i % 7 < 3;
    }

    struct data batch =
        slice(BATCH(column_of("a", "g", a, NULL, ROWS), column_of("b", "g", b, some_nulls(), ROWS),
                    column_of("c", "f", c, NULL, ROWS), column_of("p", "b", p, some_nulls(), ROWS),
                    column_of("q", "b", q, NULL, ROWS)),
              SKIPPED, ROWS - SKIPPED);

    for (size_t w = 0; w < 2 * TAM_COUNT(wheres); w++) {
        const bool sql = w % 2;

        for (size_t i = 0; i < ROWS; i++) {
            /* In SQL's order the infinities stand at -9 and 9, and NaN at 10. */
            const double x = !sql ? a[i] : isnan(a[i]) ? 10 : fmin(fmax(a[i], -9), 9);
            const double y = !sql ? b[i] : isnan(b[i]) ? 10 : fmin(fmax(b[i], -9), 9);

            want[i] = (bool[]){(x < y), x <= y,  x == y,        x != y,
                               x >= y,  (x > y), !p[i] && q[i], p[i] == q[i]}[w / 2];
        }
        expect_truth(&batch, wheres[w / 2], sql ? TAMIS_FLOAT_SQL : TAMIS_FLOAT_IEEE, want,
                     some_nulls());
    }
    data_free(&batch);
}
