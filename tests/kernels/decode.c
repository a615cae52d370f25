/* The decoders of vectors in every tier, and their public function. */
#include <errno.h>
#include <fenv.h>

#include <criterion/criterion.h>

#include "dispatch/cpu.h"
#include "tests/kernels/check_decode.h"

Test(decode, every_tier_agrees_with_the_references)
{
    for (tamis_isa isa = TAMIS_ISA_SCALAR; tamis_isa_name(isa); isa++)
        if (tamis_isa_available(isa))
            check_decoders(tam_cpu_capped(tam_cpu_flags(), isa));
}

static void in_every_tier(void (*test)(const tamis_kernels *k))
{
    for (tamis_isa isa = TAMIS_ISA_SCALAR; tamis_isa_name(isa); isa++) {
        tamis_kernels *k;

        cr_assert_eq(tamis_kernels_new(isa, &k, NULL), 0);
        test(k);
        tamis_kernels_free(k);
    }
}

static bool flushes(void)
{
    const volatile float denormal = 0x1p-140f;

    return denormal + denormal == 0;
}

/* Worked out from IEEE 754. Each runs in a host that flushes denormals and rounds up. */
static void test_known(const tamis_kernels *k)
{
    static const struct {
        tamis_element from, to;
        uint64_t in, out;
    } cases[] = {
#define NARROW TAMIS_ELEMENT_FLOAT64, TAMIS_ELEMENT_FLOAT32
        {NARROW, 0x3ff0000010000000, 0x3f800000}, /* ties go to even */
        {NARROW, 0x3ff0000030000000, 0x3f800002},
        {NARROW, 0x47f0000000000000, 0x7f800000}, /* 2^128 */
        {NARROW, 0x36a0000000000000, 0x00000001}, /* 2^-149 */
        {NARROW, 0xb680000000000000, 0x80000000}, /* -2^-151 */
        {NARROW, 0xfff0000020000001, 0xffc00001}, /* a signalling NaN */
#define WIDEN TAMIS_ELEMENT_FLOAT32, TAMIS_ELEMENT_FLOAT64
        {WIDEN, 0x80000001, 0xb6a0000000000000},
        {WIDEN, 0x7f800001, 0x7ff8000020000000},
        {TAMIS_ELEMENT_FLOAT32, TAMIS_ELEMENT_FLOAT32, 0x7f800001, 0x7f800001},
        {TAMIS_ELEMENT_FLOAT32, TAMIS_ELEMENT_FLOAT32, 0x80000001, 0x80000001},
        {TAMIS_ELEMENT_FLOAT64, TAMIS_ELEMENT_FLOAT64, 0xfff0000000000001, 0xfff0000000000001},
        {TAMIS_ELEMENT_FLOAT64, TAMIS_ELEMENT_FLOAT64, 1, 1},
    };
    enum { DIM = 67 };

    for (size_t i = 0; i < 2 * TAM_COUNT(cases); i++) {
        const tamis_element from = cases[i / 2].from, to = cases[i / 2].to;
        const size_t width = tam_element_width(from);
        uint8_t data[8 * DIM], out[8 * DIM];
        const tamis_rows in = {data, from, DIM, 0, i % 2 ? DIM : 0};
        size_t count;

        for (size_t at = 0; at < width * DIM; at++)
            data[at] = (uint8_t)(cases[i / 2].in >> 8 * (in.plane ? at / DIM : at % width));
        flush_denormals(true);
        fesetround(FE_UPWARD);

        const bool flushed = flushes();
        const int status = tamis_kernels_decode(k, &in, NULL, 0, 1, to, out, &count, NULL);
        const bool mode_kept = flushes() == flushed && fegetround() == FE_UPWARD;

        fesetround(FE_TONEAREST);
        flush_denormals(false);
        cr_assert(!status && count == 1 && mode_kept);
        for (size_t j = 0; j < DIM; j++)
            cr_assert_eq(tam_load_uint(out, j, tam_element_width(to)), cases[i / 2].out,
                         "%s: case %zu", tamis_isa_name(k->isa), i / 2);
    }
}

