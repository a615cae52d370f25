/* A scan's work on one morsel: read what the filter needs, evaluate it, and only then read the
 * output columns, if any row is left. */
#ifndef TAMIS_SCAN_SIEVE_H
#define TAMIS_SCAN_SIEVE_H

#include "scan/scan.h"

struct tam_sieved {
    size_t count;            /* of rows that pass */
    bool was_read;           /* any column of the morsel */
    struct ArrowArray batch; /* those rows, unless there are none or they are only counted */
};

/* A task whose results are struct tam_sieved. */
struct tam_task tam_sieve_task(const tamis_scan *scan, bool count_only);

#endif
