/* The scalar reference against values worked out from IEEE 754 and Arrow's layout. */
#include <math.h>

#include <criterion/criterion.h>

#include "dispatch/dispatch.h"

static struct tamis_kernels k;

static void set_up(void)
{
    tam_kernels_fill(&k, 0);
}

TestSuite(known, .init = set_up);

static struct tam_range range_of(const void *lo, const void *hi, size_t width)
{
    struct tam_range range = {0};

    memcpy(&range.lo, lo, width);
    memcpy(&range.hi, hi, width);
    return range;
}

Test(known, ranges)
{
    static const int8_t bytes[] = {-128, -2, -1, 0, 1, 2, 127};
    static const float floats[] = {-INFINITY, -0x1p-149f, -0.0f, 0, 0x1p-149f, INFINITY, NAN};
    /* -2^64, -1, 2^63 and 2^64. */
    static const uint64_t wide[][2] = {
        {0, UINT64_MAX}, {UINT64_MAX, UINT64_MAX}, {UINT64_C(1) << 63, 0}, {0, 1}};
    struct tam_range range = range_of(&bytes[2], &bytes[4], 1);
    uint64_t mask = 0x77;

    k.range.integers[TAM_W8](&mask, bytes, 7, &range);
    cr_expect_eq(mask, 0x14, "a row that was cleared stays so");

    range.negate = true;
    mask = 0x7f;
    k.range.integers[TAM_W8](&mask, bytes, 7, &range);
    cr_expect_eq(mask, 0x63);

    range = range_of(wide[1], wide[2], 16);
    mask = 0xf;
    k.range.integers[TAM_W128](&mask, wide, 4, &range);
    cr_expect_eq(mask, 0x6);

    range = range_of(&floats[3], &floats[5], 4);
    mask = 0x7f;
    k.range.floats[TAM_W32](&mask, floats, 7, &range);
    cr_expect_eq(mask, 0x3c, "-0 is in [0, inf], and NaN is not");

    range.negate = true;
    mask = 0x7f;
    k.range.floats[TAM_W32](&mask, floats, 7, &range);
    cr_expect_eq(mask, 0x43);
}

Test(known, selections)
{
    static const uint8_t bits[] = {0xb4, 0x01}; /* from bit 2: 1 0 1 1 0 1 1 */
    static const int32_t offsets[] = {2, 3, 5, 5, 6, 9};
    const uint64_t mask = 0x16; /* rows 1, 2 and 4 */
    uint64_t words[16];
    uint32_t rows[32];
    char text[128];

    cr_expect_eq(k.bitmap.count(bits, 2, 7), 5);
    k.bitmap.logic[TAM_COPY](words, bits, 2, 7);
    cr_expect_eq(words[0], 0x6d);
    cr_expect_eq(k.compact.bits(words, bits, 2, &mask, 5), 3);
    cr_expect_eq(words[0], 0x2);
    cr_expect_eq(k.bitmap.indices(rows, &mask, 5, 100), 3);
    cr_expect_arr_eq(rows, ((uint32_t[]){101, 102, 104}), 12);
    cr_expect_eq(k.compact.values[TAM_W16](text, "aAbBcCdDeE", &mask, 5), 3);
    cr_expect_arr_eq(text, "bBcCeE", 6);
    cr_expect_eq(k.compact.offsets[TAM_W32](rows, offsets, &mask, 5), 5);
    cr_expect_arr_eq(rows, ((uint32_t[]){0, 2, 2, 5}), 16);
    k.compact.bytes[TAM_W32](text, "..abbdeee", offsets, &mask, 5);
    cr_expect_arr_eq(text, "bbeee", 5);
}

Test(known, extremes)
{
    static const double values[] = {0, NAN, -5, -0.0, NAN, 9};
    static const uint8_t validity = 0x0b << 1; /* from bit 1: rows 0, 1 and 3 */
    struct tam_extremes found;

    k.minmax.numbers[TAM_FLOAT][TAM_W64](&found, values, &validity, 1, 6);
    cr_expect_eq(found.min.words[0], UINT64_C(1) << 63);
    cr_expect_eq(found.max.words[0], 0);
    cr_expect_eq(found.null_count, 3);
    cr_expect_eq(found.nan_count, 1);
}
