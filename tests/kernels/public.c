/* The public kernels against C's own operators, a row at a time. As they run in every tier, these
 * tests also vouch for the scalar reference. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/float16.h"
#include "tests/kernels/public_support.h"

static bool below(const struct type *type, const void *a, const void *b)
{
    if (type->order == TAM_FLOAT && at_most(type, a, b) && at_most(type, b, a))
        return signbit(as_double(a, type->width)) && !signbit(as_double(b, type->width));
    return !at_most(type, b, a);
}

static void test_range(struct trial *t)
{
    const struct type *type = &types[t->slot];
    const uint8_t *values = random_values(t, type->order, type->width);
    struct tam_value bounds[2];
    uint8_t *bitmap = trial_buffer(t, (t->n + 7) / 8, random_below(t, 2) ? 1 : 8);

    for (size_t i = 0; i < 2; i++) {
        bounds[i] = random_bound(t, values, type->order, type->width);
        if (!random_below(t, 20)) /* a NaN, among floats */
            memset(&bounds[i], i ? 0x7f : 0xff, sizeof bounds[i]);
    }
    const bool swap = random_below(t, 8) && at_most(type, &bounds[1], &bounds[0]);
    const void *lo = &bounds[swap], *hi = &bounds[!swap];

    REQUIRE(!tamis_kernels_range(t->tested, type->number, values, t->n, lo, hi, bitmap, NULL));
    for (size_t i = 0; i < t->n; i++, values += type->width)
        REQUIRE(tam_bit(bitmap, i) == (at_most(type, lo, values) && at_most(type, values, hi)));
    REQUIRE(ends_in_zeros(bitmap, t->n));
}

static void test_minmax(struct trial *t)
{
    const struct type *type = &types[t->slot];
    const uint8_t *values = random_values(t, type->order, type->width);
    const uint8_t *validity = random_below(t, 2) ? random_bitmap(t, t->offset) : NULL;
    uint8_t *min = trial_buffer(t, type->width, 1), *max = trial_buffer(t, type->width, 1);
    const uint8_t untouched[32] = {0}, *least = untouched, *greatest = untouched;
    size_t nulls, nans;

    memset(min, 0, type->width);
    memset(max, 0, type->width);
    REQUIRE(!tamis_kernels_minmax(t->tested, type->number, values, validity, t->offset, t->n, min,
                                  max, &nulls, &nans, NULL));
    for (size_t i = 0; i < t->n; i++, values += type->width) {
        if (validity && !tam_bit(validity, t->offset + i)) {
            nulls--;
        } else if (!at_most(type, values, values)) {
            nans--;
        } else {
            least = least == untouched || below(type, values, least) ? values : least;
            greatest = greatest == untouched || below(type, greatest, values) ? values : greatest;
        }
    }
    REQUIRE(nulls == 0 && nans == 0);
    REQUIRE(!memcmp(min, least, type->width) && !memcmp(max, greatest, type->width));
}

static void test_decode(struct trial *t)
{
    const struct type *type = &types[TAMIS_NUMBER_FLOAT16 + t->slot];
    uint8_t *values = random_values(t, TAM_FLOAT, type->width);
    float *out = trial_buffer(t, 4 * t->n, 4);
    const tamis_element elements[] = {TAMIS_ELEMENT_FLOAT16, TAMIS_ELEMENT_FLOAT32,
                                      TAMIS_ELEMENT_FLOAT64};
    const tamis_rows in = {
        .data = values, .element = elements[t->slot], .dim = 1, .stride = type->width};
    size_t count;

    REQUIRE(!tamis_kernels_decode(t->tested, &in, NULL, 0, t->n, TAMIS_ELEMENT_FLOAT32, out, &count,
                                  NULL));
    REQUIRE(count == t->n);
    for (size_t i = 0; i < t->n; i++) {
        const float want = (float)as_double(values + i * type->width, type->width);

        REQUIRE(isnan(want) ? isnan(out[i]) : out[i] == want && !signbit(out[i]) == !signbit(want));
    }
}

