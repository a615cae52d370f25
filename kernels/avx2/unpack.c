#include "kernels/avx2/vector.h"

#include "kernels/generic/unpack.h"

void tam_unpack_avx2(struct tam_unpack_slots *slots)
{
    install_unpack(slots);
}
