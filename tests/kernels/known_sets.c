/* The scalar tests for membership and for pairs, against values worked out from their contracts. */
#include <math.h>

#include <criterion/criterion.h>

#include "dispatch/dispatch.h"
#include "kernels/member.h"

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
