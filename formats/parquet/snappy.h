/* Decompresses Snappy's raw format, several blocks at a time.
 *
 * Where one element of a block starts depends on the one before, so a single block leaves most of a
 * core idle. Taking one element from each of several blocks in turn fills it. A lone block has the
 * ends of its elements found ahead, which gains nearly as much. */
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
    bool is_prefix; /* only the first `size` bytes are wanted, and the input yields more */
};

/* Decompresses up to TAM_SNAPPY_BLOCKS untrusted blocks. Returns false if any is malformed, or does
 * not have its size. */
bool tam_snappy_inflate(const struct tam_inflation *blocks, size_t n);

#endif
