#include "kernels/avx512/lanes.h"

#include "kernels/generic/range.h"

void tam_range_avx512(struct tam_range_slots *slots)
{
    install_range(slots);
}
