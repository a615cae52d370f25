#include "kernels/slots/bloom.h"
#include "kernels/split_block.h"

static TAM_INLINE void probe(uint64_t *mask, const uint8_t *values, size_t n, const uint8_t *blocks,
                             uint32_t n_blocks, size_t width)
{
    for (size_t i = 0; i < tam_words(n); i++) {
        uint64_t kept = 0;

        for (uint64_t rest = mask[i]; rest; rest &= rest - 1) {
            const size_t bit = tam_lowest_bit(rest);
            const uint64_t hash = tam_split_block_hash(values + (64 * i + bit) * width, width);
            const uint8_t *block = blocks + tam_split_block_start(hash, n_blocks);

            kept |= (uint64_t)tam_split_block_has(block, hash) << bit;
        }
        mask[i] = kept;
    }
}

#include "kernels/generic/bloom_slots.h"

void tam_bloom_scalar(struct tam_bloom_slots *slots)
{
    install_bloom(slots);
}
