#include "kernels/neon/compress.h"

#include "kernels/generic/compact_strings.h"

void TAM_NEON(tam_compact_strings)(struct tamis_kernels *kernels)
{
    install_compact_strings(kernels);
}
