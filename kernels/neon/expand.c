#include "kernels/neon/compress.h"
#include "kernels/neon/lanes.h"

#include "kernels/generic/expand.h"

void TAM_NEON(tam_expand)(struct tam_expand_slots *slots)
{
    install_expand(slots);
    if (VEC_NATIVE) /* emulated, scalar is faster */
        install_expand_offsets(slots);
}
