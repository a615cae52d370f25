/* Vector loops take whole words of 64 rows. The rows left over are a chunk of their own. */
#ifndef TAMIS_KERNELS_CHUNK_H
#define TAMIS_KERNELS_CHUNK_H

#include "base/bits.h"

/* Room for 64 rows of the widest type. */
struct tam_padded {
    _Alignas(64) uint8_t bytes[64 * 32];
};

/* How many of the rows `left` to take next: whole words up to `most` rows, or the last few. */
static inline size_t tam_chunk_rows(size_t left, size_t most)
{
    return left < 64 ? left : TAM_MIN(left / 64 * 64, most);
}

/* Most CPUs read memory fastest as one ascending stream. For those that do better with several,
 * some families are built a second time with a larger TAM_STREAMS. */
#ifndef TAM_STREAMS
#define TAM_STREAMS 1
#endif

/* The most rows to cut into streams at once. Shorter streams end before the CPU is up to speed, and
 * those that lie megabytes apart were timed slower than one. */
static inline size_t tam_stream_rows(size_t width)
{
    return ((size_t)256 << 10) / width;
}

/* A loop with several streams cuts its words into parts of this many, and takes one of each in
 * turn:
 *
 *     for (size_t turn = 0; turn < part; turn++)
 *         for (size_t w = turn; w < words; w += part)
 *
 * With one stream, the outer loop folds away. */
static inline size_t tam_stream_words(size_t words)
{
    return TAM_STREAMS == 1 ? 1 : (words + TAM_STREAMS - 1) / TAM_STREAMS;
}

static inline size_t tam_mask_count(const uint64_t *mask, size_t n)
{
    size_t count = 0;

    for (size_t w = 0; w < tam_words(n); w++)
        count += tam_popcount(mask[w]);
    return count;
}

#endif
