/* Evaluates a test on two columns. */
#include "column/mask.h"
#include "filter/compare.h"
#include "filter/eval.h"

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

int tam_eval_pair(struct tam_evaluator *e, const struct tam_node *node, uint64_t *mask,
                  uint64_t *scratch)
{
    const struct ArrowArray *arrays[2] = {NULL, NULL};
    const size_t n = e->n;

    (void)scratch;
    TAM_TRY(tam_eval_column(e, &node->column, &arrays[0]));
    if (node->other.depth)
        TAM_TRY(tam_eval_column(e, &node->other, &arrays[1]));
    for (size_t i = tam_next_set(mask, 0, n); i < n; i = tam_next_set(mask, i + 1, n))
        if (!row_passes(e, node, arrays, e->start + i))
            tam_clear_bit(mask, i);
    return 0;
}
