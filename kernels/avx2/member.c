#include "kernels/avx2/lanes.h"

#include "kernels/generic/member.h"

void tam_member_avx2(struct tamis_kernels *kernels)
{
    install_member(kernels);
}
