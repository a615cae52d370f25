/* Converts arrays from one schema to another: changes how embedding vectors are stored, and
 * optionally widens numbers and changes units of time. */
#ifndef TAMIS_VECTOR_CONVERT_H
#define TAMIS_VECTOR_CONVERT_H

#include "arrow/select.h"
#include "vector/type.h"

/* The plan for converting arrays of one field into arrays of another. */
struct tam_recast {
    struct tam_field_chain from;
    const struct tam_field *to;
    struct tam_vector_type type; /* the input type, if this is a vector that changes; else zero */
    tamis_element element;       /* the output element type of such a vector */
    bool rescales;               /* whether the values are cast with tam_rescale() */
    bool floors;                 /* passed to tam_rescale(); tam_recast_plan() leaves it false */
    struct tam_recast *children; /* NULL unless a field below changes */
};

/* Plans the conversion of `from`, which may be a projection, to `to`. Returns EINVAL if they differ
 * in anything but their vectors. With `may_rescale`, differences that tam_rescale() can convert are
 * allowed too. */
TAM_MUST_USE int tam_recast_plan(struct tam_arena *arena, const struct tam_field *from,
                                 const struct tam_field *to, bool may_rescale,
                                 struct tam_recast *out, tamis_error *error);

static inline bool tam_recast_changes(const struct tam_recast *plan)
{
    return plan->element || plan->rescales || plan->children;
}

/* Identifies the row that made a conversion fail, for the error message. */
struct tam_recast_fault {
    const struct tam_field_chain *column;
    size_t row; /* how many selected rows come before it */
};

/* Selects rows as tam_select() does, and converts them according to `plan`. selector->owner must be
 * set. If a selected row causes a failure, sets *fault, for use with tam_error_prefix_column(). */
TAM_MUST_USE int tam_recast(const struct tam_selector *selector, const struct tam_recast *plan,
                            const struct ArrowArray *array, struct tam_rows rows,
                            struct ArrowArray *out, struct tam_recast_fault *fault);

#endif
