#include "kernels/avx512/compress.h"
#include "kernels/avx512/lanes.h"

#include "kernels/generic/selection.h"

void tam_selection_avx512(struct tam_selection_slots *slots)
{
    install_selection(slots);
    install_listed_integers(slots);
}
