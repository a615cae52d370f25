#include "kernels/avx2/lanes.h"

#include "kernels/generic/member.h"

void tam_member_avx2(struct tam_member_slots *slots)
{
    install_member(slots);
}
