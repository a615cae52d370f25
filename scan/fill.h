/* Makes a batch of an exact size from the shorter ones that a run yields. */
#ifndef TAMIS_SCAN_FILL_H
#define TAMIS_SCAN_FILL_H

#include "scan/scan.h"

/* Yields the next batch, of at most `most_rows` rows, or leaves *out released at the end. */
typedef int tam_next_batch(void *context, size_t most_rows, struct ArrowArray *out);

/* Sets *out to the next `batch_size` rows of the scan, or to the last ones. Leaves it released at
 * the end, and on failure. `type` is from tam_batch_type(). Rows are copied only if they come from
 * several batches. */
TAM_MUST_USE int tam_fill_batch(const tamis_scan *scan, const struct tam_field *type,
                                tam_next_batch *next, void *context, struct ArrowArray *out,
                                tamis_error *error);

/* Turns the reason why one array cannot hold some rows into the failure of `full_batches`. */
TAM_MUST_USE int tam_refuse_full_batch(const tamis_scan *scan, tamis_error *error);

#endif
