/* Tests of computed operands. While a filter is bound, a term poses as a column, and so the sets on
 * it merge like any others. tam_program_compile() then wraps its tests in TAM_NODE_COMPUTED. */
#ifndef TAMIS_FILTER_PLAN_COMPUTED_H
#define TAMIS_FILTER_PLAN_COMPUTED_H

#include "filter/plan/bind.h"
#include "filter/term/strip.h"

/* The column of an exact term is 32 bytes wide. Its depth is 0 after a failure. */
struct tam_column tam_computed_column(struct tam_terms *terms, const struct tam_term *term);

/* The term that a column stands for; NULL for a column of the schema, or for none. */
const struct tam_term *tam_term_behind(const struct tam_column *column);

/* If a leaf tests an exact term against a set, makes it the same test of the deepest term that
 * decides it, which may be a column of the schema. */
TAM_MUST_USE int tam_invert_leaf(struct tam_terms *terms, struct tam_node *leaf);

struct tam_computed {
    struct tam_node test;            /* a set of exact values is one of 64-bit integers here */
    const struct tam_term *terms[2]; /* of the test's `column`, and of its `other` or NULL */
    struct tam_set wide_set;         /* for the strips whose values are wider */
};

/* Copies a leaf whose columns are all computed, and chooses its method. Returns NULL on failure. */
const struct tam_computed *tam_computed_new(struct tam_terms *terms, const struct tam_node *leaf);

/* Clears the bits in `mask` of the strip's rows that fail. It sets the strip's `live`, and takes
 * back the memory of its workspace. The caller must have entered the default floating-point mode.
 */
TAM_MUST_USE int tam_computed_run(const struct tam_computed *computed, struct tam_strip *strip,
                                  tamis_float_order order, uint64_t *mask);

#endif
