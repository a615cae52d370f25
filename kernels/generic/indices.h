/* From a mask to row numbers. Include after the tier's compress.h. */
#ifndef TAMIS_KERNELS_GENERIC_INDICES_H
#define TAMIS_KERNELS_GENERIC_INDICES_H

/* Methods are chosen for this many rows at a time: choosing by the word would be mispredicted. */
enum { CHUNK_ROWS = 2048 };

/* Room for the row numbers of a chunk. */
#define CHUNK_INDICES (CHUNK_ROWS + TAM_SLACK / 4)

/* Writes `count` positions whether or not the word has so many, and returns the bits left. */
static TAM_INLINE uint64_t take_positions(uint32_t *out, uint64_t word, uint32_t base, size_t count)
{
    TAM_UNROLL
    for (size_t i = 0; i < count; i++, word &= word - 1) {
        /* Volatile, or the compiler gathers these stores in a vector, which is slower. */
        *(volatile uint32_t *)&out[i] = base + (uint32_t)tam_lowest_bit(word | UINT64_C(1) << 63);
    }
    return word;
}

/* As the slot `indices`, given how many rows are selected. */
static TAM_NOINLINE void chunk_indices(uint32_t *out, const uint64_t *mask, size_t n, uint32_t base,
                                       size_t selected)
{
    const size_t words = tam_words(n);

    if (selected > words + words / 2) {
        for (size_t w = 0; w < words; w++, base += 64) {
            const uint64_t word = mask[w];

            if (selected > 3 * words || tam_popcount(word) > 5)
                store_positions(out, word, base);
            else
                take_positions(out, word, base, 5);
            out += tam_popcount(word);
        }
    } else if (selected) {
        for (size_t w = 0; w < words; w++, base += 64) {
            const uint64_t word = mask[w];

            if (take_positions(out, word, base, 2))
                store_positions(out, word, base);
            out += tam_popcount(word);
        }
    }
}

#endif
