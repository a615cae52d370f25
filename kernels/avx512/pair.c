#include "kernels/avx512/lanes.h"

#include "kernels/generic/pair.h"

void tam_pair_avx512(struct tam_pair_slots *slots)
{
    install_pair(slots);
}
