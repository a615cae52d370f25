#include "kernels/avx512/compress.h"

#include "kernels/generic/compact.h"

void TAM_AVX512(tam_compact)(struct tam_compact_slots *slots)
{
    install_compact(slots);
}
