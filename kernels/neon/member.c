/* GCC would start all the look-ups of a word at once, and spill them. */
#if !defined(TAM_PORTABLE) && !defined(__clang__)
#pragma GCC optimize("no-schedule-insns")
#endif

#include "kernels/neon/lanes.h"

#include "kernels/generic/member.h"

void TAM_NEON(tam_member)(struct tam_member_slots *slots, struct tam_member_costs *costs)
{
    install_member(slots);
    /* Modelled for Neoverse N1 and V2. */
    *costs = (struct tam_member_costs){
        .list_places = VEC_NATIVE ? VEC_PICKS : 0,
        .register_bits = REGISTER_BITS,
        .compare = 0.5f,
        .arranged_list = 1.8f,
        .small_bitset = 1.5f,
        .register_bitset = 3.0f,
        .fetch = 5.0f,
        .scalar_step = 5.0f,
    };
}
