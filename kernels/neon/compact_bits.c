#include "kernels/neon/vector.h"

#include "kernels/generic/compact_bits.h"

void TAM_NEON(tam_compact_bits)(struct tam_compact_slots *slots)
{
    slots->bits = compact_bits;
}
