/* The public predicates and selections against C's own operators and libc, a row at a time. */
#include <errno.h>

#include "tests/kernels/public_support.h"

enum { MOST_ROWS = 9000, LONGEST = 20, MOST_MEMBERS = 90 };

/* A selection in any form and one to write, with what each row should come to. */
static struct selections {
    tamis_selection given, *in, out;
    bool passes[MOST_ROWS];
    uint32_t rows[MOST_ROWS];
    uint8_t validity[2][MOST_ROWS / 8 + 16];
} s;

static void *selection_buffer(struct trial *t, tamis_form form, size_t count, size_t slack)
{
    return form == TAMIS_FORM_INDICES ? trial_buffer(t, 4 * count + slack, 4)
           : form == TAMIS_FORM_BYTES ? trial_buffer(t, t->n, 1)
                                      : trial_buffer(t, (t->n + 7) / 8, 1);
}

static void draw_selections(struct trial *t)
{
    const size_t percent = random_below(t, 2) ? random_below(t, 101) : random_below(t, 4);
    const tamis_form from = (tamis_form)random_below(t, 3), to = (tamis_form)random_below(t, 3);
    size_t count = 0;

    t->n %= MOST_ROWS;
    s.in = random_below(t, 4) ? &s.given : NULL;
    for (size_t i = 0; i < t->n; i++) {
        s.passes[i] = !s.in || random_below(t, 100) < percent;
        s.rows[count] = (uint32_t)i;
        count += s.passes[i];
    }

    uint8_t *data = selection_buffer(t, from, count, 0);

    if (from == TAMIS_FORM_INDICES)
        memcpy(data, s.rows, 4 * count);
    for (size_t i = 0; from == TAMIS_FORM_BYTES && i < t->n; i++)
        data[i] = s.passes[i] ? (uint8_t)(1 + random_below(t, 255)) : 0;
    for (size_t i = 0; from == TAMIS_FORM_BITMAP && i < t->n; i++)
        data[i / 8] = (uint8_t)((data[i / 8] & ~(1 << i % 8)) | s.passes[i] << i % 8);
    s.given = (tamis_selection){from, data, from == TAMIS_FORM_INDICES ? count : SIZE_MAX};
    s.out = (tamis_selection){to, selection_buffer(t, to, count, TAMIS_KERNEL_SLACK), SIZE_MAX};
    if (from == to && to != TAMIS_FORM_INDICES && random_below(t, 2))
        s.out.data = data;
}

static const uint8_t *draw_validity(struct trial *t, size_t column)
{
    if (random_below(t, 2))
        return NULL;
    for (size_t i = 0; i < (t->offset + t->n + 7) / 8; i++)
        s.validity[column][i] = (uint8_t)(random_word(t) | random_word(t) >> 8);
    for (size_t i = 0; i < t->n; i++)
        s.passes[i] &= tam_bit(s.validity[column], t->offset + i);
    return s.validity[column];
}

static void expect_selected(struct trial *t)
{
    const uint8_t *data = s.out.data;
    size_t count = 0;

    for (size_t i = 0; i < t->n; count += s.passes[i++]) {
        if (s.out.form == TAMIS_FORM_INDICES)
            REQUIRE(!s.passes[i] || tam_load_uint(data, count, 4) == i);
        else
            REQUIRE(s.passes[i] == (s.out.form == TAMIS_FORM_BYTES ? data[i] : tam_bit(data, i)));
    }
    REQUIRE(s.out.count == count);
    REQUIRE(s.out.form != TAMIS_FORM_BITMAP || ends_in_zeros(data, t->n));
}

/* Negates the predicate at random, and compares it with `holds`. */
static void expect_predicate(struct trial *t, tamis_predicate *predicate,
                             const tamis_column *column, const bool *holds)
{
    const size_t negations = random_below(t, 3);

    for (size_t i = 0; i < negations; i++)
        tamis_predicate_negate(predicate);
    for (size_t i = 0; i < t->n; i++)
        s.passes[i] &= holds[i] != negations % 2;
    REQUIRE(!tamis_predicate_test(predicate, column, t->n, s.in, &s.out, NULL));
    expect_selected(t);
    tamis_predicate_free(predicate);
}

