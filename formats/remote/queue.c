#include "formats/remote/queue.h"

#include <time.h>
#include <unistd.h>

#include "base/wait.h"
#include "scan/scheduler.h"

int64_t tam_now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void tam_queue_init(struct tam_queue *queue, const struct tam_host *host)
{
    *queue = (struct tam_queue){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, getpid(),
                                .host = host};
}

int tam_queue_lock(struct tam_queue *queue, tamis_error *error)
{
    if (queue->process != getpid() && !pthread_mutex_trylock(&queue->lock)) {
        if (!queue->n_threads)
            queue->process = getpid();
        tam_queue_unlock(queue);
    }
    if (queue->process != getpid())
        return TAM_FAIL(error, EINVAL, "its storage was in use at a fork: make another");
    pthread_mutex_lock(&queue->lock);
    return 0;
}

static void unlock_or_close(struct tam_queue *queue)
{
    const bool is_last = queue->on_close && !queue->n_threads;

    tam_queue_unlock(queue);
    if (is_last) {
        pthread_cond_destroy(&queue->has_changed);
        pthread_mutex_destroy(&queue->lock);
        queue->on_close(queue);
    }
}

void tam_queue_close(struct tam_queue *queue, void (*on_close)(struct tam_queue *queue))
{
    queue->on_close = on_close;
    unlock_or_close(queue);
}

static void *serve(void *argument)
{
    struct tam_queue *queue = argument;

    pthread_mutex_lock(&queue->lock);
    for (struct tam_request *request; (request = queue->first); tam_release(&request->ref)) {
        queue->first = request->next;
        if (request->ref.count == 1)
            continue;
        request->state = TAM_RUNNING;
        request->started_ms = tam_now_ms();
        tam_queue_unlock(queue);

        const int status = request->run(request);

        pthread_mutex_lock(&queue->lock);
        request->status = status;
        request->state = TAM_DONE;
        queue->progress_ms = tam_now_ms();
        pthread_cond_broadcast(&queue->has_changed);
    }
    queue->n_threads--;
    unlock_or_close(queue);
    return NULL;
}

/* The link that leads to a queued request, or for NULL the last link. */
static struct tam_request **link_to(struct tam_queue *queue, const struct tam_request *request)
{
    struct tam_request **link = &queue->first;

    while (*link != request)
        link = &(*link)->next;
    return link;
}

/* No thread ever idles, so each request starts a new one, up to the limit. */
void tam_queue_send(struct tam_queue *queue, struct tam_request *request)
{
    pthread_t thread;

    if (queue->n_threads < queue->host->calls.max_calls &&
        tam_thread_start(&thread, serve, queue)) {
        pthread_detach(thread);
        queue->n_threads++;
    }
    if (!queue->n_threads) {
        request->status = TAM_FAIL(&request->error, ENOMEM, "out of memory, or of threads");
        request->state = TAM_DONE;
        return;
    }
    tam_retain(&request->ref);
    request->state = TAM_QUEUED;
    request->next = NULL;
    *link_to(queue, NULL) = request;
}

void tam_queue_hurry(struct tam_queue *queue, struct tam_request *request)
{
    if (request->state == TAM_UNSENT)
        tam_queue_send(queue, request);
    if (request->state == TAM_QUEUED) {
        *link_to(queue, request) = request->next;
        request->next = queue->first;
        queue->first = request;
    }
}

static bool is_interrupted(struct tam_queue *queue)
{
    const struct tam_host *host = queue->host;

    tam_queue_unlock(queue);

    const bool gives_up =
        tam_waiter_gives_up() || (host->calls.interrupted && host->calls.interrupted(host->state));

    pthread_mutex_lock(&queue->lock);
    return gives_up;
}

int tam_queue_await(struct tam_queue *queue, struct tam_request *request, tamis_error *error)
{
    const int64_t start = tam_now_ms(), timeout = queue->host->calls.timeout_ms;

    tam_queue_hurry(queue, request);
    while (request->state != TAM_DONE) {
        /* A request that waits its turn is not slow while others get done. */
        const int64_t since = request->state == TAM_RUNNING ? request->started_ms
                                                            : TAM_MAX(start, queue->progress_ms);

        if (tam_now_ms() - since > timeout)
            return TAM_FAIL(error, ETIMEDOUT, "the storage gave no answer within %g seconds",
                            (double)timeout / 1000);
        if (is_interrupted(queue))
            return TAM_FAIL(error, ECANCELED, "interrupted");
        if (request->state != TAM_DONE)
            tam_wait_briefly(&queue->has_changed, &queue->lock);
    }
    return request->status ? TAM_FAIL_AS(error, request->status, &request->error) : 0;
}
