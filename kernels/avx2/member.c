#include "kernels/avx2/lanes.h"

#include "kernels/generic/member.h"

void tam_member_avx2(struct tam_member_slots *slots, struct tam_member_costs *costs)
{
    install_member(slots);
    /* Timed on Zen 3. */
    *costs = (struct tam_member_costs){
        .list_places = VEC_PICKS,
        .register_bits = REGISTER_BITS,
        .compare = 0.4f,
        .arranged_list = 1.8f,
        .small_bitset = 2.3f,
        .register_bitset = 3.0f,
        .fetch = 9.0f,
        .scalar_step = 9.0f,
    };
}
