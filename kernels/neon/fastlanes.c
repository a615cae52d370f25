#include "kernels/neon/lanes.h"

#include "kernels/generic/fastlanes.h"

void TAM_NEON(tam_fastlanes)(struct tam_fastlanes_slots *slots)
{
    install_fastlanes(slots);
}
