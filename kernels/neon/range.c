#include "kernels/neon/lanes.h"

#include "kernels/generic/range.h"

void TAM_NEON(tam_range)(struct tam_range_slots *slots)
{
    install_range(slots);
}
