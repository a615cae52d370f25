/* A method is the plan for testing a flat column against a set: the kernel calls (steps) and their
 * arguments. This file covers all types but strings, which are in method_strings.h. */
#ifndef TAMIS_FILTER_PLAN_METHOD_H
#define TAMIS_FILTER_PLAN_METHOD_H

#include "dispatch/dispatch.h"
#include "filter/plan/lookup.h"
#include "filter/plan/node.h"

#define TAM_LARGEST_BITSET (UINT64_C(1) << 28)

enum tam_step_kind {
    TAM_STEP_BOOL,
    TAM_STEP_RANGE,
    TAM_STEP_SPAN, /* a range test on the values' bits as integers, whatever their type */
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
    float cost; /* per row, relative to a range test of 4-byte values */
};

TAM_MUST_USE int tam_method_choose(struct tam_arena *arena, const struct tam_member_costs *costs,
                                   const struct tam_field *type, struct tam_set set,
                                   const struct tam_method **out, tamis_error *error);

/* Chooses the steps and the cost of `method`, for a set of several intervals of fixed-width values
 * that does not contain NaN. */
TAM_MUST_USE int tam_method_for_numbers(struct tam_arena *arena,
                                        const struct tam_member_costs *costs,
                                        const struct tam_field *type, struct tam_set set,
                                        struct tam_method *method, tamis_error *error);

/* For integers of up to 8 bytes that are packed into their `bits` low bits: whether the method is
 * one range. If so, sets *out to that range with bounds that fit those bits. */
bool tam_method_range_of_bits(const struct tam_method *method, const struct tam_field *type,
                              size_t bits, struct tam_range *out);

/* Tests the n values that start at `first`, and clears the bits in `mask` of those that fail. The
 * bits of null rows must already be clear. `scratch` must have room for two masks of n rows. */
void tam_method_run(const struct tamis_kernels *kernels, const struct tam_method *method,
                    const struct tam_cell *first, uint64_t *mask, size_t n, uint64_t *scratch);

#endif
