/* The slots of the family bloom, for a file that has defined their loop. */
#ifndef TAMIS_KERNELS_GENERIC_BLOOM_SLOTS_H
#define TAMIS_KERNELS_GENERIC_BLOOM_SLOTS_H

#include "kernels/slots/bloom.h"

static void probe_32(uint64_t *mask, const void *values, size_t n, const void *blocks,
                     uint32_t n_blocks)
{
    probe(mask, values, n, blocks, n_blocks, 4);
}

static void probe_64(uint64_t *mask, const void *values, size_t n, const void *blocks,
                     uint32_t n_blocks)
{
    probe(mask, values, n, blocks, n_blocks, 8);
}

static inline void install_bloom(struct tam_bloom_slots *slots)
{
    slots->probe[TAM_W32] = probe_32;
    slots->probe[TAM_W64] = probe_64;
}

#endif
