#include "kernels/avx2/lanes.h"

#include "kernels/generic/packed.h"

void tam_packed_avx2(struct tam_packed_slots *slots)
{
    install_packed(slots);
}
