/* Filters one chunk of an engine's own vectors, laid out as DuckDB and Velox have them:
 *
 *     SELECT price FROM orders
 *     WHERE mode IN ('AIR', 'RAIL') AND price BETWEEN 100 AND 900 AND shipped > promised
 *
 * Each test narrows a selection vector, and the prices that are left are gathered at the end. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <tamis/kernels.h>

enum { ROWS = 8, MODES = 4, INDEX_ROOM = ROWS + TAMIS_KERNEL_SLACK / sizeof(uint32_t) };

/* A string of 16 bytes. A longer one has its first 4 bytes here, and then a pointer. */
struct short_string {
    uint32_t size;
    char bytes[12];
};

/* `mode` is a dictionary, with codes of 2 bits packed as in Parquet: 0, 1, 2, 3, 0, 1, 1, 0. */
static const struct short_string modes[MODES] = {
    {3, "AIR"}, {4, "RAIL"}, {4, "SHIP"}, {5, "TRUCK"}};
static const uint8_t mode_codes[] = {0xe4, 0x14};
static const int64_t prices[ROWS] = {250, 120, 400, 800, 990, 640, 75, 310};
static const uint8_t price_validity[] = {0xfd}; /* row 1 is null */
static const int32_t shipped[ROWS] = {12, 15, 11, 19, 14, 17, 13, 10};
static const int32_t promised[ROWS] = {10, 10, 10, 10, 10, 15, 10, 12};

static tamis_error error;

static void check(int status)
{
    if (status) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

/* Tests the dictionary once, so that rows only look up their codes. */
static tamis_predicate *prepare_modes(const tamis_kernels *kernels)
{
    const tamis_string wanted[] = {{"AIR", 3}, {"RAIL", 4}};
    const tamis_column dictionary = {.layout = TAMIS_LAYOUT_POINTERS, .values = modes};
    uint8_t bits[(MODES + 7) / 8];
    tamis_selection passing = {.form = TAMIS_FORM_BITMAP, .data = bits};
    tamis_predicate *on_strings, *on_codes;

    check(tamis_predicate_strings(kernels, TAMIS_MATCH_EQUAL, wanted, 2, &on_strings, &error));
    check(tamis_predicate_test(on_strings, &dictionary, MODES, NULL, &passing, &error));
    tamis_predicate_free(on_strings);
    check(tamis_predicate_codes(kernels, TAMIS_NUMBER_UINT32, bits, MODES, &on_codes, &error));
    return on_codes;
}

int main(void)
{
    const tamis_column mode = {.layout = TAMIS_LAYOUT_PACKED,
                               .type = TAMIS_NUMBER_UINT32,
                               .values = mode_codes,
                               .bits = 2};
    const tamis_column price = {
        .type = TAMIS_NUMBER_INT64, .values = prices, .validity = price_validity};
    const tamis_column ship_day = {.type = TAMIS_NUMBER_INT32, .values = shipped};
    const tamis_column due_day = {.type = TAMIS_NUMBER_INT32, .values = promised};
    const int64_t least = 100, most = 900;
    tamis_kernels *kernels;
    tamis_predicate *price_test;

    /* Once for a query. Its threads can share all of these. */
    check(tamis_kernels_new(TAMIS_ISA_BEST, &kernels, &error));
    check(tamis_predicate_range(kernels, TAMIS_NUMBER_INT64, &least, &most, &price_test, &error));

    /* Once for each dictionary. */
    tamis_predicate *mode_test = prepare_modes(kernels);

    /* For each chunk. Two selection vectors take turns as the input and the output. */
    uint32_t rows[2][INDEX_ROOM];
    tamis_selection a = {.form = TAMIS_FORM_INDICES, .data = rows[0]};
    tamis_selection b = {.form = TAMIS_FORM_INDICES, .data = rows[1]};
    int64_t result[ROWS];

    check(tamis_predicate_test(mode_test, &mode, ROWS, NULL, &a, &error));
    check(tamis_predicate_test(price_test, &price, ROWS, &a, &b, &error));
    check(tamis_kernels_compare(kernels, TAMIS_COMPARE_GT, &ship_day, &due_day, ROWS, &b, &a,
                                &error));
    check(tamis_kernels_gather(kernels, sizeof *prices, prices, ROWS, a.data, a.count, result,
                               &error));
    for (size_t i = 0; i < a.count; i++)
        printf("row %" PRIu32 ": %" PRId64 "\n", rows[0][i], result[i]);

    tamis_predicate_free(mode_test);
    tamis_predicate_free(price_test);
    tamis_kernels_free(kernels);
    return 0;
}
