/* GCC would start all the look-ups of a word at once, and spill them. */
#if !defined(TAM_PORTABLE) && !defined(__clang__)
#pragma GCC optimize("no-schedule-insns")
#endif

#include "kernels/neon/lanes.h"

/* In both models, picking a bitset's words from four registers is slower than loading them. */
#define REGISTER_BITS TAM_SMALL_BITSET
#include "kernels/generic/member.h"

void TAM_NEON(tam_member)(struct tam_member_slots *slots, struct tam_member_costs *costs)
{
    install_member(slots);
    /* Modelled for Neoverse N1 and V2. The portable tier was timed near these on Zen 3. */
    *costs = (struct tam_member_costs){
        .list_places = VEC_NATIVE ? VEC_PICKS : 0,
        .register_bits = REGISTER_BITS,
        .compare = 0.55f,
        .arranged_list = 2.6f,
        .small_bitset = 1.4f,
        .register_bitset = 3.2f,
        .fetch = 3.6f,
        .scalar_step = 5.0f,
    };
}
