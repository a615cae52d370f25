/* Compaction of fixed widths. Include after the tier's compress.h. */
#ifndef TAMIS_KERNELS_GENERIC_COMPACT_H
#define TAMIS_KERNELS_GENERIC_COMPACT_H

#include "kernels/generic/indices.h"
#include "kernels/slots/compact.h"

/* With several streams, takes both halves in step. The first then ends with junk over the start of
 * the second, which is copied again. */
static TAM_INLINE void compact_dense(uint8_t *out, const uint8_t *values, const uint64_t *mask,
                                     size_t words, size_t width)
{
    const size_t half = TAM_STREAMS == 1 || width < 4 ? words : (words + 1) / 2;
    uint8_t *const middle = half < words ? out + tam_mask_count(mask, 64 * half) * width : out;
    uint8_t *second = middle;

    for (size_t w = 0; w < half; w++) {
        if (mask[w])
            out = compress_word(out, values + w * 64 * width, mask[w], width);
        if (half + w < words && mask[half + w])
            second = compress_word(second, values + (half + w) * 64 * width, mask[half + w], width);
    }

    const uint8_t *const spoilt = middle + compress_rows(width) * width;

    second = middle;
    for (size_t w = half; w < words && second < spoilt; w++)
        for (uint64_t left = mask[w]; left && second < spoilt; left &= left - 1, second += width)
            memcpy(second, values + (64 * w + tam_lowest_bit(left)) * width, width);
}

/* Two halves in step, which halves the turns of the loop. */
static TAM_INLINE void copy_picked(uint8_t *out, const uint8_t *values, const uint32_t *picked,
                                   size_t count, size_t width)
{
    for (size_t i = 0, j = count / 2; j < count; i++, j++) {
        memcpy(out + i * width, values + picked[i] * width, width);
        memcpy(out + j * width, values + picked[j] * width, width);
    }
}

static TAM_INLINE size_t compact_chunks(uint8_t *out, const uint8_t *values, const uint64_t *mask,
                                        size_t n, size_t width)
{
    uint32_t picked[CHUNK_INDICES];
    size_t kept = 0;

    for (size_t rows; n; n -= rows, values += rows * width, mask += rows / 64) {
        rows = tam_chunk_rows(n, CHUNK_ROWS);
        size_t selected = tam_mask_count(mask, rows);
        uint8_t *to = out + kept * width;

        if (selected == rows) {
            memcpy(to, values, rows * width);
        } else if (worth_compressing(selected, rows, width)) {
            compact_dense(to, values, mask, rows / 64, width);
        } else {
            rows = pick_rows(picked, mask, n, &selected);
            copy_picked(to, values, picked, selected, width);
        }
        kept += selected;
    }
    return kept;
}

enum {
    /* An input of this size, with an output of a quarter of it or more, outgrows most caches. */
    STREAM_BYTES = 16 << 20,
    STAGE_BYTES = 512, /* longer bursts of stores hold up the loads */
};

/* Compacts 64 rows of which many are selected, and returns their size. Needs slack. */
static TAM_INLINE size_t stage_word(uint8_t *out, const uint8_t *values, uint64_t word,
                                    size_t width)
{
    uint8_t *end = out;

    prefetch_lines_after(values, 64 * width);
    if (compress_rows(width))
        return (size_t)(compress_word(out, values, word, width) - out);
    _Pragma("GCC unroll 8") for (size_t i = 0; i < 64; i++, word >>= 1)
    {
        memcpy(end, values + i * width, width);
        end += (word & 1) * width;
    }
    return (size_t)(end - out);
}

static TAM_INLINE size_t piece_rows(size_t width)
{
    return TAM_MAX(STAGE_BYTES / width, 64);
}

/* An ordinary store first reads its cache line from memory. A large output is made in L1, a piece
 * at a time, and then written with stores that do not. */
static TAM_INLINE size_t compact_rows(uint8_t *out, const uint8_t *values, const uint64_t *mask,
                                      size_t n, size_t width)
{
    const bool streams = VEC_STREAMS && n * width >= STREAM_BYTES && (uintptr_t)out % 64 == 0 &&
                         tam_mask_count(mask, n) >= n / 4;
    _Alignas(64) uint8_t staged[64 + 64 * 16 + TAM_SLACK];
    size_t written = 0, waiting = 0, row = 0;

    while (streams && row + piece_rows(width) <= n) {
        for (const size_t end = row + piece_rows(width); row < end; row += 64)
            waiting += stage_word(staged + waiting, values + row * width, mask[row / 64], width);

        const size_t whole = waiting / 64 * 64;

        for (size_t at = 0; at < whole; at += VEC_BYTES)
            vec_stream(out + written + at, vec_load(staged + at));
        TAM_UNROLL
        for (size_t at = 0; at < 64; at += VEC_BYTES)
            vec_store(staged + at, vec_load(staged + whole + at));
        written += whole;
        waiting -= whole;
    }
    if (streams) {
        vec_stream_end();
        memcpy(out + written, staged, waiting);
        written += waiting;
        out += written;
        values += row * width;
        mask += row / 64;
    }
    return written / width + compact_chunks(out, values, mask, n - row, width);
}

#include "kernels/generic/compact_slots.h"

#endif
