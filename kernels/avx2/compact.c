#include "kernels/avx2/compress.h"

#include "kernels/generic/compact.h"

void TAM_AVX2(tam_compact)(struct tam_compact_slots *slots)
{
    install_compact(slots);
}
