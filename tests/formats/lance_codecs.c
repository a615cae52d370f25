/* Lance's codecs on inputs that the tests encode, whole and damaged. Buffers have just the size
 * that the contracts ask for, so that ASan sees a byte too many. */
#include <lz4.h>
#include <stdlib.h>
#include <zstd.h>

#include "dispatch/dispatch.h"
#include "encoding/bitpack.h"
#include "encoding/fsst.h"
#include "formats/lance/codecs/general.h"
#include "tests/formats/samples.h"

static tamis_error error;

enum { STRINGS = 300, MOST_CODES = 1 << 16 };

static const char *const symbols[] = {"a", "the ", "packages"};
static const uint8_t table[] = "\3\0\0\1TSSF"
                               "a\0\0\0\0\0\0\0the \0\0\0\0packages"
                               "\1\4\10";

static struct {
    uint8_t codes[MOST_CODES], text[8 * MOST_CODES];
    uint32_t offsets[STRINGS + 1], text_offsets[STRINGS + 1];
} drawn;

/* Mostly short strings, and a few that are longer than a tile. */
static void draw_strings(uint64_t *seed)
{
    uint32_t size = 0, text_size = 0;

    for (size_t i = 1; i <= STRINGS; i++) {
        for (size_t left = next_random(seed) % (i % 97 ? 20 : 4000); left; left--) {
            const size_t code = next_random(seed) % 3, length = strlen(symbols[code]);

            if (next_random(seed) % 16) {
                drawn.codes[size++] = (uint8_t)code;
                memcpy(drawn.text + text_size, symbols[code], length);
                text_size += (uint32_t)length;
            } else {
                drawn.codes[size++] = 255;
                drawn.codes[size++] = drawn.text[text_size++] = code ? 255 : 1;
            }
        }
        drawn.offsets[i] = size;
        drawn.text_offsets[i] = text_size;
    }
}

static void check_strings(const struct tam_fsst *fsst, const struct tam_fsst_input *input)
{
    uint64_t ends[STRINGS + 1] = {0};
    struct tam_fsst_output output = {malloc(tam_fsst_room(input->codes.size)), 0, ends, 8, 0};
    size_t row = 0;

    OK(tam_fsst_decode_strings(fsst, input, &output, &error));
    for (size_t i = 0; i < STRINGS; i++) {
        const bool kept = !input->mask || tam_bit(input->mask, input->mask_offset + i);
        const size_t size = kept ? drawn.text_offsets[i + 1] - drawn.text_offsets[i] : 0;

        if (!kept && !input->keeps_rows)
            continue;
        if (ends[row + 1] - ends[row] != size ||
            memcmp(output.data + ends[row], drawn.text + drawn.text_offsets[i], size) != 0)
            cr_assert_fail("string %zu differs", i);
        row++;
    }
    cr_assert(output.n == row && output.size == ends[row]);
    free(output.data);
}

Test(fsst, all_or_selected_strings)
{
    struct tam_fsst fsst, plain;

    OK(tam_fsst_read(&fsst, (struct tam_bytes){table, sizeof table - 1}, &error));
    OK(tam_fsst_read(&plain, (struct tam_bytes){(const uint8_t *)"\0\0\0\0TSSF", 8}, &error));
    for (uint64_t round = 0, seed = 1; round < 60; round++) {
        uint64_t mask[STRINGS / 64 + 2] = {0};

        draw_strings(&seed);
        for (size_t i = 0; i < 64 * TAM_COUNT(mask); i++)
            if (next_random(&seed) % 10 < round % 11)
                tam_set_bit(mask, i);

        struct tam_fsst_input input = {{drawn.codes, drawn.offsets[STRINGS]},
                                       drawn.offsets,
                                       4,
                                       STRINGS,
                                       round % 7 ? mask : NULL,
                                       round,
                                       round % 2};

        check_strings(&fsst, &input);
        input.codes = (struct tam_bytes){drawn.text, drawn.text_offsets[STRINGS]};
        input.offsets = drawn.text_offsets;
        check_strings(&plain, &input);
    }
}

Test(fsst, escapes_at_the_end_of_a_tile)
{
    static uint8_t codes[6001], out[8 * sizeof codes];
    struct tam_fsst fsst;
    size_t size;

    OK(tam_fsst_read(&fsst, (struct tam_bytes){table, sizeof table - 1}, &error));
    memset(codes + 1, 255, 6000);
    OK(tam_fsst_decode(&fsst, (struct tam_bytes){codes, sizeof codes}, out, &size, &error));
    cr_assert(size == 3001 && out[0] == 'a');
    cr_expect_arr_eq(out + 1, codes + 1, 3000);
}

static int decode_three(const char *codes, const uint64_t *offsets, uint64_t mask)
{
    const struct tam_fsst_input input = {
        {(const uint8_t *)codes, strlen(codes)}, offsets, 8, 3, &mask, 0, false};
    uint32_t ends[4];
    struct tam_fsst_output output = {malloc(tam_fsst_room(input.codes.size)), 0, ends, 4, 0};
    struct tam_fsst fsst;

    OK(tam_fsst_read(&fsst, (struct tam_bytes){table, sizeof table - 1}, &error));

    const int status = tam_fsst_decode_strings(&fsst, &input, &output, &error);

    free(output.data);
    return status;
}