static void test_select(struct trial *t)
{
    draw_selections(t);
    REQUIRE(!tamis_kernels_select(t->tested, t->n, s.in, &s.out, NULL));
    expect_selected(t);
}

/* Numbers */

/* For uint32 it may pack them, and then cuts `values` down to what it packed. */
static tamis_column number_column(struct trial *t, const struct type *type, uint8_t *values)
{
    tamis_column column = {.type = type->number,
                           .values = values,
                           .validity = draw_validity(t, 0),
                           .validity_offset = t->offset};

    if (type->number != TAMIS_NUMBER_UINT32 || !random_below(t, 4))
        return column;

    const size_t bits = 1 + random_below(t, random_below(t, 2) ? 32 : 10);
    const size_t size = (t->n * bits + 7) / 8;
    uint8_t *packed = memset(trial_buffer(t, size, 1), 0, size);

    for (size_t i = 0; i < t->n; i++) {
        tam_store_int(values, i, 4, (int64_t)(tam_load_uint(values, i, 4) & tam_low_bits(bits)));
        for (size_t bit = 0, at = i * bits; bit < bits; bit++, at++)
            packed[at / 8] |= (uint8_t)(tam_bit(values + 4 * i, bit) << at % 8);
    }
    return (tamis_column){TAMIS_LAYOUT_PACKED, type->number, packed, NULL, bits,
                          column.validity,     t->offset};
}

/* As random_bound(), but at times a NaN, and at times -1 or the greatest integer. */
static void draw_constant(struct trial *t, const struct type *type, const uint8_t *values,
                          void *out)
{
    const struct tam_value value = random_bound(t, values, type->order, type->width);

    memcpy(out, &value, type->width);
    if (!random_below(t, 20))
        memset(out, 0xff, type->width);
}

static void test_range(struct trial *t)
{
    static bool holds[MOST_ROWS];
    const struct type *type = &types[t->slot];
    struct tam_value bounds[2];
    tamis_predicate *predicate;

    draw_selections(t);

    uint8_t *values = random_values(t, type->order, type->width);
    const tamis_column column = number_column(t, type, values);

    draw_constant(t, type, values, &bounds[0]);
    draw_constant(t, type, values, &bounds[1]);

    const bool swap = random_below(t, 8) && at_most(type, &bounds[1], &bounds[0]);
    const void *lo = &bounds[swap], *hi = &bounds[!swap];

    for (size_t i = 0; i < t->n; i++, values += type->width)
        holds[i] = at_most(type, lo, values) && at_most(type, values, hi);
    REQUIRE(!tamis_predicate_range(t->tested, type->number, lo, hi, &predicate, NULL));
    expect_predicate(t, predicate, &column, holds);
}

static void test_set(struct trial *t)
{
    static bool holds[MOST_ROWS];
    const struct type *type = &types[t->slot];
    const size_t width = type->width, count = random_below(t, t->n % 4 ? 22 : MOST_MEMBERS);
    uint8_t members[MOST_MEMBERS * 32];
    tamis_predicate *predicate;

    draw_selections(t);

    uint8_t *values = random_values(t, type->order, width);
    const tamis_column column = number_column(t, type, values);

    for (size_t j = 0; j < count; j++)
        draw_constant(t, type, values, members + j * width);
    for (size_t i = 0; i < t->n; i++, values += width) {
        holds[i] = false;
        for (const uint8_t *member = members; member < members + count * width; member += width)
            holds[i] |= at_most(type, member, values) && at_most(type, values, member);
    }
    REQUIRE(!tamis_predicate_set(t->tested, type->number, members, count, &predicate, NULL));
    memset(members, 0xee, sizeof members);
    expect_predicate(t, predicate, &column, holds);
}

