/* Decompresses Snappy's raw format, several blocks at a time.
 *
 * Where one element of a block starts depends on the one before, so a single block leaves most of a
 * core idle. Taking one element from each of several blocks in turn fills it. */
#ifndef TAMIS_FORMATS_PARQUET_SNAPPY_H
#define TAMIS_FORMATS_PARQUET_SNAPPY_H

#include <stdbool.h>

#include "base/bytes.h"

/* More blocks than this would not fit the registers of x86-64. */
#define TAM_SNAPPY_BLOCKS 4

/* Compressed bytes, and the room for exactly what they should yield. `out` needs slack. */
struct tam_inflation {
    struct tam_bytes input;
    uint8_t *out;
    size_t size;
};

/* Decompresses up to TAM_SNAPPY_BLOCKS untrusted blocks. Returns false if any is malformed, or does
 * not have its size. */
bool tam_snappy_inflate(const struct tam_inflation *blocks, size_t n);

#endif
