/* GCC would start all the look-ups of a word at once, and spill them. */
#if !defined(TAM_PORTABLE) && !defined(__clang__)
#pragma GCC optimize("no-schedule-insns")
#endif

#include "kernels/neon/lanes.h"

#include "kernels/generic/member.h"

void TAM_NEON(tam_member)(struct tam_member_slots *slots)
{
    install_member(slots);
}
