#include "kernels/avx512/lanes.h"

#include "kernels/generic/minmax.h"

void tam_minmax_avx512(struct tam_minmax_slots *slots)
{
    install_minmax(slots);
}
