/* Compaction of fixed widths. Include after the tier's compress.h. */
#ifndef TAMIS_KERNELS_GENERIC_COMPACT_H
#define TAMIS_KERNELS_GENERIC_COMPACT_H

#include "kernels/generic/indices.h"

static TAM_INLINE void compact_dense(uint8_t *out, const uint8_t *values, const uint64_t *mask,
                                     size_t words, size_t width)
{
    for (size_t w = 0; w < words; w++, values += 64 * width)
        if (mask[w])
            out = compress_word(out, values, mask[w], width);
}

static TAM_INLINE size_t compact_rows(uint8_t *out, const uint8_t *values, const uint64_t *mask,
                                      size_t n, size_t width)
{
    uint32_t picked[CHUNK_INDICES];
    size_t kept = 0;

    for (size_t rows; n; n -= rows, values += rows * width, mask += rows / 64) {
        rows = tam_chunk_rows(n, CHUNK_ROWS);
        const size_t selected = tam_mask_count(mask, rows);
        uint8_t *to = out + kept * width;

        if (selected == rows) {
            memcpy(to, values, rows * width);
        } else if (worth_compressing(selected, rows, width)) {
            compact_dense(to, values, mask, rows / 64, width);
        } else {
            chunk_indices(picked, mask, rows, 0, selected);
            for (size_t i = 0; i < selected; i++)
                memcpy(to + i * width, values + picked[i] * width, width);
        }
        kept += selected;
    }
    return kept;
}

static size_t compact_8(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 1);
}

static size_t compact_16(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 2);
}

static size_t compact_32(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 4);
}

static size_t compact_64(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 8);
}

static size_t compact_128(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 16);
}

static void install_compact(struct tamis_kernels *kernels)
{
    kernels->compact[TAM_W8] = compact_8;
    kernels->compact[TAM_W16] = compact_16;
    kernels->compact[TAM_W32] = compact_32;
    kernels->compact[TAM_W64] = compact_64;
    kernels->compact[TAM_W128] = compact_128;
}

#endif
