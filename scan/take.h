/* A take is a scan of the rows at given addresses, in the order given. It runs as a scan of the
 * ranges that they form, copies their rows, and then gathers its batches from the copies. */
#ifndef TAMIS_SCAN_TAKE_H
#define TAMIS_SCAN_TAKE_H

#include "scan/scan.h"

/* Sets the scan's `take`, and the ranges and the fragments of its spec. */
TAM_MUST_USE int tam_take_plan(tamis_scan *scan, const tamis_scan_options *options,
                               tamis_error *error);

/* tamis_scan_stream() and tamis_scan_count(), for a scan that has a `take`. */
TAM_MUST_USE int tam_take_stream(tamis_scan *scan, struct ArrowArrayStream *out,
                                 tamis_error *error);
TAM_MUST_USE int tam_take_count(tamis_scan *scan, int64_t *count, tamis_error *error);

#endif
