#include "kernels/neon/lanes.h"

#include "kernels/generic/member.h"

void TAM_NEON(tam_member)(struct tamis_kernels *kernels)
{
    install_member(kernels);
}
