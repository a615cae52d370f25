#include "kernels/neon/compress.h"
#include "kernels/neon/lanes.h"

#include "kernels/generic/expand.h"

void TAM_NEON(tam_expand)(struct tamis_kernels *kernels)
{
    install_expand(kernels);
    if (VEC_NATIVE) /* emulated, scalar is faster */
        install_expand_offsets(kernels);
}
