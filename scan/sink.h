/* A sink is what a run does with the rows that pass: stream.c turns them into batches, and count.c
 * counts them.
 *
 * A sink works in two steps. Its `consume` runs on the worker threads, and reduces the rows of one
 * morsel to a result. The sink's owner then pulls those results in row order with tam_run_next(),
 * applies the offset and the limit, and combines or delivers them. */
#ifndef TAMIS_SCAN_SINK_H
#define TAMIS_SCAN_SINK_H

#include "arrow/select.h"
#include "scan/scan.h"

struct tam_worker;

/* The first member of a sink's result for one morsel. The worker fills it in. */
struct tam_morsel_result {
    size_t count;  /* of the rows that pass */
    bool was_read; /* whether any column of the morsel was */
};

/* A sink with parameters has this as the first member of its own struct. */
struct tam_sink {
    /* Fills in the rest of a zeroed result from the rows of a morsel that pass, of which there is
     * at least one. It gets columns from tam_worker_column(). After EOVERFLOW the morsel is cut,
     * and each piece is consumed anew.
     *
     * NULL for a sink that needs only the number of rows. Rows that are known to pass are then
     * counted without a morsel, and whole fragments without being opened. */
    int (*consume)(const struct tam_sink *sink, struct tam_worker *worker, struct tam_rows passing,
                   struct tam_morsel_result *result, tamis_error *error);
    size_t result_size;
    /* Optional. Frees what `consume` left in a result, also after a failure or if it never ran. */
    void (*free_result)(void *result);
};

#endif
