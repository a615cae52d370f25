/* The inverse of compaction: puts values that lie end to end at the set bits of a mask of n slots,
 * and leaves the other slots blank. Formats such as Parquet store nothing for a null, whereas Arrow
 * has a slot for it. */
#ifndef TAMIS_ENCODING_SPREAD_H
#define TAMIS_ENCODING_SPREAD_H

#include <stddef.h>
#include <stdint.h>

void tam_spread_words(void *out, const void *words, size_t width, const uint64_t *mask, size_t n);
void tam_spread_bits(uint64_t *out, const void *bits, const uint64_t *mask, size_t n);

/* Writes n + 1 offsets of 4 or 8 bytes. A blank slot is empty. */
void tam_spread_offsets(void *out, const void *offsets, size_t width, const uint64_t *mask,
                        size_t n);

#endif
