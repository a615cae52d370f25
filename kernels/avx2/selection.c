#include "kernels/avx2/compress.h"
#include "kernels/avx2/lanes.h"

#include "kernels/generic/selection.h"

void tam_selection_avx2(struct tam_selection_slots *slots)
{
    install_selection(slots);
    install_listed_integers(slots);
}
