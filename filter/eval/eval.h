/* Runs a program over rows, a tile at a time. An evaluator belongs to one thread. */
#ifndef TAMIS_FILTER_EVAL_EVAL_H
#define TAMIS_FILTER_EVAL_EVAL_H

#include "dispatch/dispatch.h"
#include "filter/plan/program.h"

/* Small enough that masks stay in L1 while columns stream past, and that the order of conjuncts is
 * learnt early; large enough that the calls do not show. */
#define TAM_TILE_ROWS  16384
#define TAM_TILE_WORDS (TAM_TILE_ROWS / 64)

/* The checked arrays of the top-level columns, by position. Where one is NULL, `load` is called to
 * fill it in, but only once a row depends on it. */
struct tam_eval_input {
    const struct ArrowArray *const *columns;
    size_t rows; /* that will be evaluated in all */
    int (*load)(struct tam_eval_input *input, size_t column, tamis_error *error);
};

struct tam_evaluator {
    const struct tamis_kernels *kernels;
    const struct tam_program *program;
    struct tam_edge *edges;
    struct tam_level *levels;
    struct tam_dictionary_cache *dictionaries;
    uint64_t *masks;
    struct tam_gathered *gathered;

    struct tam_eval_input *input;
    uint64_t generation; /* counts inputs: a dictionary's address means nothing across them */
    size_t start, n;     /* the tile */
    size_t n_open;       /* the most rows of it that the next test can get */
    tamis_error *error;
};

/* Starts zeroed, and is freed even after a failure. */
TAM_MUST_USE int tam_evaluator_init(struct tam_evaluator *e, const struct tamis_kernels *kernels,
                                    const struct tam_program *program, tamis_error *error);
void tam_evaluator_free(struct tam_evaluator *e);

static inline void tam_eval_begin(struct tam_evaluator *e, struct tam_eval_input *input,
                                  tamis_error *error)
{
    e->input = input;
    e->error = error;
    e->generation++;
}

/* Narrows a mask over the n rows from `start` to those that pass. */
TAM_MUST_USE int tam_eval(struct tam_evaluator *e, size_t start, size_t n, uint64_t *mask);

/* For the files of the evaluator. `scratch` is the first of the tile-sized masks not in use. */

/* Which of a dictionary's values pass a leaf. */
struct tam_dictionary_cache {
    const struct ArrowArray *array;
    uint64_t generation;
    uint64_t *passing;
    size_t capacity, count; /* in words; of values that pass */
    size_t first, last;     /* of those, if there are any */
};

TAM_MUST_USE int tam_eval_column(struct tam_evaluator *e, const struct tam_column *column,
                                 const struct ArrowArray **out);
TAM_MUST_USE int tam_eval_leaf(struct tam_evaluator *e, const struct tam_node *node, uint64_t *mask,
                               uint64_t *scratch);
TAM_MUST_USE int tam_eval_pair(struct tam_evaluator *e, const struct tam_node *node, uint64_t *mask,
                               uint64_t *scratch);

/* Goes down through structs, and clears the rows that are null on the way. */
void tam_drop_nulls(const struct tamis_kernels *k, struct tam_descent *at, uint64_t *mask,
                    size_t n);

static inline uint64_t *tam_mask_copy(uint64_t *to, const uint64_t *from, size_t n)
{
    return memcpy(to, from, tam_words(n) * 8);
}

#endif
