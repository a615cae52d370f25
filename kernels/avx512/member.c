#include "kernels/member.h"
#include "kernels/avx512/lanes.h"

/* Each compare is masked by the one before, so a member costs one instruction for a vector. The
 * masks have their own types: as a `vmask`, GCC moves them to general registers and back. */
#define OWN_FIND_LISTED
static TAM_INLINE vmask find_listed(const vec *x, const struct tam_list *list, size_t width)
{
    __mmask32 unlisted_16[2] = {UINT32_MAX, UINT32_MAX};
    __mmask16 unlisted_32[4] = {UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX};
    __mmask8 unlisted_64[8];
    vmask unlisted[8] = {0};

    memset(unlisted_64, 0xff, sizeof unlisted_64);
    for (size_t j = 0; j < list->count; j++) {
        const vec member = vec_splat(tam_load_uint(list->values + j, 0, width), width);

        TAM_UNROLL
        for (size_t i = 0; i < width; i++) {
            if (width == 2)
                unlisted_16[i] = _mm512_mask_cmpneq_epi16_mask(unlisted_16[i], x[i], member);
            else if (width == 4)
                unlisted_32[i] = _mm512_mask_cmpneq_epi32_mask(unlisted_32[i], x[i], member);
            else
                unlisted_64[i] = _mm512_mask_cmpneq_epi64_mask(unlisted_64[i], x[i], member);
        }
    }
    TAM_UNROLL
    for (size_t i = 0; i < width; i++)
        unlisted[i] = width == 2 ? unlisted_16[i] : width == 4 ? unlisted_32[i] : unlisted_64[i];
    return ~vmask_narrow(unlisted, width);
}

#include "kernels/generic/member.h"

void TAM_AVX512(tam_member)(struct tam_member_slots *slots, struct tam_member_costs *costs)
{
    install_member(slots);
    /* Modelled for Zen 4 and Ice Lake. */
    *costs = (struct tam_member_costs){
        .list_places = VEC_PICKS,
        .register_bits = REGISTER_BITS,
        .compare = 0.6f,
        .arranged_list = 1.6f,
        .small_bitset = 1.4f,
        .register_bitset = 2.1f,
        .fetch = 9.5f,
        .scalar_step = 12.0f,
    };
}
