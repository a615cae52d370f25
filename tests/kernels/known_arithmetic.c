/* The scalar kernels of arithmetic against known values, and each tier's calendar on every day. */
#include <math.h>

#include <criterion/criterion.h>

#include "dispatch/dispatch.h"

static struct tamis_kernels k;

static void set_up(void)
{
    tam_kernels_fill(&k, 0);
}

TestSuite(known_arithmetic, .init = set_up);

Test(known_arithmetic, integers_wrap)
{
    static const int64_t a[] = {7, INT64_MAX, INT64_MIN, 0x100000001},
                         b[] = {-3, 2, 1, 0x100000003};
    static const int64_t want[][4] = {
        [TAM_ADD] = {4, INT64_MIN + 1, INT64_MIN + 1, 0x200000004},
        [TAM_SUBTRACT] = {10, INT64_MAX - 2, INT64_MAX, -2},
        [TAM_MULTIPLY] = {-21, -2, INT64_MIN, 0x400000003},
    };
    int64_t got[4];

    for (size_t op = 0; op < TAM_COUNT(want); op++) {
        k.arithmetic.integers[op](got, a, b, 4);
        cr_expect_arr_eq(got, want[op], sizeof got, "operation %zu", op);
    }
}

Test(known_arithmetic, small_integers)
{
    static const int64_t a[] = {7, INT32_MIN, INT32_MAX + INT64_C(1)}, b[] = {-3, INT32_MIN, 0};
    static const int64_t products[] = {-21, INT64_C(1) << 62}, sums[] = {73, -19327352832};
    int64_t got[3];

    cr_expect(k.arithmetic.small_product(got, a, b, 2));
    cr_expect_arr_eq(got, products, sizeof products);
    cr_expect(k.arithmetic.small_sum(got, a, b, 2, (struct tam_weights){10, -1}));
    cr_expect_arr_eq(got, sums, sizeof sums);
    cr_expect_not(k.arithmetic.small_product(got, a, b, 3));
    cr_expect_not(k.arithmetic.small_sum(got, b, a, 3, (struct tam_weights){1, 1}));
}

Test(known_arithmetic, floats)
{
    static const double a[] = {1.5, -1, 1e308}, b[] = {0.5, 0, 1e308};
    static const double want[][3] = {
        [TAM_ADD] = {2, -1, INFINITY},
        [TAM_SUBTRACT] = {1, -1, 0},
        [TAM_MULTIPLY] = {0.75, -0.0, INFINITY},
        [TAM_DIVIDE] = {3, -INFINITY, 1},
    };
    static const double converted[] = {0, -3, -2251799813685247.0};
    double got[3];

    for (size_t op = 0; op < TAM_COUNT(want); op++) {
        k.arithmetic.floats[op](got, a, b, 3);
        cr_expect_arr_eq(got, want[op], sizeof got, "operation %zu", op);
    }
    k.arithmetic.to_double(got, (const int64_t[]){0, -3, -TAM_MOST_TO_DOUBLE}, 3);
    cr_expect_arr_eq(got, converted, sizeof got);
}

Test(known_arithmetic, only_ascii_letters_change_case)
{
    uint8_t got[10];

    cr_expect(k.arithmetic.change_case(got, "@AZ[`az{\x7f", 9, true));
    cr_expect_arr_eq(got, "@AZ[`AZ{\x7f", 9);
    cr_expect_not(k.arithmetic.change_case(got, "@AZ[`az{\xc1\xe1", 10, false));
    cr_expect_arr_eq(got, "@az[`az{\xc1\xe1", 10);
}

static void turn_page(int64_t date[TAM_CALENDAR_PARTS])
{
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const int64_t year = date[TAM_YEAR], month = date[TAM_MONTH];
    const bool has_leap_day = month == 2 && year % 4 == 0 && (year % 100 || year % 400 == 0);

    if (++date[TAM_DAY_OF_MONTH] <= lengths[month - 1] + has_leap_day)
        return;
    date[TAM_DAY_OF_MONTH] = 1;
    date[TAM_MONTH] = month % 12 + 1;
    date[TAM_YEAR] += month == 12;
}

/* The vector tiers divide by approximations, which a sample of days would not prove. */
Test(known_arithmetic, every_day_follows_the_one_before)
{
    enum { ROWS = 1024, CYCLES = 69, FIRST = -CYCLES * 146097 };
    struct tamis_kernels tiers[TAMIS_ISA_AVX512 + 1];
    int64_t date[] = {1970 - CYCLES * 400, 1, 1}, days[ROWS], want[3][ROWS], got[ROWS];
    size_t n_tiers = 0, n_wrong = 0;

    for (tamis_isa isa = TAMIS_ISA_SCALAR; tamis_isa_name(isa); isa++)
        if (tamis_isa_available(isa))
            cr_assert_eq(tam_kernels_init(&tiers[n_tiers++], isa, NULL), 0);
    for (int64_t day = FIRST; day < -TAM_MOST_CALENDAR_DAYS; day++)
        turn_page(date);
    for (int64_t day = -TAM_MOST_CALENDAR_DAYS; day <= TAM_MOST_CALENDAR_DAYS;) {
        size_t n = 0;

        for (; n < ROWS && day <= TAM_MOST_CALENDAR_DAYS; n++, turn_page(date)) {
            days[n] = day++;
            for (size_t part = 0; part < TAM_CALENDAR_PARTS; part++)
                want[part][n] = date[part];
        }
        for (size_t tier = 0; tier < n_tiers; tier++) {
            for (size_t part = 0; part < TAM_CALENDAR_PARTS; part++) {
                tiers[tier].arithmetic.calendar[part](got, days, n);
                if (memcmp(got, want[part], 8 * n) != 0 && !n_wrong++)
                    cr_expect_fail("%s, part %zu, from day %ld", tamis_isa_name(tiers[tier].isa),
                                   part, (long)days[0]);
            }
        }
    }
    cr_expect_eq(n_wrong, 0);
}
