#include "kernels/avx2/compress.h"

#include "kernels/generic/bitmap.h"

void tam_bitmap_avx2(struct tam_bitmap_slots *slots)
{
    install_bitmap(slots);
}