static void test_codes(struct trial *t)
{
    static const tamis_number numbers[] = {TAMIS_NUMBER_INT8, TAMIS_NUMBER_UINT8,
                                           TAMIS_NUMBER_INT16, TAMIS_NUMBER_UINT32,
                                           TAMIS_NUMBER_INT64};
    static bool holds[MOST_ROWS];
    const struct type *type = &types[numbers[t->slot]];
    const size_t most =
        type->width > 1 ? (size_t)5000 >> random_below(t, 10) : (size_t)128 << t->slot;
    const size_t count = random_below(t, 4) ? random_below(t, most) : most;
    tamis_predicate *predicate;

    draw_selections(t);

    const uint8_t *passing = random_bytes(t, (count + 7) / 8);
    uint8_t *codes = random_values(t, type->order, type->width);

    for (size_t i = 0; i < t->n; i++)
        if (random_below(t, 8))
            tam_store_int(codes, i, type->width, (int64_t)random_below(t, count + 2));

    const tamis_column column = number_column(t, type, codes);

    for (size_t i = 0; i < t->n; i++) {
        const size_t code = tam_load_uint(codes, i, type->width);

        holds[i] = code < count && tam_bit(passing, code);
    }
    REQUIRE(!tamis_predicate_codes(t->tested, type->number, passing, count, &predicate, NULL));
    expect_predicate(t, predicate, &column, holds);
}

static bool compares(tamis_comparison comparison, bool is_at_most, bool is_at_least)
{
    const bool results[] = {
        [TAMIS_COMPARE_EQ] = is_at_most && is_at_least,
        [TAMIS_COMPARE_NE] = !(is_at_most && is_at_least),
        [TAMIS_COMPARE_LT] = is_at_most && !is_at_least,
        [TAMIS_COMPARE_LE] = is_at_most,
        [TAMIS_COMPARE_GT] = is_at_least && !is_at_most,
        [TAMIS_COMPARE_GE] = is_at_least,
    };

    return results[comparison];
}

static void test_compare_numbers(struct trial *t)
{
    const struct type *type = &types[t->slot];
    const tamis_comparison comparison = (tamis_comparison)random_below(t, 6);

    draw_selections(t);

    uint8_t *x = random_values(t, type->order, type->width);
    const uint8_t *y = random_values(t, type->order, type->width);
    const tamis_column a = {.type = type->number,
                            .values = x,
                            .validity = draw_validity(t, 0),
                            .validity_offset = t->offset};
    const tamis_column b = {.type = type->number,
                            .values = y,
                            .validity = draw_validity(t, 1),
                            .validity_offset = t->offset};

    for (size_t i = 0; i < t->n; i++, x += type->width, y += type->width) {
        if (!random_below(t, 3))
            memcpy(x, y, type->width);
        s.passes[i] &= compares(comparison, at_most(type, x, y), at_most(type, y, x));
    }
    REQUIRE(!tamis_kernels_compare(t->tested, comparison, &a, &b, t->n, s.in, &s.out, NULL));
    expect_selected(t);
}

/* Strings */

/* Mostly of one letter, so that they tie and nearly match. */
static tamis_string draw_string(struct trial *t, char *out, size_t size)
{
    for (size_t i = 0; i < size; i++)
        out[i] = "a\0b\xff"[random_below(t, 6) ? 0 : random_below(t, 4)];
    return (tamis_string){out, size};
}

/* The pointers of rows that no longer pass are unreadable. */
static void write_pointers(struct trial *t, uint8_t *out, const tamis_string *strings)
{
    for (size_t i = 0; i < t->n; i++, out += 16) {
        const void *target = s.passes[i] ? strings[i].data : trial_unreadable(t);

        tam_store_int(out, 0, 4, (int64_t)strings[i].size);
        memcpy(out + 4, strings[i].data, TAM_MIN(strings[i].size, 12));
        if (strings[i].size > 12)
            memcpy(out + 8, &target, sizeof target);
    }
}

static tamis_column string_column(struct trial *t, const uint8_t *validity, tamis_string *strings)
{
    const size_t width = (size_t)4 << random_below(t, 3), longest = 1 + random_below(t, LONGEST);
    uint8_t *rows = trial_buffer(t, (t->n + (width < 16)) * width, 1);
    size_t size = 0;

    for (size_t i = 0; i < t->n; i++)
        size += strings[i].size = random_below(t, longest + 1);

    char *data = trial_buffer(t, size, 1);

    for (size_t i = 0, at = 0; i < t->n; at += strings[i++].size)
        strings[i] = draw_string(t, data + at, strings[i].size);
    if (width == 16) {
        write_pointers(t, rows, strings);
        return (tamis_column){TAMIS_LAYOUT_POINTERS, .values = rows, .validity = validity,
                              .validity_offset = t->offset};
    }
    for (size_t i = 0; i <= t->n; i++)
        tam_store_int(rows, i, width, i < t->n ? strings[i].data - data : (int64_t)size);
    return (tamis_column){TAMIS_LAYOUT_OFFSETS,
                          width == 4 ? TAMIS_NUMBER_INT32 : TAMIS_NUMBER_UINT64,
                          rows,
                          size ? data : NULL,
                          .validity = validity,
                          .validity_offset = t->offset};
}

