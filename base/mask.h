/* Iterating over the set bits of a mask, one row or one run of rows at a time, and setting ranges
 * of bits. base/bits.h defines a mask. */
#ifndef TAMIS_BASE_MASK_H
#define TAMIS_BASE_MASK_H

#include "base/bits.h"

/* Returns the first row at or after `row` whose bit is set, or n if there is none. With `flip` all
 * ones instead of 0, looks for a clear bit. */
static inline size_t tam_mask_find(const uint64_t *mask, size_t row, size_t n, uint64_t flip)
{
    if (row >= n)
        return n;

    size_t index = row / 64;
    uint64_t word = (mask[index] ^ flip) & ~tam_low_bits(row % 64);

    while (!word) {
        if (++index == tam_words(n))
            return n;
        word = mask[index] ^ flip;
    }
    return TAM_MIN(index * 64 + tam_lowest_bit(word), n);
}

/* Returns the first set row at or after `row`, or n if there is none. To visit all of them:
 * for (size_t i = tam_next_set(mask, 0, n); i < n; i = tam_next_set(mask, i + 1, n)) */
static inline size_t tam_next_set(const uint64_t *mask, size_t row, size_t n)
{
    return tam_mask_find(mask, row, n, 0);
}

/* Advances [*start, *end) to the next run of set bits, and returns false if there is none. Start
 * with *end = 0. */
static inline bool tam_next_run(const uint64_t *mask, size_t n, size_t *start, size_t *end)
{
    *start = tam_mask_find(mask, *end, n, 0);
    *end = tam_mask_find(mask, *start, n, UINT64_MAX);
    return *start < n;
}

static inline bool tam_mask_is_empty(const uint64_t *mask, size_t n)
{
    return tam_next_set(mask, 0, n) == n;
}

static inline uint64_t *tam_mask_copy(uint64_t *to, const uint64_t *from, size_t n)
{
    return memcpy(to, from, tam_words(n) * 8);
}

/* Sets or clears rows [start, end). */
static inline void tam_mask_assign(uint64_t *mask, size_t start, size_t end, bool value)
{
    for (size_t index = start / 64; start < end; start = ++index * 64) {
        const uint64_t bits = tam_low_bits(end - index * 64) & ~tam_low_bits(start % 64);

        mask[index] = value ? mask[index] | bits : mask[index] & ~bits;
    }
}

#endif
