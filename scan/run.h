/* One run of a scan: its walk, its threads and its figures. */
#ifndef TAMIS_SCAN_RUN_H
#define TAMIS_SCAN_RUN_H

#include "scan/sieve.h"

struct tam_run {
    tamis_scan *scan;
    size_t leg;
    int64_t rows_of_earlier_legs; /* within their windows */
    struct tam_walk walk;
    struct tam_pipeline *pipeline;
    int64_t rows_sieved; /* that passed, in the leg's morsels so far */
};

/* Asks the source whether it can read all that a stream may need. */
TAM_MUST_USE int tam_run_check(tamis_scan *scan, tamis_error *error);

/* The run must not move. It ends with tam_run_finish(), also after a failure. */
TAM_MUST_USE int tam_run_begin(struct tam_run *run, tamis_scan *scan, bool count_only,
                               tamis_error *error);

/* May be called again. */
void tam_run_finish(struct tam_run *run);

/* The result of the next morsel, valid until the next call. NULL once the rows or the limit end. */
TAM_MUST_USE int tam_run_next(struct tam_run *run, struct tam_sieved **out, tamis_error *error);

/* How many rows are known to have passed in this leg, those before the offset included. */
static inline int64_t tam_run_passed(const struct tam_run *run)
{
    return run->walk.passed_over + run->rows_sieved;
}

/* Counts rows as delivered, and makes the run's figures the scan's. */
void tam_run_report(struct tam_run *run, int64_t rows_out);

#endif
