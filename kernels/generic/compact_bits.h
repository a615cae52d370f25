/* Compaction of bits without a pext instruction. Include after the tier's vector.h. */
#ifndef TAMIS_KERNELS_GENERIC_COMPACT_BITS_H
#define TAMIS_KERNELS_GENERIC_COMPACT_BITS_H

#include "kernels/generic/logic.h"
#include "kernels/packer.h"
#include "kernels/slots/compact.h"

/* pext in each lane, by parallel suffix (Hacker's Delight, 7-4). Round i moves a bit down by 2^i
 * if that bit is set in the number of unselected bits below it. */
static TAM_INLINE vec extract_bits(vec bits, vec selected)
{
    vec gaps = vec_shift_left(vec_xor(selected, vec_splat(UINT64_MAX, 8)), 1);

    bits = vec_and(bits, selected);
    TAM_UNROLL
    for (size_t round = 0; round < 6; round++) {
        const size_t distance = (size_t)1 << round;
        vec odd = gaps;

        TAM_UNROLL
        for (size_t i = 0; i < 6; i++)
            odd = vec_xor(odd, vec_shift_left(odd, (size_t)1 << i));
        bits = vec_or(vec_and_not(bits, odd), vec_shift_right(vec_and(bits, odd), distance));
        gaps = vec_and_not(gaps, odd);
    }
    return bits;
}

static size_t compact_bits(uint64_t *out, const void *bits, size_t offset, const uint64_t *mask,
                           size_t n)
{
    enum { WORDS = 32, ROWS = 64 * WORDS };
    struct tam_packer packer = {.out = out};
    uint64_t words[WORDS] = {0}, selected[WORDS] = {0};

    for (size_t row = 0; row < n; row += ROWS) {
        const size_t rows = TAM_MIN(n - row, ROWS), count = tam_words(rows);

        logic_rows(words, bits, offset + row, rows, TAM_COPY);
        memcpy(selected, mask + row / 64, 8 * count);
        for (size_t w = 0; w < count; w += VEC_BYTES / 8)
            vec_store(words + w, extract_bits(vec_load(words + w), vec_load(selected + w)));
        for (size_t w = 0; w < count; w++)
            tam_pack(&packer, words[w], tam_popcount(selected[w]));
    }
    return tam_packer_finish(&packer);
}

#endif
