/* The scalar tests for membership and for pairs, against values worked out from their contracts. */
#include <math.h>

#include <criterion/criterion.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "dispatch/dispatch.h"
#include "kernels/member.h"
#include "kernels/split_block.h"

static struct tamis_kernels k;

static void set_up(void)
{
    tam_kernels_fill(&k, 0);
}

TestSuite(known_sets, .init = set_up);

/* -2, 2^64 - 2, 1 and 2^64 + 1. */
static const int64_t wide[][2] = {{-2, -1}, {-2, 0}, {1, 0}, {1, 1}};
static const int16_t shorts[] = {-3, -2, -1, 0, 1, 2, 257};

Test(known_sets, lists)
{
    struct tam_list list = {(const uint64_t[]){(uint64_t)-2, 1, 2}, 3, false, 0};
    uint64_t mask = 0x5f;

    k.member.list[TAM_W16](&mask, shorts, 7, &list);
    cr_expect_eq(mask, 0x12);
    list.negate = true;
    mask = 0x7f;
    k.member.list[TAM_W16](&mask, shorts, 7, &list);
    cr_expect_eq(mask, 0x4d);
}

Test(known_sets, an_arranged_list_has_each_member_at_its_hash)
{
    static const uint64_t members[] = {3, 9, 14, 19, 23, 36, 45, 1 << 20};
    struct tam_list list = {members, 8, false, 0};
    uint64_t room[8];

    tam_list_arrange(&list, 8, room);
    cr_assert(list.multiplier && list.values == room);
    for (size_t i = 0; i < 8; i++)
        cr_expect_eq(room[(uint32_t)(members[i] * list.multiplier) >> 29], members[i]);
}

Test(known_sets, bitsets)
{
    struct tam_bitset set = {(const uint64_t[]){0x9}, (uint64_t)-2, 4, false}; /* -2 and 1 */
    uint64_t mask = 0x7f;

    k.member.bitset[TAM_W16](&mask, shorts, 7, &set);
    cr_expect_eq(mask, 0x12);
    set.negate = true;
    mask = 0xf;
    k.member.bitset[TAM_W128](&mask, wide, 4, &set);
    cr_expect_eq(mask, 0xa);
}

Test(known_sets, bloom_filters)
{
    /* The top six bits of 0, 0x9e3779b1, 0x3c6ef362 and 0x85ebca77 are 0, 39, 15 and 33. */
    static const uint64_t values[] = {0, 1, 2, UINT64_C(1) << 32};
    const uint64_t bits = UINT64_C(1) << 39 | UINT64_C(1) << 33;
    uint64_t mask = 0xf;

    k.member.bloom[TAM_W64](&mask, values, 4, &(struct tam_bloom){&bits, 26});
    cr_expect_eq(mask, 0xa);
}

static uint64_t pair_floats(struct tam_pairing how)
{
    static const float a[] = {-0.0f, 0x1p-149f, -1, NAN, INFINITY, -NAN};
    static const float b[] = {0, 0, -2, INFINITY, NAN, NAN};
    uint64_t mask = 0x3f;

    k.pair.compare[TAM_FLOAT][TAM_W32](&mask, a, b, 6, how);
    return mask;
}

Test(known_sets, pairs)
{
    uint64_t mask = 0x3f;

    cr_expect_eq(pair_floats((struct tam_pairing){.equal = true}), 0x21);
    cr_expect_eq(pair_floats((struct tam_pairing){.equal = false}), 0x0e);
    cr_expect_eq(pair_floats((struct tam_pairing){true, true, {true, false}}), 0x3e);
    cr_expect_eq(pair_floats((struct tam_pairing){false, false, {true, false}}), 0x06);

    k.pair.compare[TAM_UNSIGNED][TAM_W16](&mask, shorts, shorts + 1, 6, (struct tam_pairing){0});
    cr_expect_eq(mask, 0x04, "65535 is above 0");
    mask = 0x7;
    k.pair.compare[TAM_SIGNED][TAM_W128](&mask, wide, wide + 1, 3, (struct tam_pairing){0});
    cr_expect_eq(mask, 0x2);
}

Test(known_sets, products)
{
    static const int32_t days[] = {-106752, -106751, 1, 106751, 106752};
    int64_t out[64];
    uint64_t mask = 0x1f;

    k.pair.to_int64[TAM_SIGNED][TAM_W32](&mask, out, days, 5, 86400000000000);
    cr_expect_eq(mask, 0xe, "nanoseconds reach from 1677 to 2262");
    cr_expect(out[1] == -9223286400000000000 && out[2] == 86400000000000);
    mask = 0xf;
    k.pair.to_int64[TAM_SIGNED][TAM_W128](&mask, out, wide, 4, 10);
    cr_expect(mask == 0x5 && out[0] == -20 && out[2] == 10);
}

/* DuckDB wrote each block for a Parquet column of -7, 0, 1994 and 2000000000. */
Test(known_sets, split_blocks_are_those_of_parquet)
{
    static const uint32_t of_int32[] = {0x22000040, 0x18040008, 0x2002008, 0x10404002,
                                        0x402024,   0x18040010, 0x400810,  0x410088};
    static const uint32_t of_int64[] = {0x404a00,   0x4c000001, 0x4122000, 0x22400040,
                                        0x20810010, 0x10200014, 0xe010,    0x1004440};
    static const int32_t narrow[] = {-7, 0, 1994, 2000000000, 7, 1995};
    static const int64_t broad[] = {-7, 0, 1994, 2000000000, 7, 1995};
    uint8_t block[TAM_SPLIT_BLOCK_BYTES] = {0};
    uint64_t mask = 0x3f;

    k.bloom.probe[TAM_W32](&mask, narrow, 6, of_int32, 1);
    cr_expect_eq(mask, 0xf);
    mask = 0x3d;
    k.bloom.probe[TAM_W64](&mask, broad, 6, of_int64, 1);
    cr_expect_eq(mask, 0xd);
    for (size_t i = 0; i < 4; i++)
        tam_split_block_add(block, tam_split_block_hash(&broad[i], 8));
    cr_expect_arr_eq(block, of_int64, sizeof block);
}

Test(known_sets, the_high_half_of_xxh64_picks_the_block)
{
    for (uint64_t value = 1; value < UINT64_MAX / 3; value *= 3)
        for (size_t width = 4; width <= 8; width += 4)
            cr_expect_eq(tam_split_block_hash(&value, width), XXH64(&value, width, 0));
    cr_expect_eq(tam_split_block_start(0x55555555ffffffff, 3), 0);
    cr_expect_eq(tam_split_block_start(0x5555555600000000, 3), 32);
    cr_expect_eq(tam_split_block_start(UINT64_MAX, UINT32_MAX), 32 * (size_t)(UINT32_MAX - 1));
}
