/* The steps of the stream's sink that other sinks with batches use too. */
#ifndef TAMIS_SCAN_STREAM_H
#define TAMIS_SCAN_STREAM_H

#include "scan/worker.h"

/* Makes the batch of a morsel's rows that pass. The caller releases it, even on failure. */
TAM_MUST_USE int tam_make_batch(struct tam_worker *worker, struct tam_rows passing,
                                struct ArrowArray *batch, tamis_error *error);

/* Sets *out to the scan's output as the type of such batches, where a projection would look for its
 * arrays in the source's. */
TAM_MUST_USE int tam_batch_type(struct tam_arena *arena, const tamis_scan *scan,
                                struct tam_field *out, tamis_error *error);

#endif
