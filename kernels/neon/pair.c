/* GCC would load a whole word before it branches on the kind of test, and spill it. */
#if !defined(TAM_PORTABLE) && !defined(__clang__)
#pragma GCC optimize("no-code-hoisting")
#endif

#include "kernels/neon/lanes.h"

#include "kernels/generic/pair.h"

void TAM_NEON(tam_pair)(struct tam_pair_slots *slots)
{
    install_pair(slots);
}
