#include "kernels/avx512/lanes.h"

#include "kernels/generic/range.h"

void tam_range_avx512(struct tamis_kernels *kernels)
{
    install_range(kernels);
}
