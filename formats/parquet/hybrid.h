/* Parquet's mix of repeated and bit-packed runs, in which it stores levels, dictionary codes and
 * booleans.
 *
 * Runs are often short, and a kernel would spend its time on starting each. So a page's runs are
 * first joined into one packed array, of the same number of bits. That costs little more than a
 * copy. The kernels then test or unpack any rows of it in one call, and a single value can be
 * fetched from its position. With one bit for each value, the array is an Arrow bitmap. */
#ifndef TAMIS_FORMATS_PARQUET_HYBRID_H
#define TAMIS_FORMATS_PARQUET_HYBRID_H

#include <stdbool.h>

#include "base/bytes.h"

/* Writes the first n values of the runs end to end, each in `bits` bits, from 1 to 32. `out` needs
 * slack, and the rest of its last word is cleared. Returns false if the runs are malformed, or end
 * too soon. */
bool tam_hybrid_join(uint8_t *out, struct tam_bytes runs, size_t bits, size_t n);

/* Whether the runs begin by repeating a value of up to 8 bits at least n times. */
bool tam_hybrid_repeats(struct tam_bytes runs, uint8_t value, size_t n);

#endif
