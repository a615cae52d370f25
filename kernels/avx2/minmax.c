#include "kernels/avx2/lanes.h"

#include "kernels/generic/minmax.h"

void tam_minmax_avx2(struct tam_minmax_slots *slots)
{
    install_minmax(slots);
}
