#include "kernels/neon/vector.h"

#include "kernels/generic/compact_bits.h"

void TAM_NEON(tam_compact_bits)(struct tamis_kernels *kernels)
{
    kernels->compact_bits = compact_bits;
}
