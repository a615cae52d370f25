/* Which kernels test a flat array of anything but strings against a set, and with what. */
#ifndef TAMIS_FILTER_PLAN_METHOD_H
#define TAMIS_FILTER_PLAN_METHOD_H

#include "dispatch/dispatch.h"
#include "filter/plan/lookup.h"
#include "filter/plan/node.h"

enum tam_step_kind {
    TAM_STEP_BOOL,
    TAM_STEP_RANGE,
    TAM_STEP_SPAN, /* a range of the bits as integers, whatever the type */
    TAM_STEP_LIST,
    TAM_STEP_BITSET,
    TAM_STEP_HASHED,
    TAM_STEP_SORTED,
    TAM_STEP_SEARCH, /* a binary search for each row, when nothing better fits */
};

struct tam_step {
    enum tam_step_kind kind;
    union {
        bool truth;
        struct tam_range range;
        struct tam_list list;
        struct tam_bitset bitset;
        struct tam_hash_set hashed;
        struct tam_sorted_ranges sorted;
        struct tam_set set;
    };
};

/* A value passes if it passes any step; with `negate`, if it passes none. */
struct tam_method {
    struct tam_step *steps;
    size_t n_steps;
    bool negate;
    float cost; /* for one row, where a range test of 4 bytes is 1 */
};

TAM_MUST_USE int tam_method_choose(struct tam_arena *arena, const struct tam_field *type,
                                   struct tam_set set, const struct tam_method **out,
                                   tamis_error *error);

/* Gives a method its steps and cost, for several intervals of fixed-width values without NaN. */
TAM_MUST_USE int tam_method_for_numbers(struct tam_arena *arena, const struct tam_field *type,
                                        struct tam_set set, struct tam_method *method,
                                        tamis_error *error);

/* Narrows a mask over the n values from `first`, none of which is both selected and null.
 * `scratch` has room for two such masks. */
void tam_method_run(const struct tamis_kernels *kernels, const struct tam_method *method,
                    const struct tam_cell *first, uint64_t *mask, size_t n, uint64_t *scratch);

#endif
