#include "kernels/neon/lanes.h"

#include "kernels/generic/range.h"

void TAM_NEON(tam_range)(struct tamis_kernels *kernels)
{
    install_range(kernels);
}
