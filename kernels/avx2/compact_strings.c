#include "kernels/avx2/compress.h"

#include "kernels/generic/compact_strings.h"

void tam_compact_strings_avx2(struct tamis_kernels *kernels)
{
    install_compact_strings(kernels);
}
