/* Settles a test for most FSST strings by their codes, so that few have to be decoded. */
#ifndef TAMIS_FILTER_EVAL_SYMBOLS_H
#define TAMIS_FILTER_EVAL_SYMBOLS_H

#include "encoding/fsst_search.h"
#include "filter/plan/node.h"

/* What one test has learnt of the table of symbols that it met last. It comes from calloc(). */
struct tam_symbol_verdicts {
    const struct tam_fsst *fsst; /* kept alive, so that no other table gets its address */
    union {
        /* For tests of how a string starts. Sets of first codes, each with a clear word after it.
         */
        struct {
            uint64_t may_pass[5], undecided[5];
        };
        struct tam_fsst_sieve sieves[2]; /* for the two needles of a LIKE without a prefix */
    };

    /* Where the codes settle too few rows, they are left alone for some tiles. */
    size_t rows_seen, rows_left, tiles_to_rest;
};

/* Called once for each tile: whether to settle its strings by their codes. `verdicts` is NULL
 * until the test has met FSST. */
bool tam_symbols_are_useful(struct tam_symbol_verdicts *verdicts, const struct tam_node *node);

/* Tests the strings in `mask`, which has at most TAM_TILE_ROWS rows. Clears there the rows that are
 * sure to fail, and writes the mask `undecided` of those that must still be decoded and tested.
 * `scratch` has room for TAM_DECODE_TILE values. */
void tam_symbols_settle(struct tam_symbol_verdicts *verdicts, const struct tamis_kernels *kernels,
                        const struct tam_node *node, const struct tam_fsst *fsst,
                        const struct tam_fsst_input *strings, uint64_t *mask, uint64_t *undecided,
                        uint32_t *scratch);

/* Accepts NULL. */
void tam_symbols_free(struct tam_symbol_verdicts *verdicts);

#endif
