/* The decoders against IEEE 754, in integers and exact products alone. */
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <criterion/criterion.h>

#include "tests/kernels/check_decode.h"

static const struct format {
    int exponent_bits, fraction_bits;
} formats[TAM_ELEMENTS] = {
    [TAMIS_ELEMENT_FLOAT32] = {8, 23},
    [TAMIS_ELEMENT_FLOAT64] = {11, 52},
    [TAMIS_ELEMENT_FLOAT16] = {5, 10},
    [TAMIS_ELEMENT_BFLOAT16] = {8, 7},
};

/* For elements of up to 16 bits, which every output holds exactly. */
static uint64_t widened(uint64_t bits, tamis_element from, tamis_element to)
{
    const struct format in = formats[from], out = formats[to];
    double value = (int8_t)bits;

    if (from != TAMIS_ELEMENT_INT8) {
        const int top = (1 << in.exponent_bits) - 1,
                  exponent = (int)(bits >> in.fraction_bits) & top;
        const uint64_t fraction = bits & tam_low_bits(in.fraction_bits), sign = bits >> 15;
        const bool quiet =
            fraction && (from != TAMIS_ELEMENT_BFLOAT16 || to != TAMIS_ELEMENT_FLOAT32);

        if (exponent == top)
            return (sign << out.exponent_bits | tam_low_bits(out.exponent_bits))
                       << out.fraction_bits |
                   fraction << (out.fraction_bits - in.fraction_bits) |
                   (uint64_t)quiet << (out.fraction_bits - 1);
        value = ldexp((double)(fraction | (uint64_t)(exponent > 0) << in.fraction_bits),
                      TAM_MAX(exponent, 1) - top / 2 - in.fraction_bits);
        value = sign ? -value : value;
    }

    const float narrow = (float)value;
    return to == TAMIS_ELEMENT_FLOAT32 ? tam_load_uint(&narrow, 0, 4) : tam_load_uint(&value, 0, 8);
}

/* Packed and split, as one long row and as short ones, with and without denormals. */
static void check_every_input(const struct tamis_kernels *k, tamis_element from, tamis_element to)
{
    enum { COUNT = 1 << 16 };
    static uint8_t packed[2 * COUNT], split[2 * COUNT], want[8 * COUNT], got[8 * COUNT];
    static uint64_t odd[COUNT / 64], even[COUNT / 64];
    const size_t width = tam_element_width(from), out_width = tam_element_width(to);

    for (size_t i = 0; i < COUNT; i++) {
        tam_store_int(packed, i, width, (int64_t)i);
        split[i] = (uint8_t)i;
        split[COUNT + i] = (uint8_t)(i >> 8);
        tam_store_int(want, i, out_width, (int64_t)widened(i, from, to));
    }
    memset(even, 0x55, sizeof even);
    memset(odd, 0xaa, sizeof odd);
    for (int way = 0; way < 8; way++) {
        const struct tam_vectors in = way & 1 ? (struct tam_vectors){split, 4, 4, COUNT}
                                              : (struct tam_vectors){packed, 4, 4 * width, 0};
        const size_t parts = way & 2 ? 2 : 1, size = 4 * out_width;

        for (size_t part = 0; part < parts; part++) {
            flush_denormals(way & 4);
            const size_t kept = k->convert.decode[to][from](got, &in,
                                                            parts == 1 ? NULL
                                                            : part     ? odd
                                                                       : even,
                                                            COUNT / 4);
            flush_denormals(false);

            cr_assert_eq(kept, COUNT / 4 / parts);
            for (size_t i = 0; i < kept; i++)
                if (memcmp(got + i * size, want + (i * parts + part) * size, size) != 0)
                    cr_assert_fail("%s: decode[%d][%d], way %d: wrong from %#zx on",
                                   tamis_isa_name(k->isa), to, from, way, 4 * (i * parts + part));
        }
    }
}

/* Rows 1, 3 and 5 are selected and the rest are on guard pages, right before or after them. Outputs
 * are compared by check_decode(): what fails here is a fault. */
