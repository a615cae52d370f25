/* lower() and upper(). */
#include "base/utf8.h"
#include "tests/functions/call.h"

static void *memory;

/* With no byte to spare, so that ASan sees a write past it. */
static void *allocate(tamis_call *call, size_t size)
{
    (void)call;
    cr_assert_null(memory);
    return memory = malloc(size);
}

static void *refuse(tamis_call *call, size_t size)
{
    (void)call;
    (void)size;
    return NULL;
}

static void forget(void)
{
    free(memory);
    memory = NULL;
}

TestSuite(unicode_case, .fini = forget);

/* The result lasts until the next call. */
static tamis_string changed(const char *name, tamis_string given)
{
    uint64_t rows = 1;
    tamis_string result;
    tamis_call call = {&(tamis_argument){.strings = &given},
                       1,
                       1,
                       &rows,
                       .strings = &result,
                       .allocate = allocate};

    forget();
    OK(function_named(name)->run(NULL, &call, &error));
    return result;
}

static void expect_change(const char *name, const char *given, const char *want)
{
    const tamis_string got = changed(name, string_of(given));

    cr_expect_str_eq(text("%.*s", (int)got.size, got.data), want);
}

/* These are DuckDB's results. */
Test(unicode_case, each_code_point_maps_to_one)
{
    expect_change("upper", "straße ǆ ÿ ſ ɐ ς ŉ ᾳ ı 𐐨 µ", "STRAẞE Ǆ Ÿ S Ɐ Σ ŉ ᾼ I 𐐀 Μ");
    expect_change("lower", "İSTANBUL ΟΔΟΣ ǅ \u212a Ⱥ ẞ 𐐀 \u2126", "istanbul οδοσ ǆ k ⱥ ß 𐐨 ω");
    expect_change("upper", "ɐɐɐɐɐɐɐɐ", "ⱯⱯⱯⱯⱯⱯⱯⱯ");
    expect_change("lower", "@AZ[`az{", "@az[`az{");
    expect_change("upper", "@AZ[`az{", "@AZ[`AZ{");
    expect_change("upper", "", "");
}

/* A lone continuation, an overlong 'a', a surrogate, too high a code point, and a cut character. */
Test(unicode_case, bytes_that_are_not_utf8_stay)
{
    expect_change("upper", "é\x80z\xc1\xa1z\xed\xa0\x80z\xf4\x90\x80\x80é\xc3",
                  "É\x80Z\xc1\xa1Z\xed\xa0\x80Z\xf4\x90\x80\x80É\xc3");
}

Test(unicode_case, all_characters_stay_valid)
{
    uint8_t *all = malloc((size_t)4 * 0x110000);
    size_t size = 0, count = 0;

    for (uint32_t code_point = 0; code_point < 0x110000; code_point++)
        if (code_point < 0xd800 || code_point > 0xdfff)
            size += tam_utf8_encode(all + size, code_point);
    for (int i = 0; i < 2; i++) {
        const tamis_string got = changed(i ? "lower" : "upper", (tamis_string){(char *)all, size});

        cr_expect(tam_is_utf8(got.data, got.size));
        for (size_t at = 0; at < got.size; at++)
            count += !tam_utf8_is_continuation((uint8_t)got.data[at]);
    }
    cr_expect_eq(count, (size_t)2 * (0x110000 - 0x800));
    free(all);
}

Test(unicode_case, only_the_rows_asked_for_are_read)
{
    tamis_string given[200], got[200];
    uint64_t rows[] = {UINT64_C(1) << 63, 0, 1, 0x80};
    tamis_call call = {
        &(tamis_argument){.strings = given}, 1, 200, rows, .strings = got, .allocate = allocate};

    for (size_t i = 0; i < 200; i++)
        given[i] = (tamis_string){NULL, SIZE_MAX / 8};
    given[63] = string_of("É");
    given[128] = (tamis_string){NULL, 0};
    given[199] = string_of("ÖL");
    OK(function_named("lower")->run(NULL, &call, &error));
    cr_expect(got[63].size == 2 && !memcmp(got[63].data, "é", 2));
    cr_expect_eq(got[128].size, 0);
    cr_expect(got[199].size == 3 && !memcmp(got[199].data, "öl", 3));

    call.allocate = refuse;
    cr_expect_eq(function_named("lower")->run(NULL, &call, &error), ENOMEM);
}
