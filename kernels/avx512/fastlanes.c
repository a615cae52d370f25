#include "kernels/avx512/lanes.h"

#include "kernels/generic/fastlanes.h"

void TAM_AVX512(tam_fastlanes)(struct tam_fastlanes_slots *slots)
{
    install_fastlanes(slots);
}
