/* Chooses the method (see method.h) for testing a column against a set. */
#include "filter/plan/method.h"

#include "filter/value/key.h"

/* A lone step can test for the opposite itself, which saves a pass over the mask. */
static void fold_negation(struct tam_method *method)
{
    struct tam_step *step = method->steps;

    if (!method->negate || method->n_steps != 1)
        return;
    if (step->kind == TAM_STEP_BOOL)
        step->truth = !step->truth;
    else if (step->kind == TAM_STEP_RANGE || step->kind == TAM_STEP_SPAN)
        step->range.negate = true;
    else if (step->kind == TAM_STEP_LIST)
        step->list.negate = true;
    else if (step->kind == TAM_STEP_BITSET)
        step->bitset.negate = true;
    else
        return;
    method->negate = false;
}

int tam_method_choose(struct tam_arena *arena, const struct tam_member_costs *costs,
                      const struct tam_field *type, struct tam_set set,
                      const struct tam_method **out, tamis_error *error)
{
    struct tam_method *method = tam_arena_alloc(arena, 1, sizeof *method);

    if (!method || !(method->steps = tam_arena_alloc(arena, 1, sizeof *method->steps)))
        return tam_out_of_memory(error);
    *out = method;

    /* The side without the last key has no more intervals than the other, and no NaN. */
    method->negate = set.count && !set.intervals[set.count - 1].end.data;
    if (method->negate)
        TAM_TRY(tam_set_invert(arena, &set, error));
    if (set.count > 1) {
        TAM_TRY(tam_method_for_numbers(arena, costs, type, set, method, error));
    } else if (set.count) {
        const struct tam_range range = tam_interval_range(type, set.intervals);

        method->steps[method->n_steps++] =
            type->type == TAM_TYPE_BOOL
                ? (struct tam_step){TAM_STEP_BOOL, .truth = range.lo.words[0]}
                : (struct tam_step){TAM_STEP_RANGE, .range = range};
        method->cost = (float)type->width / 4;
    }
    fold_negation(method);
    return 0;
}
