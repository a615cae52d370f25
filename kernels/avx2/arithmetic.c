#include "kernels/avx2/lanes.h"

#include "kernels/generic/arithmetic.h"

void tam_arithmetic_avx2(struct tam_arithmetic_slots *slots)
{
    install_arithmetic(slots);
    install_integer_product(slots);
}
