#include "kernels/neon/compress.h"

#include "kernels/generic/compact.h"

void TAM_NEON(tam_compact)(struct tam_compact_slots *slots)
{
    install_compact(slots);
}
