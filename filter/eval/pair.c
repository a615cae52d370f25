/* Evaluates a test on two columns. */
#include "filter/plan/pair.h"
#include "base/mask.h"
#include "filter/eval/eval.h"
#include "filter/plan/compare.h"
#include "filter/plan/method_strings.h"
#include "filter/value/key.h"

static bool row_passes(const struct tam_evaluator *e, const struct tam_node *node,
                       const struct ArrowArray *const arrays[2], size_t row)
{
    struct tam_cell x, y;

    if (!tam_column_cell(&node->column, arrays[0], row, &x) ||
        (arrays[1] && !tam_column_cell(&node->other, arrays[1], row, &y)))
        return node->nulls_pass;
    if (arrays[1] && node->kind == TAM_NODE_PAIR)
        return node->relations & tam_compare_values(x.field, tam_cell_value(&x), y.field,
                                                    tam_cell_value(&y), e->program->float_order);

    const struct tam_text_test *test = node->text;

    return tam_text_matches(test->op, arrays[1] ? tam_cell_value(&y) : test->subject,
                            tam_cell_value(&x), test->escape, test->by_code_point)
               ? test->matches_pass
               : test->others_pass;
}

/* Goes down to a column's values, and clears the rows that are null on the way. */
static struct tam_cell descend(const struct tam_evaluator *e, const struct tam_column *column,
                               const struct ArrowArray *array, uint64_t *mask)
{
    struct tam_descent at = tam_descent_begin(column, array, e->start);

    tam_drop_nulls(e->kernels, &at, mask, e->n);
    return (struct tam_cell){at.field, at.array, at.slot};
}

static void narrow_flat(const struct tam_evaluator *e, const struct tam_node *node,
                        const struct ArrowArray *const arrays[2], uint64_t *mask, uint64_t *scratch)
{
    uint64_t *nulls = node->nulls_pass ? tam_mask_copy(scratch, mask, e->n) : NULL;
    const struct tam_cell a = descend(e, &node->column, arrays[0], mask);
    const struct tam_cell b = descend(e, &node->other, arrays[1], mask);

    if (nulls)
        e->kernels->bitmap.logic[TAM_AND_NOT](nulls, mask, 0, e->n);
    if (tam_type_is_bytes(a.field->type))
        tam_string_pair_run(e->kernels, &a, &b, node->relations, mask, e->n);
    else
        tam_pair_run(e->kernels, &a, &b, node->relations, e->program->float_order, mask, e->n);
    if (nulls)
        e->kernels->bitmap.logic[TAM_OR](mask, nulls, 0, e->n);
}

int tam_eval_pair(struct tam_evaluator *e, const struct tam_node *node, uint64_t *mask,
                  uint64_t *scratch)
{
    const struct ArrowArray *arrays[2] = {NULL, NULL};
    const size_t n = e->n;

    TAM_TRY(tam_eval_column(e, &node->column, &arrays[0]));
    if (node->other.depth)
        TAM_TRY(tam_eval_column(e, &node->other, &arrays[1]));
    if (node->flat) {
        narrow_flat(e, node, arrays, mask, scratch);
        return 0;
    }
    for (size_t i = tam_next_set(mask, 0, n); i < n; i = tam_next_set(mask, i + 1, n))
        if (!row_passes(e, node, arrays, e->start + i))
            tam_clear_bit(mask, i);
    return 0;
}
