/* A run: one execution of a scan into a sink. It goes through the scan's splits in turn, each with
 * an iterator that yields its morsels and a scheduler that has them filtered. */
#ifndef TAMIS_SCAN_RUN_H
#define TAMIS_SCAN_RUN_H

#include "scan/worker.h"

struct tam_run {
    tamis_scan *scan;
    struct tam_work work;
    struct tam_row_range *range;    /* the only rows to scan, or NULL */
    size_t split;                   /* the one being scanned */
    int64_t rows_of_earlier_splits; /* that they kept after their offset and limit */
    struct tam_morsel_iterator iterator;
    struct tam_scheduler *scheduler;
    int64_t passed_in_morsels; /* of this split, so far */
};

/* Comes before tam_run_begin(). Has the reader note the versions of the files that the run may
 * open. If the sink reads rows, also asks the reader whether it can read all that it may need. */
TAM_MUST_USE int tam_run_prepare(tamis_scan *scan, const struct tam_sink *sink, tamis_error *error);

/* Borrows the scan and the sink. The run must not move. It ends with tam_run_finish(), also after a
 * failure. */
TAM_MUST_USE int tam_run_begin(struct tam_run *run, tamis_scan *scan, const struct tam_sink *sink,
                               tamis_error *error);

/* The same for one range of a scan that tam_check_divisible() allows. Borrows the range too, and
 * takes NULL for all rows. */
TAM_MUST_USE int tam_run_begin_range(struct tam_run *run, tamis_scan *scan,
                                     const struct tam_sink *sink, struct tam_row_range *range,
                                     tamis_error *error);

/* Stops the run's threads and closes its fragments. May be called again. */
void tam_run_finish(struct tam_run *run);

/* Sets *out to the sink's result for the next morsel, which is valid until the next call, or to
 * NULL once the rows end or the limit is met. */
TAM_MUST_USE int tam_run_next(struct tam_run *run, struct tam_morsel_result **out,
                              tamis_error *error);

/* Which of the passing rows of the latest result lie after the offset and within the limit. */
struct tam_span tam_run_window(const struct tam_run *run, const struct tam_morsel_result *latest);

/* How many rows so far have passed, and lie after the offset and within the limit. */
int64_t tam_run_rows_out(const struct tam_run *run);

/* Adds to the rows delivered, and publishes the run's statistics as the scan's. A run that only
 * counts has delivered all the rows that it has counted. */
void tam_run_report(struct tam_run *run, int64_t rows_out);

#endif
