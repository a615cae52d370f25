#include "kernels/neon/lanes.h"

#include "kernels/generic/pair.h"

void TAM_NEON(tam_pair)(struct tamis_kernels *kernels)
{
    install_pair(kernels);
}
