/* The scalar decoders, against blocks that pylance packed and values worked out from the contracts.
 */
#include <criterion/criterion.h>

#include "dispatch/dispatch.h"

static struct tamis_kernels k;

static void set_up(void)
{
    tam_kernels_fill(&k, 0);
}

TestSuite(known_encodings, .init = set_up);

struct entry {
    size_t at;
    uint8_t value;
};

/* pylance 15 wrote these rows, and zeros elsewhere, as uint8 to uint64. Each block has 5 bits, and
 * the bytes below are all that were not zero. */
static const struct entry rows[] = {{0, 31},   {17, 1},   {130, 22}, {300, 19},
                                    {457, 29}, {700, 17}, {913, 11}, {1023, 27}};
/* clang-format off */
static const struct entry blocks[4][10] = {
    {{0, 0x1f}, {2, 0xc0}, {17, 0x01}, {130, 0x02}, {172, 0x4c},
     {201, 0x80}, {329, 0x0e}, {444, 0x22}, {529, 0x58}, {639, 0xd8}},
    {{0, 0x1f}, {4, 0xc0}, {5, 0x02}, {34, 0x01}, {89, 0x4c},
     {249, 0x22}, {290, 0x58}, {402, 0x80}, {403, 0x0e}, {639, 0xd8}},
    {{0, 0x1f}, {8, 0xc0}, {9, 0x02}, {68, 0x01}, {166, 0x80},
     {167, 0x0e}, {196, 0x58}, {307, 0x4c}, {497, 0x22}, {639, 0xd8}},
    {{0, 0x1f}, {16, 0xc0}, {17, 0x02}, {78, 0x80}, {79, 0x0e},
     {227, 0x4c}, {268, 0x01}, {392, 0x58}, {609, 0x22}, {639, 0xd8}},
};
/* clang-format on */

Test(known_encodings, blocks_that_pylance_packed)
{
    for (size_t slot = TAM_W8; slot <= TAM_W64; slot++) {
        uint8_t packed[5 * TAM_STRIPE_BYTES] = {0}, want[8 * TAM_BLOCK_VALUES] = {0};
        uint8_t got[sizeof want];

        for (size_t i = 0; i < TAM_COUNT(blocks[slot]); i++)
            packed[blocks[slot][i].at] = blocks[slot][i].value;
        for (size_t i = 0; i < TAM_COUNT(rows); i++)
            want[rows[i].at << slot] = rows[i].value;
        memset(got, 0xee, sizeof got);
        k.unpack.block[slot](got, packed, 5);
        cr_expect_arr_eq(got, want, TAM_BLOCK_VALUES << slot);

        /* Rows 130, 300 and 700 are from 17 to 22, and rows 17 and 913 are 1 or 11. */
        const uint64_t in_range[16] = {[2] = 1ull << 2, [4] = 1ull << 44, [10] = 1ull << 60};
        const uint64_t in_set[16] = {[0] = 1ull << 17, [14] = 1ull << 17};
        uint64_t mask[16];

        tam_mask_fill(mask, TAM_BLOCK_VALUES);
        k.fastlanes.range[slot](mask, packed, 5, &(struct tam_range){{{17}}, {{22}}, false});
        cr_expect_arr_eq(mask, in_range, sizeof mask);
        tam_mask_fill(mask, TAM_BLOCK_VALUES);
        cr_expect_eq(k.fastlanes.in_set[slot](mask, packed, 5, (uint64_t[4]){1 << 1 | 1 << 11}),
                     31);
        cr_expect_arr_eq(mask, in_set, sizeof mask);
    }
}

/* The example of bit-packing in Parquet's specification: 0 to 7 in 3 bits each. */
Test(known_encodings, packed_end_to_end)
{
    static const uint32_t want[] = {0, 1, 2, 3, 4, 5, 6, 7};
    uint32_t got[64];
    uint64_t mask = 0xff;

    k.packed.unpack(got, "\x88\xc6\xfa", 3, 8);
    cr_expect_arr_eq(got, want, sizeof want);
    k.packed.range(&mask, "\x88\xc6\xfa", 3, 8, &(struct tam_range){{{2}}, {{6}}, false});
    cr_expect_eq(mask, 0x7c);
    mask = 0x7e;
    cr_expect_eq(k.packed.in_set(&mask, "\x88\xc6\xfa", 3, 7, (uint64_t[4]){0xa5}), 6);
    cr_expect_eq(mask, 0x24);
}

/* The example of BYTE_STREAM_SPLIT in Parquet's specification. */
Test(known_encodings, split_bytes)
{
    char out[12];

    k.convert.unsplit[TAM_W32](out, "\xaa\x00\xa3\xbb\x11\xb4\xcc\x22\xc5\xdd\x33\xd6", 3, 3);
    cr_expect_arr_eq(out, "\xaa\xbb\xcc\xdd\x00\x11\x22\x33\xa3\xb4\xc5\xd6", 12);
}

Test(known_encodings, levels)
{
    static const uint16_t levels[] = {0, 1, 2, 40000, 0, 1};
    uint64_t mask = UINT64_MAX;

    cr_expect_eq(k.unpack.levels_up_to(&mask, levels, 6, 0), 40000);
    cr_expect_eq(mask, 0x11);
    cr_expect_eq(k.unpack.levels_up_to(&mask, levels, 3, 1), 2);
    cr_expect_eq(mask, 0x03);
}

Test(known_encodings, runs)
{
    static const uint8_t lengths[] = {2, 0, 3};
    char out[20 + TAM_SLACK];

    cr_expect_eq(k.expand.runs[TAM_W16](out, "aAbBcC", lengths, 3, 10), 5);
    cr_expect_arr_eq(out, "aAaAcCcCcC", 10);
    cr_expect_eq(k.expand.runs[TAM_W8](out, "abc", lengths, 3, 4), 4);
    cr_expect_arr_eq(out, "aacc", 4);
}

Test(known_encodings, dictionaries)
{
    static const uint32_t codes[] = {2, 0, 1, 2}, offsets[] = {1, 4, 4, 8},
                          want[] = {14, 17, 17, 21};
    static const char data[8 + TAM_SLACK] = "-AIRRAIL";
    char out[11 + TAM_SLACK];
    uint32_t ends[4];

    cr_expect(k.expand.codes[TAM_W16](out, "aAbBcC", 3, codes, 4));
    cr_expect_arr_eq(out, "cCaAbBcC", 8);
    cr_expect_not(k.expand.codes[TAM_W16](out, "aAbB", 2, codes, 4));

    cr_expect_eq(k.expand.offsets[TAM_W32](ends, offsets, 3, codes, 4, 10), 21);
    cr_expect_arr_eq(ends, want, sizeof want);
    cr_expect_eq(k.expand.offsets[TAM_W32](ends, offsets, 2, codes, 4, 10), SIZE_MAX);
    k.expand.bytes(out, data, offsets, codes, 4);
    cr_expect_arr_eq(out, "RAILAIRRAIL", 11);
}