Test(fsst, damage_is_refused)
{
    static const uint64_t in_order[] = {0, 1, 2, 4};
    uint8_t damaged[sizeof table];
    struct tam_fsst fsst;

    cr_expect_eq(decode_three("\2\2\377\377", in_order, 7), 0);
    cr_expect_eq(decode_three("\2\3\2\2", in_order, 7), EINVAL);
    cr_expect_eq(decode_three("\2\2\2\377", in_order, 7), EINVAL);
    cr_expect_eq(decode_three("\2\377\2\2", in_order, 7), EINVAL);
    cr_expect_eq(decode_three("\2\2\2", in_order, 7), EINVAL);
    cr_expect_eq(decode_three("\2\2\2\2", (const uint64_t[]){0, 3, 2, 4}, 7), EINVAL);
    cr_expect_eq(decode_three("\2\2\2\2", (const uint64_t[]){2, 1, 2, 4}, 7), EINVAL);
    cr_expect_eq(decode_three("\2\2\2\2", (const uint64_t[]){0, 4, 0, 4}, 5), EINVAL);
    cr_expect_eq(decode_three("\2\2\2\2", (const uint64_t[]){UINT64_MAX, 1, 2, 4}, 7), EINVAL);

    for (size_t size = 0; size < sizeof table - 1; size++)
        cr_expect_eq(tam_fsst_read(&fsst, (struct tam_bytes){table, size}, &error), EINVAL);
    memcpy(damaged, table, sizeof table);
    damaged[sizeof table - 2] = 9;
    cr_expect_eq(tam_fsst_read(&fsst, (struct tam_bytes){damaged, sizeof table}, &error), EINVAL);
}

enum { PLAIN_SIZE = 10000 };

static uint8_t plain[PLAIN_SIZE];

static int round_trip(struct tam_general *context, enum tam_general_scheme scheme,
                      struct tam_bytes input, size_t limit)
{
    size_t size;

    TAM_TRY(tam_general_size(context, scheme, input, limit, &size, &error));

    uint8_t *out = malloc(size + 1);
    const int status = tam_general_decode(context, scheme, input, out, size, &error);

    cr_assert(status || (size == PLAIN_SIZE && memcmp(out, plain, size) == 0));
    free(out);
    return status;
}

static void check_general(enum tam_general_scheme scheme, size_t prefix)
{
    uint8_t packed[2 * PLAIN_SIZE];
    struct tam_general context = {0};
    struct tam_bytes input = {packed, prefix};
    uint64_t seed = 1;

    for (size_t i = 0; i < PLAIN_SIZE; i++)
        plain[i] = i % 1000 < 20 ? (uint8_t)next_random(&seed) : 7;
    tam_store_int(packed, 0, prefix, PLAIN_SIZE);
    input.size += scheme == TAM_GENERAL_ZSTD
                      ? ZSTD_compress(packed + prefix, PLAIN_SIZE, plain, PLAIN_SIZE, 1)
                      : (size_t)LZ4_compress_default((const char *)plain, (char *)packed + prefix,
                                                     PLAIN_SIZE, PLAIN_SIZE);

    cr_expect_eq(round_trip(&context, scheme, input, PLAIN_SIZE - 1), EOVERFLOW);
    for (size_t size = 1; size < input.size; size++)
        cr_expect_eq(round_trip(&context, scheme, (struct tam_bytes){packed, size}, SIZE_MAX),
                     EINVAL);
    cr_expect_eq(round_trip(&context, scheme, input, PLAIN_SIZE), 0);

    const int64_t wrong_sizes[] = {PLAIN_SIZE - 1, PLAIN_SIZE + 1, -1};

    for (size_t i = 0; prefix && i < TAM_COUNT(wrong_sizes); i++) {
        tam_store_int(packed, 0, prefix, wrong_sizes[i]);
        cr_expect_eq(round_trip(&context, scheme, input, SIZE_MAX), EINVAL);
    }
    tam_general_clear(&context);
}

Test(general, only_whole_buffers_of_the_stated_size_pass)
{
    check_general(TAM_GENERAL_LZ4, 4);
    check_general(TAM_GENERAL_ZSTD, 8);
    check_general(TAM_GENERAL_ZSTD, 0);
}

Test(bitpack, framings)
{
    static uint16_t out[2 * TAM_BLOCK_VALUES];
    uint8_t bytes[2 + TAM_STRIPE_BYTES + 4];
    struct tam_bytes input = {bytes, 2 + TAM_STRIPE_BYTES};
    struct tamis_kernels k;

    tam_kernels_fill(&k, 0);
    memset(bytes, 0xff, sizeof bytes);
    tam_store_int(bytes, 0, 2, 1);
    OK(tam_bitpack_inline(&k, input, 2, 1000, out, &error));
    cr_expect(out[0] == 1 && out[999] == 1);
    cr_expect_eq(tam_bitpack_inline(&k, input, 2, 1025, out, &error), EINVAL);
    cr_expect_eq(tam_bitpack_inline(&k, input, 3, 1000, out, &error), EINVAL);
    input.size--;
    cr_expect_eq(tam_bitpack_inline(&k, input, 2, 1000, out, &error), EINVAL);

    input = (struct tam_bytes){bytes + 2, TAM_STRIPE_BYTES + 4};
    OK(tam_bitpack_out_of_line(&k, input, 2, 1, 1026, out, &error));
    cr_expect(out[1023] == 1 && out[1024] == 0xffff && out[1025] == 0xffff);
    cr_expect_eq(tam_bitpack_out_of_line(&k, input, 2, 1, 1027, out, &error), EINVAL);
    cr_expect_eq(tam_bitpack_out_of_line(&k, input, 2, SIZE_MAX / 128 + 1, 9, out, &error), EINVAL);
}
