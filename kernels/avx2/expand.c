#include "kernels/avx2/compress.h"
#include "kernels/avx2/lanes.h"

#include "kernels/generic/expand.h"

void tam_expand_avx2(struct tam_expand_slots *slots)
{
    install_expand(slots);
    install_expand_offsets(slots);
}
