#include "kernels/avx512/compress.h"

#include "kernels/generic/bitmap.h"

void TAM_AVX512(tam_bitmap)(struct tam_bitmap_slots *slots)
{
    install_bitmap(slots);
}