static void check_untouched(const struct tamis_kernels *k, tamis_element from, tamis_element to)
{
    enum { ROWS = 7, MOST_DIM = 130 };
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), plane = 8 * page,
                 width = tam_element_width(from);
    uint8_t *pages = mmap(NULL, 8 * plane, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uint8_t *out = malloc(3 * page * 8);
    const uint64_t mask = 0x2a;

    cr_assert(pages != MAP_FAILED && out);
    for (size_t at = page; at < 8 * plane; at += 2 * page)
        cr_assert_eq(mprotect(pages + at, page, PROT_READ), 0);
    for (int split = 0; split < 2; split++) {
        const size_t unit = split ? 1 : width;
        struct tam_vectors in = {pages, page / unit, page, split ? plane : 0};
        size_t kept = k->convert.decode[to][from](out, &in, &mask, ROWS); /* rows end to end */

        for (in.dim = 1; in.dim <= MOST_DIM; in.dim++) {
            in.data = pages;
            kept += k->convert.decode[to][from](out, &in, &mask, ROWS);
            in.data = pages + page - in.dim * unit;
            kept += k->convert.decode[to][from](out, &in, &mask, ROWS);
        }
        cr_expect_eq(kept, 3 * (1 + 2 * (size_t)MOST_DIM));
    }
    free(out);
    munmap(pages, 8 * plane);
}

/* Large outputs take other stores, and long split rows go in pieces. */
static void check_large(const struct tamis_kernels *k)
{
    enum { SIZE = 18 << 20 };
    static const struct {
        tamis_element from, to;
        size_t dim, gap, misalignment;
        bool split, selected;
    } cases[] = {
        {TAMIS_ELEMENT_FLOAT16, TAMIS_ELEMENT_FLOAT64, 3, 0, 8, false, false},
        {TAMIS_ELEMENT_FLOAT64, TAMIS_ELEMENT_FLOAT64, 5, 0, 1, false, false},
        {TAMIS_ELEMENT_FLOAT32, TAMIS_ELEMENT_FLOAT32, 7, 0, 20, false, false},
        {TAMIS_ELEMENT_FLOAT32, TAMIS_ELEMENT_FLOAT64, 3, 0, 40, false, false},
        {TAMIS_ELEMENT_FLOAT32, TAMIS_ELEMENT_FLOAT32, 768, 1, 0, false, true},
        {TAMIS_ELEMENT_FLOAT32, TAMIS_ELEMENT_FLOAT32, 128, 1, 16, false, false},
        {TAMIS_ELEMENT_FLOAT64, TAMIS_ELEMENT_FLOAT64, 100, 0, 24, true, false},
        {TAMIS_ELEMENT_FLOAT16, TAMIS_ELEMENT_FLOAT32, 128, 0, 0, true, true},
        {TAMIS_ELEMENT_FLOAT32, TAMIS_ELEMENT_FLOAT64, 4099, 0, 8, true, true},
    };
    uint8_t *data = malloc(SIZE), *want = malloc(SIZE), *got = aligned_alloc(64, SIZE + 64);
    static uint64_t mask[1024];
    struct tamis_kernels scalar;
    struct trial seed = {0};

    cr_assert(data && want && got);
    tam_kernels_fill(&scalar, 0);
    for (size_t i = 0; i < SIZE / 8; i++)
        tam_store_int(data, i, 8, (int64_t)random_word(&seed));
    for (size_t i = 0; i < TAM_COUNT(cases); i++) {
        const tamis_element from = cases[i].from, to = cases[i].to;
        const size_t dim = cases[i].dim, size = dim * tam_element_width(to), n = SIZE / (size + 1);
        const size_t stride = dim * (cases[i].split ? 1 : tam_element_width(from)) + cases[i].gap;
        const struct tam_vectors in = {data, dim, stride, cases[i].split ? n * stride : 0};
        const uint64_t *selected = cases[i].selected ? mask : NULL;
        uint8_t *out = got + cases[i].misalignment;

        if (selected) {
            tam_mask_fill(mask, n);
            for (size_t row = 3; row < n; row += 50)
                tam_clear_bit(mask, row);
        }

        const size_t kept = scalar.convert.decode[to][from](want, &in, selected, n);
        cr_expect_eq(k->convert.decode[to][from](out, &in, selected, n), kept);
        cr_expect(!memcmp(want, out, kept * size), "%s: case %zu", tamis_isa_name(k->isa), i);
    }
    free(data);
    free(want);
    free(got);
}

void check_decoders(unsigned cpu)
{
    struct tamis_kernels k;

    tam_kernels_fill(&k, cpu);
    for (tamis_element to = TAMIS_ELEMENT_FLOAT32; to <= TAMIS_ELEMENT_FLOAT64; to++) {
        for (tamis_element from = TAMIS_ELEMENT_FLOAT32; from <= TAMIS_ELEMENT_INT8; from++) {
            if (tam_element_width(from) <= 2)
                check_every_input(&k, from, to);
            check_untouched(&k, from, to);
        }
    }
    if (cpu)
        check_large(&k);
}
