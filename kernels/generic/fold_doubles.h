/* Min and max of float64 by the CPU's float instructions, for tiers that have none for 64-bit
 * integers. Include after the tier has defined `struct double_chain` and the functions below. */
#ifndef TAMIS_KERNELS_GENERIC_FOLD_DOUBLES_H
#define TAMIS_KERNELS_GENERIC_FOLD_DOUBLES_H

#include "kernels/float_mode.h"

/* A chain has the members `min` and `max`, and whatever else the tier needs to make them exact. */
static TAM_INLINE struct double_chain chain_start(vec filler);
static TAM_INLINE void chain_fold(struct double_chain *chain, vec a, vec b);

/* Makes `min` and `max` exact, with -0 below 0, and puts a NaN in one of them if there was any. */
static TAM_INLINE void chain_finish(struct double_chain *chain);

enum { DOUBLE_CHAINS = 2 };

static TAM_INLINE void fold_double_word(struct double_chain *chains, const uint8_t *at,
                                        const uint64_t *valid, vec filler)
{
    TAM_UNROLL
    for (size_t i = 0; i < 8 * VEC_GROUPS; i += 2) {
        vec x[2];

        TAM_UNROLL
        for (size_t k = 0; k < 2; k++) {
            x[k] = vec_load(at + (i + k) * VEC_BYTES);
            if (valid)
                x[k] = vec_select(vmask_load(valid, i + k, 8), x[k], filler, 8);
            x[k] = vec_in_register(x[k]);
        }
        chain_fold(&chains[i / 2 % DOUBLE_CHAINS], x[0], x[1]);
    }
}

/* Not inlined, so that no float instruction moves across the change of mode. */
static TAM_NOINLINE void fold_double_words(struct tam_value pair[2], const uint8_t *values,
                                           const uint64_t *valid, size_t words)
{
    const vec filler = vec_splat(pair[0].words[0], 8);
    const size_t part = tam_stream_words(words);
    struct double_chain chains[DOUBLE_CHAINS] = {chain_start(filler), chain_start(filler)};
    uint64_t lanes[DOUBLE_CHAINS][2][VEC_BYTES / 8];

    for (size_t turn = 0; valid && turn < part; turn++)
        for (size_t w = turn; w < words; w += part)
            fold_double_word(chains, values + w * 64 * 8, &valid[w], filler);
    for (size_t turn = 0; !valid && turn < part; turn++)
        for (size_t w = turn; w < words; w += part)
            fold_double_word(chains, values + w * 64 * 8, NULL, filler);
    TAM_UNROLL
    for (size_t c = 0; c < DOUBLE_CHAINS; c++) {
        chain_finish(&chains[c]);
        vec_store(lanes[c][0], chains[c].min);
        vec_store(lanes[c][1], chains[c].max);
    }
    for (size_t at = 0; at < sizeof lanes; at += 8)
        tam_widen(&pair[0], &pair[1], (const uint8_t *)lanes + at, TAM_FLOAT, 8);
}

/* A `fold_words` (see fold.h) that gives the least and the greatest. A NaN ends up in the pair. */
#define OWN_FOLD_DOUBLES
static void fold_doubles(struct tam_value pair[2], const uint8_t *values, const uint64_t *valid,
                         size_t words)
{
    const uint64_t host = tam_mode_enter();

    fold_double_words(pair, values, valid, words);
    tam_mode_leave(host);
}

#endif
