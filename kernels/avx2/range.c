#include "kernels/avx2/lanes.h"

#include "kernels/generic/range.h"

void tam_range_avx2(struct tam_range_slots *slots)
{
    install_range(slots);
}
