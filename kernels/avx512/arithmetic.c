#include "kernels/avx512/lanes.h"

#define CONVERTS_INT64
#include "kernels/generic/arithmetic.h"

void tam_arithmetic_avx512(struct tam_arithmetic_slots *slots)
{
    install_arithmetic(slots);
    install_integer_product(slots);
}
