#include "kernels/neon/lanes.h"

#include "kernels/generic/minmax.h"

void TAM_NEON(tam_minmax)(struct tamis_kernels *kernels)
{
    install_minmax(kernels);
}