static bool is_at_most(tamis_string a, tamis_string b)
{
    const int order = memcmp(a.data, b.data, TAM_MIN(a.size, b.size));

    return order ? order < 0 : a.size <= b.size;
}

static bool matches(tamis_match match, tamis_string x, const tamis_string *constants, size_t count)
{
    bool found = false;

    if (match == TAMIS_MATCH_BETWEEN)
        return is_at_most(constants[0], x) && is_at_most(x, constants[1]);
    for (const tamis_string *c = constants; c < constants + count; c++) {
        if (c->size > x.size || (match == TAMIS_MATCH_EQUAL && c->size != x.size))
            continue;
        found |= match == TAMIS_MATCH_CONTAINS
                     ? !c->size || memmem(x.data, x.size, c->data, c->size)
                     : !memcmp(x.data + (match == TAMIS_MATCH_SUFFIX ? x.size - c->size : 0),
                               c->data, c->size);
    }
    return found;
}

static void test_strings(struct trial *t)
{
    static tamis_string strings[MOST_ROWS];
    static bool holds[MOST_ROWS];
    const tamis_match match = (tamis_match)t->slot;
    const size_t count = match == TAMIS_MATCH_BETWEEN ? 2
                         : match > TAMIS_MATCH_PREFIX ? 1
                                                      : random_below(t, t->n % 2 ? 3 : 40);
    char texts[40][LONGEST];
    tamis_string constants[40];
    tamis_predicate *predicate;

    draw_selections(t);

    const tamis_column column = string_column(t, draw_validity(t, 0), strings);

    for (size_t j = 0; j < count; j++)
        constants[j] = draw_string(t, texts[j], random_below(t, 1 + random_below(t, LONGEST)));
    for (size_t i = 0; i < t->n; i++)
        holds[i] = matches(match, strings[i], constants, count);
    REQUIRE(!tamis_predicate_strings(t->tested, match, constants, count, &predicate, NULL));
    memset(texts, '?', sizeof texts);
    expect_predicate(t, predicate, &column, holds);
}

static void test_compare_strings(struct trial *t)
{
    static tamis_string x[MOST_ROWS], y[MOST_ROWS];
    const tamis_comparison comparison = (tamis_comparison)t->slot;

    draw_selections(t);

    const uint8_t *validity[] = {draw_validity(t, 0), draw_validity(t, 1)};
    const tamis_column a = string_column(t, validity[0], x), b = string_column(t, validity[1], y);

    for (size_t i = 0; i < t->n; i++)
        s.passes[i] &= compares(comparison, is_at_most(x[i], y[i]), is_at_most(y[i], x[i]));
    REQUIRE(!tamis_kernels_compare(t->tested, comparison, &a, &b, t->n, s.in, &s.out, NULL));
    expect_selected(t);
}

static void test_gather(struct trial *t)
{
    const size_t width = (size_t)1 << t->slot, n = 1 + random_below(t, t->n % 2 ? 40 : 3000);
    const uint8_t *values = random_bytes(t, n * width);
    uint32_t *indices = trial_buffer(t, 4 * t->n, 4);
    uint8_t *out = trial_buffer(t, t->n * width, 1);

    for (size_t i = 0; i < t->n; i++)
        indices[i] = (uint32_t)random_below(t, n);
    REQUIRE(!tamis_kernels_gather(t->tested, width, values, n, indices, t->n, out, NULL));
    for (size_t i = 0; i < t->n; i++)
        REQUIRE(!memcmp(out + i * width, values + indices[i] * width, width));
    if (t->n) {
        indices[random_below(t, t->n)] = (uint32_t)n;
        REQUIRE(tamis_kernels_gather(t->tested, width, values, n, indices, t->n, out, NULL) ==
                EINVAL);
    }
}

