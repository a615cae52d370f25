#include "kernels/avx512/compress.h"
#include "kernels/avx512/lanes.h"

#include "kernels/generic/expand.h"

void tam_expand_avx512(struct tamis_kernels *kernels)
{
    install_expand(kernels);
    install_expand_offsets(kernels);
}
