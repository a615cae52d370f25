#include "kernels/neon/compress.h"

#include "kernels/generic/compact.h"

void TAM_NEON(tam_compact)(struct tamis_kernels *kernels)
{
    install_compact(kernels);
}
