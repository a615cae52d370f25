#include "kernels/neon/compress.h"

#include "kernels/generic/bitmap.h"

void TAM_NEON(tam_bitmap)(struct tamis_kernels *kernels)
{
    install_bitmap(kernels);
}
