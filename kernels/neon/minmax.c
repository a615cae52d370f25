#include "kernels/neon/lanes.h"

#ifndef TAM_PORTABLE
/* Arm's fmin and fmax are exact as they are: -0 is below 0, and a NaN is passed on. */
struct double_chain {
    vec min, max;
};

#include "kernels/generic/fold_doubles.h"

static TAM_INLINE struct double_chain chain_start(vec filler)
{
    return (struct double_chain){filler, filler};
}

static TAM_INLINE void chain_fold(struct double_chain *chain, vec a, vec b)
{
    chain->min = BYTES(f64, vminq_f64(vminq_f64(AS(f64, a), AS(f64, b)), AS(f64, chain->min)));
    chain->max = BYTES(f64, vmaxq_f64(vmaxq_f64(AS(f64, a), AS(f64, b)), AS(f64, chain->max)));
}

static TAM_INLINE void chain_finish(struct double_chain *chain)
{
    (void)chain;
}
#endif

#include "kernels/generic/minmax.h"

void TAM_NEON(tam_minmax)(struct tam_minmax_slots *slots)
{
    install_minmax(slots);
}
