#include "kernels/avx2/compress.h"

#include "kernels/generic/compact_strings.h"

void tam_compact_strings_avx2(struct tam_compact_slots *slots)
{
    install_compact_strings(slots);
}
