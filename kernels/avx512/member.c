#include "kernels/avx512/lanes.h"

#include "kernels/generic/member.h"

void tam_member_avx512(struct tam_member_slots *slots)
{
    install_member(slots);
}
