/* Arrays with their vectors, or other values, in another form. */
#ifndef TAMIS_VECTOR_CONVERT_H
#define TAMIS_VECTOR_CONVERT_H

#include "arrow/select.h"
#include "vector/type.h"

/* How the arrays of one field become those of another. */
struct tam_recast {
    struct tam_lineage from;
    const struct tam_field *to;
    struct tam_vector_type type; /* of a vector that changes; else zero */
    tamis_element element;       /* what it then has */
    bool rescales;               /* with tam_rescale() */
    bool floors;                 /* for tam_rescale(); tam_recast_plan() leaves it false */
    struct tam_recast *children; /* NULL unless a field below changes */
};

/* `from` may be a projection. EINVAL if the fields differ in more than their vectors, and with
 * `may_rescale` in what tam_rescale() can change. */
TAM_MUST_USE int tam_recast_plan(struct tam_arena *arena, const struct tam_field *from,
                                 const struct tam_field *to, bool may_rescale,
                                 struct tam_recast *out, tamis_error *error);

static inline bool tam_recast_changes(const struct tam_recast *plan)
{
    return plan->element || plan->rescales || plan->children;
}

/* tam_select(), and the change. The selector needs an owner. For a failure that is the fault of
 * one of the selected rows, sets `fault` for tam_vector_blame(). */
struct tam_recast_fault {
    const struct tam_lineage *column;
    size_t row; /* how many selected rows come before it */
};

TAM_MUST_USE int tam_recast(const struct tam_selector *selector, const struct tam_recast *plan,
                            const struct ArrowArray *array, struct tam_rows rows,
                            struct ArrowArray *out, struct tam_recast_fault *fault);

#endif
