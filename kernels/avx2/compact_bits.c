#include "kernels/avx2/vector.h"

#include "kernels/generic/compact_bits.h"

void tam_compact_bits_avx2(struct tam_compact_slots *slots)
{
    slots->bits = compact_bits;
}