static void test_logic(struct trial *t)
{
    const uint8_t *bits = random_bitmap(t, t->offset), *before = random_bitmap(t, 0);
    uint8_t *bitmap = memcpy(trial_buffer(t, (t->n + 7) / 8, 1), before, (t->n + 7) / 8);

    REQUIRE(
        !tamis_kernels_logic(t->tested, (tamis_logic)t->slot, bits, t->offset, t->n, bitmap, NULL));
    for (size_t i = 0; i < t->n; i++) {
        const bool a = tam_bit(before, i), b = tam_bit(bits, t->offset + i);
        const bool want[] = {b, !b, a && b, a || b, a && !b};

        REQUIRE(tam_bit(bitmap, i) == want[t->slot]);
    }
    REQUIRE(ends_in_zeros(bitmap, t->n));
}

/* A random selection, and its rows by the kernels, checked. */
struct selection {
    const uint8_t *bits;
    uint32_t *rows;
    size_t count;
};

static struct selection select_rows(struct trial *t)
{
    struct selection s = {.bits = random_bitmap(t, t->offset)};
    size_t kept = 0;

    s.count = tamis_kernels_count(t->tested, s.bits, t->offset, t->n);
    s.rows = trial_buffer(t, 4 * s.count + TAMIS_KERNEL_SLACK, 4);
    REQUIRE(tamis_kernels_indices(t->tested, s.bits, t->offset, (uint32_t)t->n, s.rows) == s.count);
    for (size_t i = 0; i < t->n; i++)
        if (tam_bit(s.bits, t->offset + i))
            REQUIRE(s.rows[kept++] == i);
    REQUIRE(kept == s.count);
    return s;
}

static void test_compact_bits(struct trial *t)
{
    const struct selection s = select_rows(t);
    const size_t bits_offset = random_below(t, 64);
    const uint8_t *bits = random_bitmap(t, bits_offset);
    uint8_t *out = trial_buffer(t, (s.count + 7) / 8, 1);

    REQUIRE(tamis_kernels_compact_bits(t->tested, bits, bits_offset, s.bits, t->offset, t->n,
                                       out) == s.count);
    for (size_t i = 0; i < s.count; i++)
        REQUIRE(tam_bit(out, i) == tam_bit(bits, bits_offset + s.rows[i]));
    REQUIRE(ends_in_zeros(out, s.count));
}

static void test_compact(struct trial *t)
{
    const struct selection s = select_rows(t);
    const size_t width = (size_t)1 << t->slot;
    const uint8_t *values = random_values(t, TAM_UNSIGNED, width);
    uint8_t *out = trial_buffer(t, s.count * width + TAMIS_KERNEL_SLACK, 1);
    size_t count;

    REQUIRE(!tamis_kernels_compact(t->tested, width, values, s.bits, t->offset, t->n, out, &count,
                                   NULL));
    REQUIRE(count == s.count);
    for (size_t i = 0; i < count; i++)
        REQUIRE(!memcmp(out + i * width, values + s.rows[i] * width, width));
}

static void test_compact_strings(struct trial *t)
{
    const struct selection s = select_rows(t);
    const size_t width = (size_t)4 << t->slot;
    const struct strings in = random_strings(t, width);
    uint8_t *offsets = trial_buffer(t, (s.count + 1) * width + TAMIS_KERNEL_SLACK, 1), *data = NULL;
    size_t count, end = 0;

    for (size_t pass = 0; pass < 2; pass++) {
        if (pass)
            data = trial_buffer(t, tam_load_uint(offsets, count, width) + TAMIS_KERNEL_SLACK, 1);
        REQUIRE(!tamis_kernels_compact_strings(t->tested, width, in.offsets, in.data, s.bits,
                                               t->offset, t->n, offsets, data, &count, NULL));
        REQUIRE(count == s.count && tam_load_uint(offsets, 0, width) == 0);
    }
    for (size_t i = 0; i < count; i++) {
        const size_t start = tam_load_uint(in.offsets, s.rows[i], width);
        const size_t size = tam_load_uint(in.offsets, s.rows[i] + 1, width) - start;

        REQUIRE(!size || !memcmp(data + end, in.data + start, size));
        end += size;
        REQUIRE(tam_load_uint(offsets, i + 1, width) == end);
    }
}

Test(public, numbers)
{
    in_every_tier(test_range, TAM_COUNT(types));
    in_every_tier(test_minmax, TAM_COUNT(types));
    in_every_tier(test_decode, 3);
}

Test(public, selections)
{
    in_every_tier(test_logic, TAMIS_LOGIC_AND_NOT + 1);
    in_every_tier(test_compact_bits, 4);
    in_every_tier(test_compact, 5);
    in_every_tier(test_compact_strings, 2);
}

