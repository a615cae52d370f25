#include "kernels/avx512/vector.h"

#include "kernels/generic/unpack.h"

void tam_unpack_avx512(struct tamis_kernels *kernels)
{
    install_unpack(kernels);
}
