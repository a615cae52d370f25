#include "kernels/neon/lanes.h"

#include "kernels/generic/packed.h"

void TAM_NEON(tam_packed)(struct tam_packed_slots *slots)
{
    install_packed(slots);
}
