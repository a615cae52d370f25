#include "kernels/neon/vector.h"

#include "kernels/generic/unpack.h"

void TAM_NEON(tam_unpack)(struct tamis_kernels *kernels)
{
    install_unpack(kernels);
}
