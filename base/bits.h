/* Reading and writing bits and integers in memory of any alignment.
 *
 * A mask is a bitmap of rows in 64-bit words: row i is bit i % 64 of word i / 64. */
#ifndef TAMIS_BASE_BITS_H
#define TAMIS_BASE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

/* The number of words in a mask of n rows. */
static inline size_t tam_words(size_t n)
{
    return (n + 63) / 64;
}

/* A word with its n lowest bits set, for n up to 64. */
static inline uint64_t tam_low_bits(size_t n)
{
    return n < 64 ? (UINT64_C(1) << n) - 1 : UINT64_MAX;
}

static inline bool tam_bit(const void *bits, size_t i)
{
    return ((const uint8_t *)bits)[i / 8] >> (i % 8) & 1;
}

static inline void tam_set_bit(uint64_t *mask, size_t i)
{
    mask[i / 64] |= UINT64_C(1) << (i % 64);
}

static inline void tam_clear_bit(uint64_t *mask, size_t i)
{
    mask[i / 64] &= ~(UINT64_C(1) << (i % 64));
}

/* The position of the lowest set bit of a word that is not zero. */
static inline size_t tam_lowest_bit(uint64_t word)
{
    return (size_t)__builtin_ctzll(word);
}

static inline size_t tam_popcount(uint64_t word)
{
    return (size_t)__builtin_popcountll(word);
}

/* Sets the bits of all n rows, and clears the rest of the last word. */
static inline void tam_mask_fill(uint64_t *mask, size_t n)
{
    size_t size = n / 64 * 8;

    TAM_HIDE_SIZE(size);
    memset(mask, 0xff, size);
    if (n % 64)
        mask[n / 64] = tam_low_bits(n % 64);
}

/* Returns the n bits that start at bit `offset`, for n from 1 to 64. Reads only the bytes that hold
 * them. */
static TAM_INLINE uint64_t tam_load_bits(const void *bits, size_t offset, size_t n)
{
    const uint8_t *at = (const uint8_t *)bits + offset / 8;
    const size_t shift = offset % 8;
    uint64_t word = 0;

    if (shift + n > 56) {
        memcpy(&word, at, 8);
    } else {
        for (size_t i = 0; 8 * i < shift + n; i++)
            word |= (uint64_t)at[i] << 8 * i;
    }
    word >>= shift;
    if (shift + n > 64)
        word |= (uint64_t)at[8] << (64 - shift);
    return word & tam_low_bits(n);
}

/* Element i of an array of integers of 1, 2, 4 or 8 bytes. */
static TAM_INLINE uint64_t tam_load_uint(const void *values, size_t i, size_t width)
{
    const uint8_t *at = (const uint8_t *)values + i * width;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;

    switch (width) {
    case 1:
        return *at;
    case 2:
        memcpy(&u16, at, 2);
        return u16;
    case 4:
        memcpy(&u32, at, 4);
        return u32;
    default:
        memcpy(&u64, at, 8);
        return u64;
    }
}

static TAM_INLINE int64_t tam_load_int(const void *values, size_t i, size_t width)
{
    const size_t unused = 64 - 8 * width;

    return (int64_t)(tam_load_uint(values, i, width) << unused) >> unused;
}

static TAM_INLINE void tam_store_int(void *values, size_t i, size_t width, int64_t value)
{
    memcpy((uint8_t *)values + i * width, &value, width);
}

#endif
