#include "kernels/avx512/lanes.h"

#include "kernels/generic/member.h"

void tam_member_avx512(struct tamis_kernels *kernels)
{
    install_member(kernels);
}
