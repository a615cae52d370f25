/* The public comparison of two of a host's columns. */
#include "dispatch/column.h"

/* The kernels for numbers test only a == b and a > b, and that for strings takes a bit each for
 * less, equal and greater. */
static const struct plan {
    bool swap, equal, negate;
    unsigned relations;
} plans[] = {
    [TAMIS_COMPARE_EQ] = {.equal = true, .relations = 2},
    [TAMIS_COMPARE_NE] = {.equal = true, .negate = true, .relations = 1 | 4},
    [TAMIS_COMPARE_LT] = {.swap = true, .relations = 1},
    [TAMIS_COMPARE_LE] = {.negate = true, .relations = 1 | 2},
    [TAMIS_COMPARE_GT] = {.relations = 4},
    [TAMIS_COMPARE_GE] = {.swap = true, .negate = true, .relations = 2 | 4},
};

struct comparer {
    const struct tamis_kernels *kernels;
    const tamis_column *a, *b;
    struct plan plan;
};

static void compare_numbers(const struct comparer *c, uint64_t *mask, size_t row, size_t n)
{
    const struct tam_number_type type = tam_number_types[c->a->type];
    const uint8_t *a = (const uint8_t *)c->a->values + row * type.width;
    const uint8_t *b = (const uint8_t *)c->b->values + row * type.width;
    /* The NaNs of each side sort at the end where they fail, once any negation is applied. They
     * must be strictly beyond even an infinity, and unequal to those of the other side. */
    const struct tam_pairing how = {
        c->plan.equal, c->plan.negate, {!c->plan.negate, c->plan.negate}};

    c->kernels->pair.compare[type.order][tam_width_of(type.width)](mask, c->plan.swap ? b : a,
                                                                   c->plan.swap ? a : b, n, how);
}

static void compare_tile(const void *context, uint64_t *mask, size_t row, size_t n)
{
    const struct comparer *c = context;

    tam_host_drop_nulls(c->kernels, c->a, mask, row, n);
    tam_host_drop_nulls(c->kernels, c->b, mask, row, n);
    if (tam_is_strings(c->a)) {
        const struct tam_strings a = tam_host_strings(c->a, row, n);
        const struct tam_strings b = tam_host_strings(c->b, row, n);

        c->kernels->strings.pair(mask, &a, &b, n, c->plan.relations);
    } else {
        compare_numbers(c, mask, row, n);
    }
}

int tamis_kernels_compare(const tamis_kernels *kernels, tamis_comparison comparison,
                          const tamis_column *a, const tamis_column *b, size_t n,
                          const tamis_selection *in, tamis_selection *out, tamis_error *error)
{
    const bool are_numbers = a->layout == TAMIS_LAYOUT_NUMBERS &&
                             b->layout == TAMIS_LAYOUT_NUMBERS && a->type == b->type;

    if ((size_t)comparison >= TAM_COUNT(plans))
        return TAM_FAIL(error, EINVAL, "the comparison is not a value of tamis_comparison");
    TAM_TRY(tam_host_column_check(a, error));
    TAM_TRY(tam_host_column_check(b, error));
    if (!are_numbers && !(tam_is_strings(a) && tam_is_strings(b)))
        return TAM_FAIL(error, EINVAL, "the columns must be numbers of one type, or both strings");
    return tam_host_select(kernels, n, in, out, compare_tile,
                           &(struct comparer){kernels, a, b, plans[comparison]}, error);
}
