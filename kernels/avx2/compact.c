#include "kernels/avx2/compress.h"

#include "kernels/generic/compact.h"

void tam_compact_avx2(struct tam_compact_slots *slots)
{
    install_compact(slots);
}
