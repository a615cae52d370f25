#include "kernels/avx512/lanes.h"

#include "kernels/generic/pair.h"

void tam_pair_avx512(struct tamis_kernels *kernels)
{
    install_pair(kernels);
}