Test(public_columns, selections_change_form)
{
    in_every_tier(test_select, 4);
    in_every_tier(test_gather, 6);
}

Test(public_columns, numbers)
{
    in_every_tier(test_range, TAM_COUNT(types));
    in_every_tier(test_set, TAM_COUNT(types));
    in_every_tier(test_codes, 5);
    in_every_tier(test_compare_numbers, TAM_COUNT(types));
}

Test(public_columns, strings)
{
    in_every_tier(test_strings, TAMIS_MATCH_BETWEEN + 1);
    in_every_tier(test_compare_strings, TAMIS_COMPARE_GE + 1);
}

#define REFUSED(call, words)                                                                       \
    cr_expect((call) == EINVAL && strstr(error.message, words), "%s: %s", #call, error.message)

Test(public_columns, wrong_arguments_are_refused)
{
    uint32_t b[64] = {0}, rows[] = {1, 9};
    const tamis_column ints = {.type = TAMIS_NUMBER_INT32, .values = b};
    const tamis_column floats = {.type = TAMIS_NUMBER_FLOAT32, .values = b};
    const tamis_column text = {TAMIS_LAYOUT_POINTERS, .values = b};
    const tamis_column too_wide = {TAMIS_LAYOUT_PACKED, TAMIS_NUMBER_UINT32, b, .bits = 33};
    const tamis_column float_offsets = {TAMIS_LAYOUT_OFFSETS, TAMIS_NUMBER_FLOAT32, .values = b};
    const tamis_selection beyond = {TAMIS_FORM_INDICES, rows, 2};
    tamis_selection out = {TAMIS_FORM_INDICES, b + 32, 0}, no_form = {(tamis_form)3, b, 0};
    tamis_predicate *p;
    tamis_kernels *k;
    tamis_error error = {0};

    cr_assert_eq(tamis_kernels_new(TAMIS_ISA_BEST, &k, NULL), 0);
    REFUSED(tamis_predicate_set(k, (tamis_number)99, b, 1, &p, &error), "tamis_number");
    REFUSED(tamis_predicate_codes(k, TAMIS_NUMBER_FLOAT32, (uint8_t *)b, 1, &p, &error),
            "integers");
    REFUSED(tamis_predicate_codes(k, TAMIS_NUMBER_INT8, (uint8_t *)b, 129, &p, &error), "129");
    REFUSED(tamis_predicate_strings(k, TAMIS_MATCH_BETWEEN, NULL, 0, &p, &error), "must be 2");
    REFUSED(tamis_predicate_strings(k, (tamis_match)5, NULL, 0, &p, &error), "tamis_match");
    cr_expect_null(p);
    REFUSED(tamis_kernels_select(k, 9, &beyond, &out, &error), "index 9");
    REFUSED(tamis_kernels_select(k, 9, NULL, &no_form, &error), "tamis_form");
    REFUSED(tamis_kernels_gather(k, 3, b, 1, b, 1, b + 32, &error), "width");
    REFUSED(tamis_kernels_compare(k, (tamis_comparison)6, &ints, &ints, 1, NULL, &out, &error),
            "tamis_comparison");
    REFUSED(tamis_kernels_compare(k, TAMIS_COMPARE_EQ, &ints, &floats, 1, NULL, &out, &error),
            "one type");
    REFUSED(
        tamis_kernels_compare(k, TAMIS_COMPARE_EQ, &text, &float_offsets, 1, NULL, &out, &error),
        "offsets");

    cr_assert_eq(tamis_predicate_range(k, TAMIS_NUMBER_INT32, b, b, &p, NULL), 0);
    tamis_kernels_free(k);
    REFUSED(tamis_predicate_test(p, &floats, 10, &beyond, &out, &error), "type");
    REFUSED(tamis_predicate_test(p, &text, 1, NULL, &out, &error), "type");
    REFUSED(tamis_predicate_test(p, &ints, 9, &beyond, &out, &error), "index 9");
    REFUSED(tamis_predicate_test(p, &too_wide, 1, NULL, &out, &error), "1 to 32 bits");
    cr_expect_eq(tamis_predicate_test(p, &ints, 10, &beyond, &out, NULL), 0);
    cr_expect_eq(out.count, 2);
    tamis_predicate_free(p);
    tamis_predicate_free(NULL);
}
