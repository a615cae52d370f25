#include "kernels/avx2/compress.h"

#include "kernels/generic/bitmap.h"

void tam_bitmap_avx2(struct tamis_kernels *kernels)
{
    install_bitmap(kernels);
}
