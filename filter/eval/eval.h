/* Runs a program over rows, a tile at a time. An evaluator belongs to one thread. */
#ifndef TAMIS_FILTER_EVAL_EVAL_H
#define TAMIS_FILTER_EVAL_EVAL_H

#include "base/mask.h"
#include "dispatch/dispatch.h"
#include "encoding/block.h"
#include "filter/plan/program.h"
#include "filter/term/strip.h"

/* Small enough that masks stay in L1 while columns stream past, and that the order of conjuncts is
 * learnt early; large enough that the calls do not show, nor a reader's system calls. */
#define TAM_TILE_ROWS  32768
#define TAM_TILE_WORDS (TAM_TILE_ROWS / 64)

/* The rows to evaluate. */
struct tam_eval_input {
    size_t rows; /* that will be evaluated in all */

    /* The checked arrays of the top-level columns, by position. Where one is NULL, `load` is called
     * to fill it in, but only once a row depends on it. */
    const struct ArrowArray *const *columns;
    int (*load)(struct tam_eval_input *input, size_t column, tamis_error *error);

    /* Optional: the owners of those arrays. The evaluator then keeps the last dictionary of each
     * test alive, and does not test it again for a later input. */
    struct tam_held *const *held;

    /* Optional. Instead of loading a column, visits the blocks that hold the rows of a mask, which
     * is over `rows`. It may decline. */
    int (*read_blocks)(struct tam_eval_input *input, size_t column, struct tam_span rows,
                       const uint64_t *mask, struct tam_block_request *request, tamis_error *error);
};

struct tam_evaluator {
    const struct tamis_kernels *kernels;
    const struct tam_program *program;
    struct tam_edge *edges;
    struct tam_level *levels;
    struct tam_dictionary_verdicts *dictionaries;
    struct tam_symbol_verdicts **symbols; /* each is allocated when its test first meets FSST */
    uint64_t *masks;
    struct tam_gathered *gathered;
    struct tam_workspace workspace;

    struct tam_eval_input *input;
    uint64_t generation; /* counts inputs: a dictionary's address means nothing across them */
    size_t start, n;     /* the tile */
    size_t n_open;       /* at most this many of its rows reach the next test */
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

TAM_MUST_USE int tam_eval_column(struct tam_evaluator *e, const struct tam_column *column,
                                 const struct ArrowArray **out);
TAM_MUST_USE int tam_eval_leaf(struct tam_evaluator *e, const struct tam_node *node, uint64_t *mask,
                               uint64_t *scratch);
TAM_MUST_USE int tam_eval_pair(struct tam_evaluator *e, const struct tam_node *node, uint64_t *mask,
                               uint64_t *scratch);

/* Tests n values of the node's only column, from `first` on. If that is NULL, tests the tile. */
TAM_MUST_USE int tam_eval_computed(struct tam_evaluator *e, const struct tam_node *node,
                                   const struct tam_cell *first, uint64_t *mask, size_t n);

/* Tests a leaf in its blocks. Sets *is_done to false, with the mask untouched, if the input
 * declines. */
TAM_MUST_USE int tam_eval_blocks(struct tam_evaluator *e, const struct tam_node *node,
                                 uint64_t *mask, uint64_t *scratch, bool *is_done);

/* Tests n values or codes of the leaf's own field, from `first` on. `owner` keeps any dictionary
 * alive. */
TAM_MUST_USE int tam_eval_values(struct tam_evaluator *e, const struct tam_node *node,
                                 struct tam_cell first, struct tam_ref *owner, uint64_t *mask,
                                 size_t n, uint64_t *scratch);

/* Sets *out to the leaf's verdicts on a block's dictionary, and tests it if that is yet to be done.
 * Only for small dictionaries, which are always worth testing whole. */
TAM_MUST_USE int tam_eval_dictionary(struct tam_evaluator *e, const struct tam_node *node,
                                     const struct tam_dictionary *dictionary, uint64_t *scratch,
                                     const struct tam_dictionary_verdicts **out);

/* Goes down through structs, and clears the rows that are null on the way. */
void tam_drop_nulls(const struct tamis_kernels *k, struct tam_descent *at, uint64_t *mask,
                    size_t n);

#endif
