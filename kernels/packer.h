/* Appends bits to a mask, without a branch. */
#ifndef TAMIS_KERNELS_PACKER_H
#define TAMIS_KERNELS_PACKER_H

#include "base/bits.h"

struct tam_packer {
    uint64_t *out; /* with a word to spare */
    uint64_t pending;
    size_t count;
};

/* `bits` has zeros above the lowest `count`. */
static TAM_INLINE void tam_pack(struct tam_packer *packer, uint64_t bits, size_t count)
{
    const size_t used = packer->count % 64;
    const uint64_t word = packer->pending | bits << used;
    const uint64_t not_full = (used + count) / 64 - 1;

    packer->out[packer->count / 64] = word;
    packer->pending = (word & not_full) | bits >> 1 >> (63 - used);
    packer->count += count;
}

/* Returns the number of bits. */
static TAM_INLINE size_t tam_packer_finish(struct tam_packer *packer)
{
    packer->out[packer->count / 64] = packer->pending;
    return packer->count;
}

#endif
