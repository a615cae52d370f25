#include "kernels/avx2/lanes.h"

#include "kernels/generic/member.h"

void tam_member_avx2(struct tam_member_slots *slots, struct tam_member_costs *costs)
{
    install_member(slots);
    /* Timed on Zen 3. */
    *costs = (struct tam_member_costs){
        .list_places = VEC_PICKS,
        .register_bits = REGISTER_BITS,
        .compare = 0.35f,
        .arranged_list = 1.9f,
        .small_bitset = 1.7f,
        .register_bitset = 3.6f,
        .fetch = 8.3f,
        .scalar_step = 9.0f,
    };
}
