/* Runs the blocking calls of a host's storage on threads of their own. So several are under way at
 * once, and whoever waits for one can give up. A thread ends as soon as it finds nothing to do.
 *
 * The queue's lock guards all the state of its storage. Functions here are called with it held,
 * unless they say otherwise. */
#ifndef TAMIS_FORMATS_REMOTE_QUEUE_H
#define TAMIS_FORMATS_REMOTE_QUEUE_H

#include <pthread.h>
#include <sys/types.h>

#include "base/ref.h"
#include "formats/remote/host.h"

/* The first member of each kind of request. A request that nobody but the queue refers to any more
 * is not run. */
struct tam_request {
    struct tam_ref ref;
    struct tam_request *next;
    int (*run)(struct tam_request *request); /* without the lock; it writes to `error` */
    enum { TAM_UNSENT, TAM_QUEUED, TAM_RUNNING, TAM_DONE } state;
    int64_t started_ms;
    int status;
    tamis_error error;
};

struct tam_queue {
    pthread_mutex_t lock;
    pthread_cond_t has_changed;
    _Atomic pid_t process; /* in which the threads run */
    const struct tam_host *host;
    struct tam_request *first;
    int n_threads;
    int64_t progress_ms; /* when a request last ended */
    void (*on_close)(struct tam_queue *queue);
};

/* Monotonic time. Needs no lock. */
int64_t tam_now_ms(void);

void tam_queue_init(struct tam_queue *queue, const struct tam_host *host);

/* Takes the lock. That fails only in a child of fork(), if the queue was in use. */
TAM_MUST_USE int tam_queue_lock(struct tam_queue *queue, tamis_error *error);

static inline void tam_queue_unlock(struct tam_queue *queue)
{
    pthread_mutex_unlock(&queue->lock);
}

/* Queues a request that is unsent, and keeps a reference to it until it is done. */
void tam_queue_send(struct tam_queue *queue, struct tam_request *request);

/* Sends a request ahead of all others, unless it has started. */
void tam_queue_hurry(struct tam_queue *queue, struct tam_request *request);

/* Waits for a request, and returns its status, or else ECANCELED or ETIMEDOUT. It lets go of the
 * lock meanwhile, so the caller must hold a reference. */
TAM_MUST_USE int tam_queue_await(struct tam_queue *queue, struct tam_request *request,
                                 tamis_error *error);

/* Lets go of the lock for good. Whichever thread is the last to use the queue calls `on_close`. */
void tam_queue_close(struct tam_queue *queue, void (*on_close)(struct tam_queue *queue));

#endif