/* Such an output is written past the caches. */
Test(public, a_large_compaction)
{
    const size_t size = (16 << 20) + 2400;
    uint64_t *values = malloc(size), *selection = malloc(size / 8 + 8), word = 1;
    uint8_t *out = aligned_alloc(64, 17 << 20);

    cr_assert(values && selection && out);
    for (size_t i = 0; i < size / 8; i++)
        selection[i / 8] = values[i] = word = word * 6364136223846793005 + 1442695040888963407;
    for (tamis_isa isa = TAMIS_ISA_SCALAR; tamis_isa_name(isa); isa++) {
        tamis_kernels *k;

        cr_assert_eq(tamis_kernels_new(isa, &k, NULL), 0);
        for (size_t width = 1, count;
             isa >= TAMIS_ISA_AVX2 && tamis_isa_available(isa) && width <= 16; width *= 2) {
            size_t kept = 0;

            cr_assert_eq(tamis_kernels_compact(k, width, values, (uint8_t *)selection, 0,
                                               size / width, out, &count, NULL),
                         0);
            for (size_t i = 0; i < size / width; i++)
                if (tam_bit(selection, i) &&
                    memcmp(out + width * kept++, (uint8_t *)values + width * i, width) != 0)
                    cr_assert_fail("%s: row %zu of width %zu", tamis_isa_name(isa), i, width);
            cr_expect_eq(count, kept);
        }
        tamis_kernels_free(k);
    }
    free(values);
    free(selection);
    free(out);
}

Test(public, every_half_widens_exactly)
{
    static uint16_t halves[1 << 16];
    static float floats[1 << 16];
    const tamis_rows row = {
        .data = halves, .element = TAMIS_ELEMENT_FLOAT16, .dim = TAM_COUNT(halves)};

    for (size_t i = 0; i < TAM_COUNT(halves); i++)
        halves[i] = (uint16_t)i;
    for (tamis_isa isa = TAMIS_ISA_SCALAR; tamis_isa_name(isa); isa++) {
        tamis_kernels *k;

        cr_assert_eq(tamis_kernels_new(isa, &k, NULL), 0);
        cr_assert_eq(tamis_kernels_decode(k, &row, NULL, 0, 1, TAMIS_ELEMENT_FLOAT32, floats,
                                          &(size_t){0}, NULL),
                     0);
        for (uint32_t i = 0; i < TAM_COUNT(halves); i++) {
            const float value = (float)tam_float16_value(halves[i]);
            const uint32_t quiet_nan = (i & 0x8000) << 16 | 0x7fc00000 | (i & 0x3ff) << 13;

            if (tam_load_uint(floats, i, 4) !=
                (isnan(value) ? quiet_nan : tam_load_uint(&value, 0, 4)))
                cr_assert_fail("%s: half %#x", tamis_isa_name(isa), i);
        }
        tamis_kernels_free(k);
    }
}

Test(public, wrong_arguments_are_refused)
{
    const tamis_number no_type = (tamis_number)(TAMIS_NUMBER_FLOAT64 + 1);
    uint8_t b[128] = {0};
    size_t count;
    tamis_kernels *k;
    tamis_error error;

    cr_expect_eq(tamis_kernels_new((tamis_isa)7, &k, NULL), EINVAL);
    cr_assert_eq(tamis_kernels_new(TAMIS_ISA_BEST, &k, NULL), 0);
    cr_expect_eq(tamis_kernels_range(k, no_type, b, 1, b, b, b, NULL), EINVAL);
    cr_expect_eq(tamis_kernels_minmax(k, no_type, b, NULL, 0, 1, b, b, &count, &count, NULL),
                 EINVAL);
    cr_expect_eq(tamis_kernels_logic(k, (tamis_logic)5, b, 0, 1, b, NULL), EINVAL);
    cr_expect_eq(tamis_kernels_compact_strings(k, 2, b, b, b, 0, 1, b, b, &count, NULL), EINVAL);
    cr_expect_eq(tamis_kernels_compact(k, 0, b, b, 0, 1, b, &count, NULL), EINVAL);
    cr_expect_eq(tamis_kernels_compact(k, 32, b, b, 0, 1, b, &count, NULL), EINVAL);
    cr_assert_eq(tamis_kernels_compact(k, 3, b, b, 0, 1, b, &count, &error), EINVAL);
    cr_expect(strstr(error.message, "1, 2, 4, 8 or 16"));
    tamis_kernels_free(k);
    tamis_kernels_free(NULL);
}
