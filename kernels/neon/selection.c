#include "kernels/neon/compress.h"
#include "kernels/neon/lanes.h"

#include "kernels/generic/selection.h"

void TAM_NEON(tam_selection)(struct tam_selection_slots *slots)
{
    install_selection(slots);
    if (VEC_NATIVE) /* emulated, scalar is faster */
        install_listed_integers(slots);
}
