#include "kernels/avx512/vector.h"

#include "kernels/generic/unpack.h"

void tam_unpack_avx512(struct tam_unpack_slots *slots)
{
    install_unpack(slots);
}