Test(decode, the_mode_of_the_host_changes_nothing)
{
    in_every_tier(test_known);
}

/* Every third row from bit 5 on, of more rows than a tile, with a byte between them. */
static void test_selection(const tamis_kernels *k)
{
    enum { ROWS = 150000, OFFSET = 5 };
    static int8_t data[3 * ROWS];
    static uint64_t selection[ROWS / 64 + 2];
    static double out[ROWS / 3][2];
    const tamis_rows in = {data + 1, TAMIS_ELEMENT_INT8, 2, 3, 0};
    size_t count;

    for (size_t i = 0; i < sizeof data; i++)
        data[i] = (int8_t)(i % 251 - 125);
    for (size_t i = 0; i < ROWS; i += 3)
        tam_set_bit(selection, OFFSET + i);
    cr_assert_eq(tamis_kernels_decode(k, &in, (const uint8_t *)selection, OFFSET, ROWS,
                                      TAMIS_ELEMENT_FLOAT64, out, &count, NULL),
                 0);
    cr_assert_eq(count, ROWS / 3);
    for (size_t i = 0; i < count; i++)
        if (out[i][0] != data[9 * i + 1] || out[i][1] != data[9 * i + 2])
            cr_assert_fail("%s: row %zu", tamis_isa_name(k->isa), i);

    cr_assert_eq(tamis_kernels_decode(k, &in, (const uint8_t *)selection, 0, OFFSET,
                                      TAMIS_ELEMENT_FLOAT64, NULL, &count, NULL),
                 0);
    cr_assert_eq(count, 0);
}

Test(decode, a_selection_starts_at_any_bit)
{
    in_every_tier(test_selection);
}

static void test_refusals(const tamis_kernels *k)
{
    static const struct {
        tamis_rows in;
        tamis_element to;
        const char *message;
    } cases[] = {
        {{NULL, TAMIS_ELEMENT_DEFAULT, 1, 4, 0}, TAMIS_ELEMENT_FLOAT32, "input's elements"},
        {{NULL, (tamis_element)TAM_ELEMENTS, 1, 4, 0}, TAMIS_ELEMENT_FLOAT32, "input's elements"},
        {{NULL, TAMIS_ELEMENT_INT8, 1, 1, 0}, TAMIS_ELEMENT_DEFAULT, "output's elements"},
        {{NULL, TAMIS_ELEMENT_INT8, 1, 1, 0}, TAMIS_ELEMENT_FLOAT16, "output's elements"},
        {{NULL, TAMIS_ELEMENT_INT8, 0, 1, 0}, TAMIS_ELEMENT_FLOAT32, "dimension"},
        {{NULL, TAMIS_ELEMENT_INT8, SIZE_MAX / 16, 1, 0}, TAMIS_ELEMENT_FLOAT32, "overflows"},
        {{NULL, TAMIS_ELEMENT_INT8, 1, SIZE_MAX / 2, 0}, TAMIS_ELEMENT_FLOAT32, "overflows"},
        {{NULL, TAMIS_ELEMENT_FLOAT64, 1, 1, SIZE_MAX / 4}, TAMIS_ELEMENT_FLOAT32, "overflows"},
    };

    for (size_t i = 0; i < TAM_COUNT(cases); i++) {
        tamis_error error;
        size_t count;

        cr_assert_eq(
            tamis_kernels_decode(k, &cases[i].in, NULL, 0, 5, cases[i].to, NULL, &count, &error),
            EINVAL);
        cr_expect(strstr(error.message, cases[i].message), "case %zu: %s", i, error.message);
    }
}

Test(decode, bad_arguments_are_named)
{
    in_every_tier(test_refusals);
}
