#include "kernels/avx512/compress.h"
#include "kernels/avx512/lanes.h"

#include "kernels/generic/expand.h"

void tam_expand_avx512(struct tam_expand_slots *slots)
{
    install_expand(slots);
    install_expand_offsets(slots);
}
