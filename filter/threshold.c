/* The threshold of <tamis/join.h>. Each tightening publishes a new test. The earlier ones stay in
 * the arena, as threads may still be running them. */
#include <tamis/join.h>

#include "filter/plan/method.h"
#include "filter/plan/method_strings.h"
#include "filter/plan/threshold.h"
#include "filter/value/key.h"

static int publish(tamis_threshold *threshold, struct tam_interval interval, tamis_error *error)
{
    struct tam_arena *arena = &threshold->membership.arena;
    const struct tam_field *type = tam_field_values(threshold->membership.field);
    struct tam_interval *copy = tam_arena_copy(arena, &interval, sizeof interval);
    struct tam_node *test = tam_arena_alloc(arena, 1, sizeof *test);

    if (!copy || !test)
        return tam_out_of_memory(error);
    test->set = tam_set_unite(copy, 1);
    /* The costs matter only to a set of several intervals. */
    TAM_TRY(
        tam_type_is_bytes(type->type)
            ? tam_string_method_choose(arena, test->set, &test->string_method, &test->cost, error)
            : tam_method_choose(arena, NULL, type, test->set, &test->method, error));
    threshold->interval = interval;
    atomic_store_explicit(&threshold->latest, test, memory_order_release);
    return 0;
}

int tamis_threshold_new(const struct ArrowSchema *type, tamis_threshold **out, tamis_error *error)
{
    struct tam_membership *membership;
    int status = tam_membership_new(sizeof **out, type, NULL, &membership, error);

    *out = (tamis_threshold *)membership;
    if (status ||
        (status = publish(*out, (struct tam_interval){TAM_FIRST_KEY, TAM_NO_KEY}, error))) {
        tamis_threshold_free(*out);
        *out = NULL;
    }
    return status;
}

void tamis_threshold_free(tamis_threshold *threshold)
{
    tam_release((struct tam_ref *)threshold);
}

/* Sets *out to the interval that holds only a value. */
static int interval_of(tamis_threshold *threshold, struct tam_bytes value, struct tam_interval *out,
                       tamis_error *error)
{
    struct tam_arena *arena = &threshold->membership.arena;
    const struct tam_field *type = tam_field_values(threshold->membership.field);

    if (tam_type_is_bytes(type->type))
        return tam_string_interval(arena, value, out, error);
    if (value.size != tam_value_width(type))
        return TAM_FAIL(error, EINVAL, "a value of type %s does not have %zu bytes",
                        tam_type_name(type).text, value.size);
    return tam_ordinal_interval(arena, type, tam_ordinal_of(type, value), out, error);
}

int tamis_threshold_tighten(tamis_threshold *threshold, tamis_op op, const void *value, size_t size,
                            tamis_error *error)
{
    struct tam_interval interval = threshold->interval;
    const bool is_upper = op == TAMIS_OP_LT || op == TAMIS_OP_LE;
    struct tam_interval equal;

    if (op < TAMIS_OP_LT || op > TAMIS_OP_GE || !value)
        return TAM_FAIL(error, EINVAL, "a threshold is tightened by <, <=, > or >=, and a value");
    TAM_TRY(interval_of(threshold, (struct tam_bytes){value, size}, &equal, error));

    const struct tam_bytes bound = op == TAMIS_OP_LE || op == TAMIS_OP_GT ? equal.end : equal.start;

    if (is_upper ? tam_bound_compare(bound, interval.end) >= 0
                 : tam_bound_compare(bound, interval.start) <= 0)
        return 0;
    *(is_upper ? &interval.end : &interval.start) = bound;
    return publish(threshold, interval, error);
}

tamis_expr *tamis_expr_threshold(tamis_builder *builder, tamis_threshold *threshold)
{
    return tam_expr_membership(builder, (struct tam_membership *)threshold);
}
