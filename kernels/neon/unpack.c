#include "kernels/neon/vector.h"

#include "kernels/generic/unpack.h"

void TAM_NEON(tam_unpack)(struct tam_unpack_slots *slots)
{
    install_unpack(slots);
}
