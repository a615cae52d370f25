/* The scalar string kernels against rows worked out by hand from bytewise order. */
#include <criterion/criterion.h>

#include "dispatch/dispatch.h"
#include "kernels/string_table.h"

#define BYTES(literal) ((struct tam_bytes){(const uint8_t *)(literal), sizeof(literal) - 1})

/* Rows 0 to 6, after one that a slice leaves out: '', a, a\0, ab, b, \xff and a long one. */
static const uint8_t data[] = "xaa\0abb\xff"
                              "a-long-crab-tab";
static const int32_t narrow[] = {1, 1, 2, 4, 6, 7, 8, 23};
static const int64_t wide[] = {1, 1, 2, 4, 6, 7, 8, 23};
static const struct {
    uint32_t size;
    char rest[12];
} views[] = {{0, "junk"}, {1, "ajunk"},           {2, "a"}, {2, "ab"}, {1, "b"},
             {1, "\xff"}, {15, "a-lo\1\0\0\0\10"}};
static const void *const buffers[] = {NULL, data};

static const struct tam_strings layouts[] = {
    {TAM_OFFSETS_32, (const uint8_t *)narrow, 4, .data = data, data + 1, data + 23},
    {TAM_OFFSETS_64, (const uint8_t *)wide, 8, .data = data, data + 1, data + 23},
    {TAM_VIEWS, (const uint8_t *)views, 16, .buffers = buffers},
};
static const struct tam_strings letters = {TAM_FIXED_SIZE, (const uint8_t *)"aaaaaba", .width = 1};

static struct tamis_kernels k;
static uint64_t mask;

static void set_up(void)
{
    tam_kernels_fill(&k, 0);
}

TestSuite(known_strings, .init = set_up);

static uint64_t *all_rows(void)
{
    mask = 0x7f;
    return &mask;
}

Test(known_strings, tests)
{
    const struct tam_bytes list[] = {BYTES("a"), BYTES(""), BYTES("a-long-crab-tab"), BYTES("c")};
    uint64_t room[128] = {0};

    cr_assert_leq(tam_string_table_size(4), sizeof room);

    const struct tam_string_table *table = tam_string_table_build(room, list, 4);

    for (const struct tam_strings *s = layouts; s < layouts + TAM_COUNT(layouts); s++) {
        k.strings.equal(all_rows(), s, 7, list, 1);
        cr_expect_eq(mask, 0x02);
        k.strings.equal(all_rows(), s, 7, list, 4);
        cr_expect_eq(mask, 0x43);
        k.strings.in(all_rows(), s, 7, table);
        cr_expect_eq(mask, 0x43);
        k.strings.start(all_rows(), s, 7, BYTES("a"));
        cr_expect_eq(mask, 0x4e);
        k.strings.end(all_rows(), s, 7, BYTES("ab"));
        cr_expect_eq(mask, 0x48);
        k.strings.contain(all_rows(), s, 7, BYTES("b"));
        cr_expect_eq(mask, 0x58);
        k.strings.contain(all_rows(), s, 7, BYTES("bb")); /* only across two rows */
        cr_expect_eq(mask, 0);
        k.strings.within(all_rows(), s, 7, &(struct tam_string_range){BYTES("a\0"), BYTES("b")});
        cr_expect_eq(mask, 0x4c);
        k.strings.within(all_rows(), s, 7, &(struct tam_string_range){.lo = BYTES("b")});
        cr_expect_eq(mask, 0x30);
        k.strings.pair(all_rows(), s, &letters, 7, 1);
        cr_expect_eq(mask, 0x01);
        k.strings.pair(all_rows(), s, &letters, 7, 2);
        cr_expect_eq(mask, 0x02);
        k.strings.pair(all_rows(), &letters, s, 7, 1);
        cr_expect_eq(mask, 0x7c);
    }
}

Test(known_strings, extremes)
{
    for (const struct tam_strings *s = layouts; s < layouts + TAM_COUNT(layouts); s++) {
        struct tam_bytes min = BYTES("ab"), max = min;

        k.strings.minmax(&min, &max, s, &(uint64_t){0x6c}, 7);
        cr_expect(min.size == 2 && !memcmp(min.data, "a\0", 2));
        cr_expect(max.size == 1 && *max.data == 0xff);
    }
}
