#include "kernels/avx2/lanes.h"

#include "kernels/generic/range.h"

void tam_range_avx2(struct tamis_kernels *kernels)
{
    install_range(kernels);
}
