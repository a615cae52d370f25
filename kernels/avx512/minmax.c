#include "kernels/avx512/lanes.h"

#include "kernels/generic/minmax.h"

void tam_minmax_avx512(struct tamis_kernels *kernels)
{
    install_minmax(kernels);
}
