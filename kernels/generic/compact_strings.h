/* Compaction of strings. Include after the tier's compress.h. */
#ifndef TAMIS_KERNELS_GENERIC_COMPACT_STRINGS_H
#define TAMIS_KERNELS_GENERIC_COMPACT_STRINGS_H

#include "kernels/generic/indices.h"
#include "kernels/slots/compact.h"

/* Writes the lengths of the selected rows. Needs slack. */
static TAM_INLINE void compress_lengths(uint8_t *out, const uint8_t *offsets, const uint64_t *mask,
                                        size_t words, size_t width)
{
    for (size_t w = 0; w < words; w++, offsets += 64 * width) {
        _Alignas(64) uint8_t lengths[64 * 8];

        TAM_UNROLL
        for (size_t i = 0; i < 64 * width; i += VEC_BYTES)
            vec_store(lengths + i,
                      vec_sub(vec_load(offsets + i + width), vec_load(offsets + i), width));
        out = compress_word(out, lengths, mask[w], width);
    }
}

/* Turns lengths into the ends of strings laid from `start`. Needs slack. */
static TAM_INLINE void sum_lengths(uint8_t *lengths, size_t n, size_t start, size_t width)
{
    vec before = vec_splat(start, width);

    for (size_t i = 0; i < n * width; i += VEC_BYTES) {
        const vec sums = vec_prefix_sums(vec_load(lengths + i), width);

        vec_store(lengths + i, vec_add(before, sums, width));
        before = vec_add(before, vec_last(sums, width), width);
    }
}

static TAM_INLINE size_t offset_rows(uint8_t *out, const uint8_t *offsets, const uint64_t *mask,
                                     size_t n, size_t width)
{
    uint32_t picked[CHUNK_INDICES];
    size_t end = 0;

    tam_store_int(out, 0, width, 0);
    for (size_t rows; n; n -= rows, offsets += rows * width, mask += rows / 64) {
        rows = tam_chunk_rows(n, CHUNK_ROWS);
        size_t selected = tam_mask_count(mask, rows);

        if (worth_compressing(selected, rows, width)) {
            compress_lengths(out + width, offsets, mask, rows / 64, width);
            sum_lengths(out + width, selected, end, width);
            end = tam_load_uint(out, selected, width);
        } else {
            rows = pick_rows(picked, mask, n, &selected);
            for (size_t i = 0; i < selected; i++) {
                const size_t row = picked[i];

                end += tam_load_uint(offsets, row + 1, width) - tam_load_uint(offsets, row, width);
                tam_store_int(out, i + 1, width, (int64_t)end);
            }
        }
        out += selected * width;
    }
    return end;
}

/* Finds the rows at which runs of selected rows start and end, in turn. Returns how many. */
static TAM_INLINE size_t find_edges(uint32_t *out, const uint64_t *mask, size_t n)
{
    uint64_t edges[CHUNK_ROWS / 64], before = 0;
    size_t count = 0;

    for (size_t w = 0; w < tam_words(n); w++) {
        edges[w] = mask[w] ^ (mask[w] << 1 | before);
        before = mask[w] >> 63;
        count += tam_popcount(edges[w]);
    }
    chunk_indices(out, edges, n, 0, count);
    out[count] = (uint32_t)n;
    return count + before;
}

/* Copies 64 bytes at a time, so up to 64 too many. */
static TAM_INLINE void copy_loosely(uint8_t *out, const uint8_t *in, size_t size)
{
    size_t done = 0;

    do {
        TAM_UNROLL
        for (size_t i = 0; i < VEC_GROUPS; i++, done += VEC_BYTES)
            vec_store(out + done, vec_load(in + done));
    } while (done < size);
}

static TAM_INLINE uint8_t *copy_bytes(uint8_t *out, const uint8_t *data, size_t start, size_t end,
                                      size_t limit)
{
    if (end + 64 <= limit)
        copy_loosely(out, data + start, end - start);
    else if (end > start) /* data may be NULL when every string is empty */
        memcpy(out, data + start, end - start);
    return out + (end - start);
}

/* Strings that lie far apart are two cache misses each, so both are asked for ahead. */
static TAM_INLINE uint8_t *copy_scattered(uint8_t *out, const uint8_t *data, const uint8_t *offsets,
                                          const uint32_t *picked, size_t count, size_t limit,
                                          size_t width)
{
    enum { AHEAD = 12 };

    for (size_t i = 0; i < count; i++) {
        if (i + 2 * AHEAD < count && limit) {
            const uint8_t *soon = data + tam_load_uint(offsets, picked[i + AHEAD], width);

            __builtin_prefetch(offsets + picked[i + 2 * AHEAD] * width);
            __builtin_prefetch(soon);
            __builtin_prefetch(soon + TAM_MIN(63, data + limit - soon));
        }
        out = copy_bytes(out, data, tam_load_uint(offsets, picked[i], width),
                         tam_load_uint(offsets, picked[i] + 1, width), limit);
    }
    return out;
}

/* Selected neighbours are neighbours in the data too, so a run of them is one copy. */
static TAM_INLINE void byte_rows(uint8_t *out, const uint8_t *data, const uint8_t *offsets,
                                 const uint64_t *mask, size_t n, size_t width)
{
    const size_t limit = n ? tam_load_uint(offsets, n, width) : 0;
    uint32_t edges[CHUNK_INDICES];

    for (size_t rows, count; n; n -= rows, offsets += rows * width, mask += rows / 64) {
        rows = TAM_MIN(n, CHUNK_ROWS);
        if (tam_mask_count(mask, rows) < rows / 16) {
            rows = pick_rows(edges, mask, n, &count);
            out = copy_scattered(out, data, offsets, edges, count, limit, width);
            continue;
        }
        count = find_edges(edges, mask, rows);
        for (size_t i = 0; i < count; i += 2)
            out = copy_bytes(out, data, tam_load_uint(offsets, edges[i], width),
                             tam_load_uint(offsets, edges[i + 1], width), limit);
    }
}

#include "kernels/generic/compact_strings_slots.h"

#endif
