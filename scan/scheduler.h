/* The scheduler runs a task on each morsel of an iterator, on several threads, and hands the
 * results to one consumer in row order. The consumer is the thread that calls tam_scheduler_next().
 * It advances the iterator, and works on morsels too rather than wait. Only a few morsels are under
 * way at a time, so memory is bounded however slow the consumer.
 *
 * A morsel whose work fails with EOVERFLOW is cut in half and tried again, down to a single row.
 * Later morsels are cut to the size that worked, which grows back while they turn out small. */
#ifndef TAMIS_SCAN_SCHEDULER_H
#define TAMIS_SCAN_SCHEDULER_H

#include <pthread.h>

#include "scan/iterator.h"

struct tam_scheduler;

/* What to do with each morsel. */
struct tam_task {
    /* Fills in a zeroed result. `worker` is the thread's own state, zeroed at first. */
    int (*work)(const void *context, void *worker, struct tam_morsel *morsel, void *result,
                tamis_error *error);
    /* Optional, each. They free what `work` left in a thread's state and in a result, also after it
     * failed. They may be given one that is still zeroed. */
    void (*free_worker)(void *worker);
    void (*free_result)(void *result);
    size_t worker_size, result_size;
    size_t most_rows; /* of a morsel; see tam_morsel_fit() */
    const void *context;
};

/* Checks control->threads, and replaces 0 by the number of CPUs that the process may use. */
TAM_MUST_USE int tam_resolve_threads(struct tam_run_control *control, tamis_error *error);

/* Starts a thread with signals blocked, so that the host's threads get them. False if it cannot. */
bool tam_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* Borrows the iterator. No thread starts until there is enough to do. */
TAM_MUST_USE int tam_scheduler_new(struct tam_morsel_iterator *iterator,
                                   const struct tam_task *task,
                                   const struct tam_run_control *control,
                                   struct tam_scheduler **out, tamis_error *error);

/* Waits for the morsels that threads have begun, and drops the others. Accepts NULL. */
void tam_scheduler_free(struct tam_scheduler *scheduler);

/* Gives the next morsel and its result, both valid until the next call; *result is NULL after the
 * last. A failure is reported at its place in row order, and ends the scheduler's use. */
TAM_MUST_USE int tam_scheduler_next(struct tam_scheduler *scheduler,
                                    const struct tam_morsel **morsel, void **result,
                                    tamis_error *error);

#endif
