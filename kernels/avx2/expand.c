#include "kernels/avx2/compress.h"
#include "kernels/avx2/lanes.h"

#include "kernels/generic/expand.h"

void tam_expand_avx2(struct tamis_kernels *kernels)
{
    install_expand(kernels);
    install_expand_offsets(kernels);
}
