/* What the compress.h of every tier gives to the shared loops: moving selected lanes together. */
#ifndef TAMIS_KERNELS_GENERIC_COMPRESS_H
#define TAMIS_KERNELS_GENERIC_COMPRESS_H

/* The rows that compress_step() takes, or 0 if copying by index is as fast at this width. */
static TAM_INLINE size_t compress_rows(size_t width);

/* Copies the rows that `bits` selects, then junk up to compress_rows() of them. */
static TAM_INLINE void compress_step(uint8_t *out, const uint8_t *values, uint64_t bits,
                                     size_t width);

/* The set bits among those of one step. */
static TAM_INLINE size_t step_popcount(uint64_t bits);

/* Writes base + i for each set bit i, then up to TAM_SLACK bytes of junk. */
static TAM_INLINE void store_positions(uint32_t *out, uint64_t word, uint32_t base);

/* For lanes of 4 or 8 bytes: the running sums, and the last lane in every lane. */
static TAM_INLINE vec vec_prefix_sums(vec v, size_t width);
static TAM_INLINE vec vec_last(vec v, size_t width);

static TAM_INLINE size_t compress_steps(size_t width)
{
    return compress_rows(width) ? 64 / compress_rows(width) : 0;
}

/* Copies the selected among 64 rows, and returns the end of them. Needs slack. */
static TAM_INLINE uint8_t *compress_word(uint8_t *out, const uint8_t *values, uint64_t word,
                                         size_t width)
{
    const size_t rows = compress_rows(width);

    TAM_UNROLL
    for (size_t i = 0; i < compress_steps(width); i++) {
        const uint64_t bits = word >> i * rows & tam_low_bits(rows);

        compress_step(out, values + i * rows * width, bits, width);
        out += step_popcount(bits) * width;
    }
    return out;
}

/* Whether compress_word() beats copying by index: a step costs about as much as a row does. */
static TAM_INLINE bool worth_compressing(size_t selected, size_t rows, size_t width)
{
    return compress_steps(width) && rows >= 64 && selected > rows / 64 * compress_steps(width);
}

#endif
