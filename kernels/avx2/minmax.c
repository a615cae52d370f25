#include "kernels/avx2/lanes.h"

/* vminpd and vmaxpd take -0 and 0 as equal, and may drop a NaN. So a chain also keeps the OR and
 * the AND of all values, for their signs, and notes NaNs apart. */
struct double_chain {
    vec min, max, any_negative, all_negative, nans;
};

#include "kernels/generic/fold_doubles.h"

static TAM_INLINE struct double_chain chain_start(vec filler)
{
    return (struct double_chain){filler, filler, filler, filler, vec_splat(0, 8)};
}

static TAM_INLINE void chain_fold(struct double_chain *chain, vec a, vec b)
{
    const __m256d x = _mm256_castsi256_pd(a), y = _mm256_castsi256_pd(b);

    chain->min = (vec)_mm256_min_pd(_mm256_min_pd(x, y), (__m256d)chain->min);
    chain->max = (vec)_mm256_max_pd(_mm256_max_pd(x, y), (__m256d)chain->max);
    chain->any_negative = vec_in_register(vec_or(chain->any_negative, vec_or(a, b)));
    chain->all_negative = vec_in_register(vec_and(chain->all_negative, vec_and(a, b)));
    chain->nans = vec_in_register(vec_or(chain->nans, (vec)_mm256_cmp_pd(x, y, _CMP_UNORD_Q)));
}

/* The least value is negative if any is, and the greatest only if all are. All ones is a NaN. */
static TAM_INLINE void chain_finish(struct double_chain *chain)
{
    const vec sign = vec_splat(tam_sign_bit(8), 8);

    chain->min = vec_or(vec_or(chain->min, vec_and(chain->any_negative, sign)), chain->nans);
    chain->max = vec_and_not(chain->max, vec_and_not(sign, chain->all_negative));
}

#include "kernels/generic/minmax.h"

void TAM_AVX2(tam_minmax)(struct tam_minmax_slots *slots)
{
    install_minmax(slots);
}
