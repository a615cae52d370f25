/* The struct behind the public tamis_threshold: a range of one column that narrows while filters
 * run. */
#ifndef TAMIS_FILTER_PLAN_THRESHOLD_H
#define TAMIS_FILTER_PLAN_THRESHOLD_H

#include "filter/plan/node.h"
#include "filter/term/membership.h"

struct tamis_threshold {
    struct tam_membership membership; /* without a `probe` */
    struct tam_interval interval;
    const struct tam_node *_Atomic latest; /* has only a set and its method */
};

/* The test of a set that a TAM_NODE_THRESHOLD is at this moment. */
static inline struct tam_node tam_threshold_test(const struct tam_node *leaf)
{
    const struct tam_node *latest =
        atomic_load_explicit(&leaf->threshold->latest, memory_order_acquire);
    struct tam_node test = *leaf;

    test.kind = TAM_NODE_SET;
    test.set = latest->set;
    test.method = latest->method;
    test.string_method = latest->string_method;
    return test;
}

#endif
