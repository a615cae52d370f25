/* Evaluates the test of a computed operand, a strip at a time. */
#include "filter/plan/computed.h"
#include "filter/eval/eval.h"
#include "filter/term/stored.h"
#include "kernels/float_mode.h"

struct strip {
    struct tam_strip shared;
    struct tam_evaluator *e;
    const struct tam_cell *first; /* the values of the test's only column; NULL for the tile's */
    size_t start;
};

static int find(struct tam_strip *shared, const struct tam_column *column, struct tam_stored *out,
                size_t *depth)
{
    const struct strip *strip = (const struct strip *)shared;
    const struct tam_cell *first = strip->first;

    if (first) {
        *out = (struct tam_stored){first->field, first->array,
                                   first->slot - (size_t)first->array->offset + strip->start, NULL};
        *depth = column->depth;
        return 0;
    }
    *out = (struct tam_stored){column->steps[0], .base = strip->e->start + strip->start};
    *depth = 1;
    return tam_eval_column(strip->e, column, &out->array);
}

static int load_inputs(struct tam_evaluator *e, const struct tam_term *term)
{
    const struct ArrowArray *array;

    for (size_t i = 0; i < term->n_arguments; i++)
        TAM_TRY(load_inputs(e, term->arguments[i]));
    return tam_column_found(term) ? tam_eval_column(e, tam_column_found(term), &array) : 0;
}

int tam_eval_computed(struct tam_evaluator *e, const struct tam_node *node,
                      const struct tam_cell *first, uint64_t *mask, size_t n)
{
    const struct tam_term *const *terms = node->computed->terms;

    /* A column is loaded only for the rows in the mask, and computing takes the null ones out of
     * that for a while. So all are loaded first. */
    for (size_t i = 0; !first && i < TAM_COUNT(node->computed->terms) && terms[i]; i++)
        TAM_TRY(load_inputs(e, terms[i]));

    struct strip strip = {
        {e->kernels, &e->workspace, .find = find, .error = e->error}, e, first, 0};
    const uint64_t host = tam_mode_enter();
    int status = 0;

    for (; !status && strip.start < n; strip.start += TAM_STRIP_ROWS) {
        strip.shared.n = TAM_MIN(n - strip.start, TAM_STRIP_ROWS);
        status = tam_computed_run(node->computed, &strip.shared, e->program->float_order,
                                  mask + strip.start / 64);
    }
    tam_mode_leave(host);
    return status;
}
