#include "kernels/neon/compress.h"

#include "kernels/generic/bitmap.h"

void TAM_NEON(tam_bitmap)(struct tam_bitmap_slots *slots)
{
    install_bitmap(slots);
}
