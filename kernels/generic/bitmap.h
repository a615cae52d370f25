/* Bitmap logic, counts and indices. Include after the tier's compress.h. */
#ifndef TAMIS_KERNELS_GENERIC_BITMAP_H
#define TAMIS_KERNELS_GENERIC_BITMAP_H

#include "kernels/generic/indices.h"
#include "kernels/generic/logic.h"
#include "kernels/slots/bitmap.h"

static void logic_copy(uint64_t *mask, const void *bits, size_t offset, size_t n)
{
    logic_rows(mask, bits, offset, n, TAM_COPY);
}

static void logic_and(uint64_t *mask, const void *bits, size_t offset, size_t n)
{
    logic_rows(mask, bits, offset, n, TAM_AND);
}

static void logic_or(uint64_t *mask, const void *bits, size_t offset, size_t n)
{
    logic_rows(mask, bits, offset, n, TAM_OR);
}

static void logic_and_not(uint64_t *mask, const void *bits, size_t offset, size_t n)
{
    logic_rows(mask, bits, offset, n, TAM_AND_NOT);
}

static size_t count(const void *bits, size_t offset, size_t n)
{
    if (!n)
        return 0;

    const size_t lead = TAM_MIN(n, -offset % 8); /* the rows before a whole byte */
    const uint8_t *at = (const uint8_t *)bits + (offset + lead) / 8;
    size_t total = lead ? tam_popcount(tam_load_bits(bits, offset, lead)) : 0;

    n -= lead;
    /* The masks of a block are short, and adding up lanes would take longer than counting them. */
    if (n >= 64 * VEC_BYTES) {
        vec sums = vec_splat(0, 8);
        uint64_t lanes[VEC_BYTES / 8];

        for (; n >= 16 * VEC_BYTES; n -= 16 * VEC_BYTES, at += 2 * VEC_BYTES)
            sums = vec_add(
                sums,
                vec_add(vec_popcount(vec_load(at)), vec_popcount(vec_load(at + VEC_BYTES)), 8), 8);
        vec_store(lanes, sums);
        for (size_t i = 0; i < TAM_COUNT(lanes); i++)
            total += lanes[i];
    }
    for (; n >= 64; n -= 64, at += 8)
        total += tam_popcount(tam_load_uint(at, 0, 8));
    return n ? total + tam_popcount(tam_load_bits(at, 0, n)) : total;
}

static size_t indices(uint32_t *out, const uint64_t *mask, size_t n, uint32_t base)
{
    size_t kept = 0;

    for (size_t row = 0; row < n; row += CHUNK_ROWS) {
        const size_t rows = TAM_MIN(n - row, CHUNK_ROWS);
        const size_t selected = tam_mask_count(mask + row / 64, rows);

        chunk_indices(out + kept, mask + row / 64, rows, base + (uint32_t)row, selected);
        kept += selected;
    }
    return kept;
}

static void install_bitmap(struct tam_bitmap_slots *slots)
{
    slots->logic[TAM_COPY] = logic_copy;
    slots->logic[TAM_AND] = logic_and;
    slots->logic[TAM_OR] = logic_or;
    slots->logic[TAM_AND_NOT] = logic_and_not;
    slots->count = count;
    slots->indices = indices;
}

#endif
