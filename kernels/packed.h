/* The FastLanes layout of a block of bit-packed values.
 *
 * A block of words of T bits has 1,024 / T lanes, side by side in stripes of 128 bytes. Each lane
 * is a stream of T values, which goes on from the lowest bit of its word in one stripe to its word
 * in the next. So one shift of a stripe yields a value of every lane, and those are neighbours in
 * the output. */
#ifndef TAMIS_KERNELS_PACKED_H
#define TAMIS_KERNELS_PACKED_H

#include <stddef.h>

enum { TAM_BLOCK_VALUES = 1024, TAM_STRIPE_BYTES = TAM_BLOCK_VALUES / 8 };

/* The index in the block of the i-th value of lane 0. Its eighths come in bit-reversed order. */
static inline size_t tam_block_index(size_t i)
{
    return i % 8 * 128 + (0x73516240u >> i / 8 * 4 & 7) * 16;
}

#endif
