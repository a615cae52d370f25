/* Runs a public predicate on a host's column. */
#include "filter/predicate.h"

struct tester {
    const tamis_predicate *predicate;
    const tamis_column *column;
};

/* With a negation, the test narrows a copy of the mask, which then tells the rows to drop. */
static uint64_t *begin_test(const tamis_predicate *p, uint64_t *mask, uint64_t *copy, size_t n)
{
    return p->negate ? memcpy(copy, mask, 8 * tam_words(n)) : mask;
}

static void end_test(const tamis_predicate *p, uint64_t *mask, const uint64_t *copy, size_t n)
{
    if (p->negate)
        p->kernels.bitmap.logic[TAM_AND_NOT](mask, copy, 0, n);
}

void tam_predicate_test_numbers(const tamis_predicate *p, uint64_t *mask, const void *values,
                                size_t n)
{
    const struct ArrowArray array = {.buffers = (const void *[]){NULL, values}};
    uint64_t copy[TAM_HOST_TILE_WORDS], scratch[2 * TAM_HOST_TILE_WORDS];

    tam_method_run(&p->kernels, p->method, &(struct tam_cell){&p->field, &array, 0},
                   begin_test(p, mask, copy, n), n, scratch);
    end_test(p, mask, copy, n);
}

static void test_strings(const tamis_predicate *p, uint64_t *mask, struct tam_strings strings,
                         size_t n)
{
    uint64_t copy[TAM_HOST_TILE_WORDS], scratch[2 * TAM_HOST_TILE_WORDS];
    uint64_t *tested = begin_test(p, mask, copy, n);

    if (p->string_method)
        tam_string_method_run(&p->kernels, p->string_method, &strings, tested, n, scratch);
    else
        tam_like_run(&p->kernels, &p->like, &strings, tested, n);
    end_test(p, mask, copy, n);
}

static TAM_NOINLINE void test_unpacked(const tamis_predicate *p, uint64_t *mask,
                                       const uint8_t *packed, size_t bits, size_t n)
{
    uint32_t values[TAM_HOST_TILE_ROWS];

    p->kernels.packed.unpack(values, packed, bits, n);
    tam_predicate_test_numbers(p, mask, values, n);
}

static void test_tile(const void *context, uint64_t *mask, size_t row, size_t n)
{
    const struct tester *t = context;
    const tamis_predicate *p = t->predicate;
    const uint8_t *values = t->column->values;
    const size_t bits = t->column->bits;

    tam_host_drop_nulls(&p->kernels, t->column, mask, row, n);
    if (p->is_on_strings)
        test_strings(p, mask, tam_host_strings(t->column, row, n), n);
    else if (t->column->layout == TAMIS_LAYOUT_NUMBERS)
        tam_predicate_test_numbers(p, mask, values + row * p->field.width, n);
    else if (bits <= 8)
        p->kernels.packed.in_set(mask, values + row / 8 * bits, bits, n, p->small_values);
    else if (p->is_range)
        p->kernels.packed.range(mask, values + row / 8 * bits, bits, n, &p->range);
    else
        test_unpacked(p, mask, values + row / 8 * bits, bits, n);
}

static TAM_NOINLINE int test_by_masks(const tamis_predicate *p, const tamis_column *column,
                                      size_t n, const tamis_selection *in, tamis_selection *out,
                                      tamis_error *error)
{
    TAM_TRY(tam_host_column_check(column, error));
    if (p->is_on_strings != tam_is_strings(column) ||
        (!p->is_on_strings && p->type != column->type))
        return TAM_FAIL(error, EINVAL, "the column does not have the predicate's type");
    return tam_host_select(&p->kernels, n, in, out, test_tile, &(struct tester){p, column}, error);
}

static size_t keep_valid(uint32_t *rows, size_t count, const tamis_column *column)
{
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        const uint32_t row = rows[i];

        rows[kept] = row;
        kept += tam_bit(column->validity, column->validity_offset + row);
    }
    return kept;
}

int tamis_predicate_test(const tamis_predicate *p, const tamis_column *column, size_t n,
                         const tamis_selection *in, tamis_selection *out, tamis_error *error)
{
    /* From one list of rows to another, a range needs no mask. An engine's list may have only a few
     * rows, so nothing else is done on the way. */
    if (!in || in->form != TAMIS_FORM_INDICES || out->form != TAMIS_FORM_INDICES ||
        !p->listed_range || column->layout != TAMIS_LAYOUT_NUMBERS || column->type != p->type)
        return test_by_masks(p, column, n, in, out, error);
    if (in->count && tam_load_uint(in->data, in->count - 1, 4) >= n)
        return tam_bad_index(tam_load_uint(in->data, in->count - 1, 4), n, error);
    out->count = p->listed_range(out->data, in->data, in->count, column->values, &p->range);
    if (column->validity)
        out->count = keep_valid(out->data, out->count, column);
    return 0;
}
