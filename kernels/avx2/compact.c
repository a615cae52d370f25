#include "kernels/avx2/compress.h"

#include "kernels/generic/compact.h"

void tam_compact_avx2(struct tamis_kernels *kernels)
{
    install_compact(kernels);
}
