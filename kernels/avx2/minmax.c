#include "kernels/avx2/lanes.h"

#include "kernels/generic/minmax.h"

void tam_minmax_avx2(struct tamis_kernels *kernels)
{
    install_minmax(kernels);
}
