/* Long waits that can be given up. A run tells each of its threads when to give up, so that code
 * far below it, which waits for a slow storage, need not know of runs. */
#ifndef TAMIS_BASE_WAIT_H
#define TAMIS_BASE_WAIT_H

#include <pthread.h>
#include <stdbool.h>

struct tam_waiter {
    bool (*gives_up)(void *context); /* may be NULL */
    void *context;
};

/* Sets the calling thread's waiter, and returns the one before, which the caller puts back. */
struct tam_waiter tam_waiter_swap(struct tam_waiter waiter);

/* Whether this thread's wait should end. It may call the host, so hold no lock. */
bool tam_waiter_gives_up(void);

/* As pthread_cond_wait(), but returns soon enough for an interruption to feel immediate. */
void tam_wait_briefly(pthread_cond_t *condition, pthread_mutex_t *lock);

#endif
