#include "kernels/neon/lanes.h"

#include "kernels/generic/minmax.h"

void TAM_NEON(tam_minmax)(struct tam_minmax_slots *slots)
{
    install_minmax(slots);
}
