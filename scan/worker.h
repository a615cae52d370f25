/* One thread's work on a morsel: read the columns that the filter needs, evaluate it, and hand the
 * rows that pass to the sink. Other columns are read only when the sink asks for them. */
#ifndef TAMIS_SCAN_WORKER_H
#define TAMIS_SCAN_WORKER_H

#include "filter/eval/eval.h"
#include "scan/sink.h"

/* What the workers of a run share. */
struct tam_work {
    const tamis_scan *scan;
    const struct tam_sink *sink;
};

/* The task that filters each morsel into the sink's result. It borrows `work`. */
struct tam_task tam_worker_task(const struct tam_work *work);

/* One thread's state. A sink may look at `scan` and `morsel`. */
struct tam_worker {
    struct tam_eval_input input; /* first, so that its `load` can find the worker */
    const tamis_scan *scan;
    struct tam_evaluator evaluator;
    struct tam_arena arena;

    /* By position in the schema: the filter's projection of a column, and the array once read. */
    const struct tam_field **fields;
    const struct ArrowArray **arrays;
    struct tam_held **held;

    bool has_output; /* the sink reads columns */
    bool few_passed; /* in the morsel before */
    struct tam_morsel *morsel;
    const uint64_t *mask; /* the rows of the morsel that may still pass */
    struct tam_morsel_result *result;
};

/* Gets a column of the scan's projection, reading it unless the filter has. `passing` is what
 * `consume` was given. The array has either all the rows of the morsel or only those that pass, so
 * *rows tells where these are in it. The caller releases *out. */
TAM_MUST_USE int tam_worker_column(struct tam_worker *worker, const struct tam_field *field,
                                   struct tam_rows passing, struct tam_held **out,
                                   struct tam_rows *rows, tamis_error *error);

#endif
