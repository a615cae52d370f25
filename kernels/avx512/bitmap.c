#include "kernels/avx512/compress.h"

#include "kernels/generic/bitmap.h"

void TAM_AVX512(tam_bitmap)(struct tamis_kernels *kernels)
{
    install_bitmap(kernels);
}
