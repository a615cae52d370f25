#include "kernels/avx2/lanes.h"

#include "kernels/avx2/split_block.h"

#define HASH_LANES_FROM 48
#include "kernels/generic/bloom.h"

void tam_bloom_avx2(struct tam_bloom_slots *slots)
{
    install_bloom(slots);
}
