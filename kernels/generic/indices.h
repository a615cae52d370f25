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

/* Does what the slot `indices` does, given how many rows are selected. */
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

/* Picks from sparse chunks until there is enough to keep many cache misses under way. Returns the
 * rows that it covered, and sets *count. */
static TAM_INLINE size_t pick_rows(uint32_t picked[CHUNK_INDICES], const uint64_t *mask, size_t n,
                                   size_t *count)
{
    enum { MOST_ROWS = 256 * CHUNK_ROWS };
    size_t done = 0;

    *count = 0;
    for (size_t rows; done < TAM_MIN(n, MOST_ROWS); done += rows) {
        rows = tam_chunk_rows(n - done, CHUNK_ROWS);

        const size_t selected = tam_mask_count(mask + done / 64, rows);

        if (done && (*count + selected > CHUNK_ROWS || selected > rows / 8))
            break;
        chunk_indices(picked + *count, mask + done / 64, rows, (uint32_t)done, selected);
        *count += selected;
    }
    return done;
}

#endif
