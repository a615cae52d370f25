#include "kernels/avx2/vector.h"

#include "kernels/generic/compact_bits.h"

void tam_compact_bits_avx2(struct tamis_kernels *kernels)
{
    kernels->compact_bits = compact_bits;
}
