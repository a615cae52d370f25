/* The FastLanes layout of a block of bit-packed values.
 *
 * A block of words of T bits has 1,024 / T lanes, side by side in stripes of 128 bytes. Each lane
 * is a stream of T values, which goes on from the lowest bit of its word in one stripe to its word
 * in the next. So one shift of a stripe yields a value of every lane, and those are neighbours in
 * the output. */
#ifndef TAMIS_KERNELS_PACKED_H
#define TAMIS_KERNELS_PACKED_H

#include "base/bits.h"

enum { TAM_BLOCK_VALUES = 1024, TAM_STRIPE_BYTES = TAM_BLOCK_VALUES / 8 };

/* The index in the block of the i-th value of lane 0. Its eighths come in bit-reversed order. */
static inline size_t tam_block_index(size_t i)
{
    return i % 8 * 128 + (0x73516240u >> i / 8 * 4 & 7) * 16;
}

/* The inverse: which value of its lane the one at `index` is, for words of `width` bytes. */
static inline size_t tam_block_step(size_t index, size_t width)
{
    const size_t lanes = TAM_STRIPE_BYTES / width;

    return index / 128 + 8 * (0x73516240u >> index % 128 / lanes * lanes / 16 * 4 & 7);
}

/* The value at `index` of a block. */
static TAM_INLINE uint64_t tam_block_value(const void *packed, size_t bits, size_t index,
                                           size_t width)
{
    const size_t word_bits = 8 * width, lanes = TAM_STRIPE_BYTES / width;
    const size_t first_bit = tam_block_step(index, width) * bits, shift = first_bit % word_bits;
    const size_t word = first_bit / word_bits * lanes + index % lanes;
    uint64_t value = bits ? tam_load_uint(packed, word, width) >> shift : 0;

    if (shift + bits > word_bits)
        value |= tam_load_uint(packed, word + lanes, width) << (word_bits - shift);
    return value & tam_low_bits(bits);
}

#endif
