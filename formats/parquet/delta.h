/* Decodes DELTA_BINARY_PACKED: integers as their differences, bit-packed in miniblocks. */
#ifndef TAMIS_FORMATS_PARQUET_DELTA_H
#define TAMIS_FORMATS_PARQUET_DELTA_H

#include "base/varint.h"

/* Takes exactly n integers of `width` bytes, 4 or 8, from the reader. Returns false if they are
 * malformed, or of another number. */
bool tam_delta_take(struct tam_byte_reader *reader, void *out, size_t width, size_t n);

#endif
