#include "kernels/avx2/lanes.h"

#include "kernels/generic/pair.h"

void tam_pair_avx2(struct tam_pair_slots *slots)
{
    install_pair(slots);
}
