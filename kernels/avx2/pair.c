#include "kernels/avx2/lanes.h"

#include "kernels/generic/pair.h"

void tam_pair_avx2(struct tamis_kernels *kernels)
{
    install_pair(kernels);
}
