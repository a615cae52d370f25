#include "kernels/neon/compress.h"

#include "kernels/generic/compact_strings.h"

void TAM_NEON(tam_compact_strings)(struct tam_compact_slots *slots)
{
    install_compact_strings(slots);
}
