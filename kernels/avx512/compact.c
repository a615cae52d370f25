#include "kernels/avx512/compress.h"

#include "kernels/generic/compact.h"

void TAM_AVX512(tam_compact)(struct tamis_kernels *kernels)
{
    install_compact(kernels);
}
