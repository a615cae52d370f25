#include "kernels/avx2/lanes.h"

#include "kernels/generic/range.h"

void TAM_AVX2(tam_range)(struct tam_range_slots *slots)
{
    install_range(slots);
}
