#include "kernels/neon/lanes.h"

#ifndef TAM_PORTABLE
#define CONVERTS_INT64
#endif
#include "kernels/generic/arithmetic.h"

void TAM_NEON(tam_arithmetic)(struct tam_arithmetic_slots *slots)
{
    install_arithmetic(slots);
    if (!VEC_NATIVE) /* NEON has no product of 64 bits, and SSE makes one of three smaller ones */
        install_integer_product(slots);
}
