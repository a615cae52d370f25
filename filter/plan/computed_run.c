/* Runs the test of a computed operand on one strip; see computed.h. */
#include "filter/plan/computed.h"
#include "filter/plan/constant.h"
#include "filter/plan/method.h"
#include "filter/plan/method_strings.h"
#include "filter/plan/pair.h"
#include "filter/value/key.h"

enum { STRIP_WORDS = TAM_STRIP_ROWS / 64 };

static void test_wide(const struct tam_computed *computed, const struct tam_wide *values,
                      uint64_t *mask, size_t n)
{
    static const struct tam_field type = {.type = TAM_TYPE_DECIMAL, .width = TAM_MAX_KEY};
    uint8_t room[TAM_MAX_KEY];

    for (size_t i = tam_next_set(mask, 0, n); i < n; i = tam_next_set(mask, i + 1, n))
        if (!tam_set_contains(
                computed->wide_set,
                tam_key_of(&type, (struct tam_bytes){(const uint8_t *)&values[i], type.width},
                           room)))
            tam_clear_bit(mask, i);
}

static const float *as_floats(const struct tam_strip *strip, const double *reals)
{
    float *floats = tam_strip_array(strip, sizeof *floats);

    for (size_t i = 0, n = floats ? strip->n : 0; i < n; i++)
        floats[i] = (float)reals[i];
    return floats;
}

static int test_set(const struct tam_computed *computed, const struct tam_strip *strip,
                    const struct tam_strip_values *x, uint64_t *mask)
{
    const struct tam_node *test = &computed->test;
    const struct tam_term *term = computed->terms[0];
    uint64_t scratch[2 * STRIP_WORDS];

    if (test->string_method) {
        tam_string_method_run(strip->kernels, test->string_method, &x->strings, mask, strip->n,
                              scratch);
    } else if (!test->method) {
        tam_mask_assign(mask, 0, test->set.count ? 0 : strip->n, false);
    } else if (tam_term_is_exact(term) && !x->narrow) {
        test_wide(computed, x->wide, mask, strip->n);
    } else {
        const void *values = tam_term_is_exact(term)          ? (const void *)x->narrow
                             : term->type == TAM_TERM_FLOAT64 ? (const void *)x->reals
                                                              : as_floats(strip, x->reals);
        const struct ArrowArray array = {.buffers = (const void *[]){NULL, values}};

        if (!values)
            return tam_out_of_memory(strip->error);
        tam_method_run(strip->kernels, test->method,
                       &(struct tam_cell){tam_column_field(&test->column), &array, 0}, mask,
                       strip->n, scratch);
    }
    return 0;
}

static void test_like(const struct tam_node *test, const struct tam_strip *strip,
                      const struct tam_strip_values *x, uint64_t *mask)
{
    uint64_t matches[STRIP_WORDS];

    tam_like_run(strip->kernels, test->like, &x->strings, tam_mask_copy(matches, mask, strip->n),
                 strip->n);
    strip->kernels->bitmap.logic[test->negated ? TAM_AND_NOT : TAM_AND](mask, matches, 0, strip->n);
}

static void compare_reals(const struct tam_node *test, const struct tam_strip *strip,
                          const struct tam_strip_values *x, tamis_float_order order, uint64_t *mask)
{
    static const struct tam_field type = {
        .type = TAM_TYPE_FLOAT, .layout = TAM_LAYOUT_FIXED, .width = sizeof(double)};
    const struct ArrowArray a = {.buffers = (const void *[]){NULL, x[0].reals}},
                            b = {.buffers = (const void *[]){NULL, x[1].reals}};

    tam_pair_run(strip->kernels, &(struct tam_cell){&type, &a, 0}, &(struct tam_cell){&type, &b, 0},
                 test->relations, order, mask, strip->n);
}

static bool strings_pass(const struct tam_computed *computed, const struct tam_strip_values *x,
                         size_t row)
{
    const struct tam_text_test *text = computed->test.text;

    if (computed->test.kind == TAM_NODE_PAIR)
        return computed->test.relations &
               tam_relation_of(tam_bytes_compare(tam_text_at(x, row), tam_text_at(x + 1, row)));
    return tam_text_matches(text->op, computed->terms[1] ? tam_text_at(x + 1, row) : text->subject,
                            tam_text_at(x, row), text->escape, text->by_code_point)
               ? text->matches_pass
               : text->others_pass;
}

static int test_values(const struct tam_computed *computed, const struct tam_strip *strip,
                       const struct tam_strip_values *x, tamis_float_order order, uint64_t *mask)
{
    const size_t n = strip->n;

    if (computed->test.kind == TAM_NODE_SET)
        return test_set(computed, strip, x, mask);
    if (computed->test.kind == TAM_NODE_LIKE)
        test_like(&computed->test, strip, x, mask);
    else if (tam_term_is_float(computed->terms[0]))
        compare_reals(&computed->test, strip, x, order, mask);
    else
        for (size_t i = tam_next_set(mask, 0, n); i < n; i = tam_next_set(mask, i + 1, n))
            if (!strings_pass(computed, x, i))
                tam_clear_bit(mask, i);
    return 0;
}

int tam_computed_run(const struct tam_computed *computed, struct tam_strip *strip,
                     tamis_float_order order, uint64_t *mask)
{
    const size_t n = strip->n;
    uint64_t nulls[STRIP_WORDS];
    struct tam_strip_values values[2] = {0};

    if (tam_mask_is_empty(mask, n))
        return 0;
    tam_strip_begin(strip);
    tam_mask_copy(nulls, strip->live = mask, n);
    TAM_TRY(tam_strip_compute(strip, computed->terms[0], values));
    if (computed->terms[1])
        TAM_TRY(tam_strip_compute(strip, computed->terms[1], values + 1));
    if (computed->test.nulls_pass)
        strip->kernels->bitmap.logic[TAM_AND_NOT](nulls, mask, 0, n);
    if (!tam_mask_is_empty(mask, n))
        TAM_TRY(test_values(computed, strip, values, order, mask));
    if (computed->test.nulls_pass)
        strip->kernels->bitmap.logic[TAM_OR](mask, nulls, 0, n);
    return 0;
}
