#include "kernels/avx2/vector.h"

#include "kernels/generic/unpack.h"

void tam_unpack_avx2(struct tamis_kernels *kernels)
{
    install_unpack(kernels);
}
