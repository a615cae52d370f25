#include "kernels/avx2/lanes.h"

#include "kernels/generic/fastlanes.h"

void tam_fastlanes_avx2(struct tam_fastlanes_slots *slots)
{
    install_fastlanes(slots);
}
