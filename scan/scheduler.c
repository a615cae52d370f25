#include "scan/scheduler.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/wait.h"
#include "scan/prefetch.h"

enum {
    MOST_THREADS = 256,
    /* Under way for each thread: a few full morsels, or more small ones. */
    MORSELS_AHEAD = 4,
    JOBS_AHEAD = 32,
    /* Queued morsels hold no rows, and a remote storage bounds the bytes that it fetches for them.
     */
    REMOTE_JOBS_AHEAD = 256,
    /* Each job may keep a file open, and a process may have only so many. */
    MOST_FRAGMENTS_AHEAD = 64,
    /* Waking a thread takes microseconds, which less work than either of these does not repay. */
    ROWS_WORTH_A_THREAD = 32768,
    JOBS_WORTH_A_THREAD = 16,
    /* A failed try costs as much as a morsel, so this many must be small before they grow. */
    SMALL_MORSELS_TO_GROW = 8,
    CACHE_LINE = 64,
    /* Work needs 256 KiB. The rest is for callbacks and the host's thread-local variables. */
    LEAST_STACK = 1 << 20,
};

/* A morsel of the iterator, or a piece of one. */
struct job {
    struct job *next; /* in row order */
    struct tam_morsel morsel;
    size_t number; /* of the iterator's morsel */
    enum { WAITING, RUNNING, DONE } state;
    bool is_last_piece;
    bool counts_fragment; /* in fragments_ahead: the last piece of the fragment's first morsel */
    _Alignas(max_align_t) char result[];
};

/* Where a job stands in row order. */
struct order {
    size_t number;
    int64_t start;
};

struct worker {
    struct tam_scheduler *scheduler;
    void *state;
    pthread_t thread;
};

struct tam_scheduler {
    struct tam_task task;
    struct tam_run_control control;
    int n_threads;          /* that were asked for; control.threads falls if fewer can start */
    struct worker *workers; /* the first is the consumer */
    struct tam_arena arena;

    /* The consumer's alone. */
    struct tam_morsel_iterator *iterator;
    struct tam_prefetcher prefetcher;
    size_t n_queued, n_retired; /* morsels of the iterator */
    bool holds_head;            /* since the last call */
    size_t rows_ahead, fragments_ahead;
    int64_t last_fragment;
    int n_started;
    bool was_interrupted;
    pid_t process; /* in which the threads run */

    pthread_mutex_t lock;
    pthread_cond_t has_work, has_result;
    struct job *head, *tail; /* the consumer holds the head, or gets it next */
    struct job *first_waiting, *spare;
    size_t n_waiting, rows_waiting;
    size_t bytes_done; /* of the jobs that are done; each counts at most as a full morsel */
    size_t most_rows;  /* of a job */
    size_t n_small;    /* successive jobs that had room for more rows */
    int n_idle;
    atomic_bool stopping;
    bool was_cut;
    struct order failed; /* the first job that failed, or that the iterator failed to yield */
    int status;
    tamis_error error;
};

static int count_cpus(void)
{
#ifdef CPU_COUNT
    cpu_set_t cpus;

    if (!sched_getaffinity(0, sizeof cpus, &cpus))
        return CPU_COUNT(&cpus);
#endif
    return (int)TAM_MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
}

int tam_resolve_threads(struct tam_run_control *control, tamis_error *error)
{
    if (control->threads < 0)
        return TAM_FAIL(error, EINVAL, "the number of threads is %d", control->threads);
    if (!control->threads)
        control->threads = count_cpus();
    control->threads = TAM_MIN(control->threads, MOST_THREADS);
    return 0;
}

static bool is_remote(const struct tam_scheduler *s)
{
    return s->iterator->spec.source->reader.is_remote;
}

static struct order order_of(const struct job *job)
{
    return (struct order){job->number, job->morsel.start};
}

static bool comes_before(struct order a, struct order b)
{
    return a.number != b.number ? a.number < b.number : a.start < b.start;
}

static size_t weight_of(const struct job *job)
{
    return TAM_MIN(job->morsel.bytes + job->morsel.fixed_bytes, TAM_MORSEL_BYTES);
}

static void clear_result(const struct tam_scheduler *s, struct job *job)
{
    if (s->task.free_result)
        s->task.free_result(job->result);
    memset(job->result, 0, s->task.result_size);
}

/* The functions from here to do_next_job() are called with the lock held. */

static void note_failure(struct tam_scheduler *s, struct order order, int status,
                         const tamis_error *error)
{
    if (comes_before(order, s->failed)) {
        s->failed = order;
        s->status = status;
        s->error = *error;
    }
}

/* Puts a waiting job after `before`, which is NULL only if there is no job. */
static int add_job(struct tam_scheduler *s, struct job *before, const struct job *model,
                   tamis_error *error)
{
    struct job *job = s->spare ? s->spare : calloc(1, sizeof *job + s->task.result_size);

    if (!job)
        return tam_out_of_memory(error);
    s->spare = job->next;
    *job = *model;
    job->state = WAITING;
    job->next = before ? before->next : NULL;
    *(before ? &before->next : &s->head) = job;
    if (!job->next)
        s->tail = job;
    if (!s->first_waiting || comes_before(order_of(job), order_of(s->first_waiting)))
        s->first_waiting = job;
    s->n_waiting++;
    s->rows_waiting += job->morsel.rows;
    return 0;
}

/* Leaves the rows of a running job that are too many to a new one. */
static int cut_job(struct tam_scheduler *s, struct job *job, tamis_error *error)
{
    const size_t rows = s->most_rows;

    if (job->morsel.rows <= rows)
        return 0;

    struct job rest = *job;

    rest.morsel.start += (int64_t)rows;
    rest.morsel.fragment_row += (int64_t)rows;
    rest.morsel.rows -= rows;
    TAM_TRY(add_job(s, job, &rest, error));
    tam_retain(&job->morsel.chunk->ref);
    job->morsel.rows = rows;
    job->is_last_piece = job->counts_fragment = false;
    s->was_cut = true;
    pthread_cond_signal(&s->has_work);
    pthread_cond_signal(&s->has_result);
    return 0;
}

/* Results that wait for the consumer are bounded, but the one that it waits for must go ahead. */
static bool can_claim(const struct tam_scheduler *s)
{
    const struct job *job = s->first_waiting;

    return job && comes_before(order_of(job), s->failed) &&
           (job == s->head || s->bytes_done < 2 * (size_t)s->n_threads * TAM_MORSEL_BYTES);
}

static struct job *claim(struct tam_scheduler *s)
{
    struct job *job = s->first_waiting;

    job->state = RUNNING;
    s->n_waiting--;
    s->rows_waiting -= job->morsel.rows;
    while (s->first_waiting && s->first_waiting->state != WAITING)
        s->first_waiting = s->first_waiting->next;
    return job;
}

static void regrow(struct tam_scheduler *s, const struct tam_morsel *done)
{
    if (done->rows != s->most_rows || s->most_rows == s->task.most_rows)
        return;
    s->n_small = done->bytes < TAM_MORSEL_BYTES / 4 ? s->n_small + 1 : 0;
    if (s->n_small == SMALL_MORSELS_TO_GROW) {
        s->most_rows = TAM_MIN(2 * s->most_rows, s->task.most_rows);
        s->n_small = 0;
    }
}

/* Lets go of the lock while it works. */
static int do_job(struct tam_scheduler *s, const struct worker *worker, struct job *job,
                  tamis_error *error)
{
    for (;;) {
        TAM_TRY(cut_job(s, job, error));
        pthread_mutex_unlock(&s->lock);

        const int status =
            s->task.work(s->task.context, worker->state, &job->morsel, job->result, error);
        const bool is_too_large = status == EOVERFLOW && job->morsel.rows > 1;

        if (is_too_large)
            clear_result(s, job);
        pthread_mutex_lock(&s->lock);
        if (!is_too_large)
            return status;
        job->morsel.bytes = job->morsel.fixed_bytes = 0;
        s->most_rows = TAM_MIN(s->most_rows, (job->morsel.rows + 1) / 2);
        s->n_small = 0;
    }
}

static void do_next_job(struct tam_scheduler *s, const struct worker *worker)
{
    struct job *job = claim(s);
    tamis_error error;
    const int status = do_job(s, worker, job, &error);

    if (status)
        note_failure(s, order_of(job), status, &error);
    else
        regrow(s, &job->morsel);
    job->state = DONE;
    s->bytes_done += weight_of(job);
    pthread_cond_signal(&s->has_result);
}

static bool is_stopping(void *scheduler)
{
    return ((const struct tam_scheduler *)scheduler)->stopping;
}

/* The host may say so only once. */
static bool is_interrupted(void *scheduler)
{
    struct tam_scheduler *s = scheduler;

    return s->was_interrupted = s->was_interrupted || tam_check_interrupt(&s->control, NULL);
}

static void *run_worker(void *argument)
{
    const struct worker *worker = argument;
    struct tam_scheduler *s = worker->scheduler;

    tam_waiter_swap((struct tam_waiter){is_stopping, s});
    pthread_mutex_lock(&s->lock);
    while (!s->stopping) {
        if (can_claim(s)) {
            do_next_job(s, worker);
        } else {
            s->n_idle++;
            pthread_cond_wait(&s->has_work, &s->lock);
            s->n_idle--;
        }
    }
    pthread_mutex_unlock(&s->lock);
    return NULL;
}

/* A line of padding keeps the threads from sharing one. */
static bool init_worker(struct tam_scheduler *s, struct worker *worker)
{
    worker->scheduler = s;
    worker->state = tam_arena_alloc(&s->arena, 1, s->task.worker_size + CACHE_LINE);
    return worker->state;
}

bool tam_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    sigset_t blocked, before;
    size_t stack_size;

    if (pthread_attr_init(&attributes))
        return false;
    if (!pthread_attr_getstacksize(&attributes, &stack_size) && stack_size < LEAST_STACK)
        pthread_attr_setstacksize(&attributes, LEAST_STACK);
    sigfillset(&blocked);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGSEGV);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);

    const bool started = !pthread_create(thread, &attributes, run, argument);

    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

/* If a thread cannot be had, fewer will do. */
static void start_worker(struct tam_scheduler *s)
{
    struct worker *worker = &s->workers[s->n_started];

    s->process = getpid();
    if (init_worker(s, worker) && tam_thread_start(&worker->thread, run_worker, worker))
        s->n_started++;
    else
        s->control.threads = s->n_started;
}

/* A child of fork() has none of the threads, whose work stopped at any point. */
static bool is_orphaned(const struct tam_scheduler *s)
{
    return s->n_started > 1 && s->process != getpid();
}

/* Wakes or starts a thread, and lets go of the lock. */
static void unlock_and_wake(struct tam_scheduler *s, bool needs_help)
{
    const bool has_idle = s->n_idle;

    pthread_mutex_unlock(&s->lock);
    if (needs_help && has_idle)
        pthread_cond_signal(&s->has_work);
    else if (needs_help && s->n_started < s->control.threads)
        start_worker(s);
}

/* The caller holds the lock. The consumer will take one job itself. */
static bool is_worth_a_thread(const struct tam_scheduler *s)
{
    return s->n_waiting > 1 &&
           (s->rows_waiting >= ROWS_WORTH_A_THREAD || s->n_waiting >= JOBS_WORTH_A_THREAD);
}

/* Takes the morsel's reference, even on failure. */
static int enqueue(struct tam_scheduler *s, const struct tam_morsel *morsel, tamis_error *error)
{
    const struct job job = {.morsel = *morsel,
                            .number = s->n_queued,
                            .is_last_piece = true,
                            .counts_fragment = s->iterator->next_fragment != s->last_fragment};

    if (s->iterator->spec.source->reader.prefetch)
        tam_prefetch(&s->prefetcher, s->iterator, morsel);
    pthread_mutex_lock(&s->lock);

    const int status = add_job(s, s->tail, &job, error);

    unlock_and_wake(s, !is_remote(s) && is_worth_a_thread(s));
    if (status) {
        tam_release(&morsel->chunk->ref);
        return status;
    }
    s->n_queued++;
    s->last_fragment = s->iterator->next_fragment;
    s->fragments_ahead += job.counts_fragment;
    s->rows_ahead += morsel->rows;
    return 0;
}

static bool has_room(const struct tam_scheduler *s)
{
    const struct tam_scan_spec *spec = &s->iterator->spec;
    const size_t ahead = s->n_queued - s->n_retired, threads = (size_t)s->control.threads;

    if (!ahead)
        return true;
    if (spec->source->reader.one_pass && tam_iterator_needs_source(s->iterator))
        return false;
    /* A limit may be met at any moment, so the lead grows only with the work already done. */
    if (spec->program && spec->end < INT64_MAX && ahead > s->n_retired)
        return false;
    if (is_remote(s))
        return ahead < REMOTE_JOBS_AHEAD && s->fragments_ahead < MOST_FRAGMENTS_AHEAD;
    /* A lone thread looks ahead only to have bytes fetched while it works. */
    return (threads > 1 || s->prefetcher.is_fetching) && ahead < threads * JOBS_AHEAD &&
           s->rows_ahead / MORSELS_AHEAD / threads < spec->morsel_rows &&
           s->fragments_ahead < MOST_FRAGMENTS_AHEAD;
}

/* Queues morsels until enough are under way. Only an interruption fails at once. */
static int fill_queue(struct tam_scheduler *s, tamis_error *error)
{
    for (size_t steps = 0; !s->iterator->finished && has_room(s); steps++) {
        struct tam_morsel morsel;
        tamis_error failure;

        if (steps % 8 == 7)
            TAM_TRY(tam_check_interrupt(&s->control, error));

        int status = tam_iterator_step(s->iterator, &morsel, &failure);

        if (!status && morsel.chunk)
            status = enqueue(s, &morsel, &failure);
        if (status) {
            s->iterator->finished = true;
            pthread_mutex_lock(&s->lock);
            note_failure(s, (struct order){s->n_queued, 0}, status, &failure);
            pthread_mutex_unlock(&s->lock);
        }
    }
    return 0;
}

/* Queues many morsels before any thread starts on them. A read sends the ranges that have been
 * hinted so far, so this lets them merge into few requests first. */
static int fill_remote_queue(struct tam_scheduler *s, tamis_error *error)
{
    const size_t before = s->n_queued;

    if (s->n_queued - s->n_retired <= REMOTE_JOBS_AHEAD / 2)
        TAM_TRY(fill_queue(s, error));
    for (size_t i = 0; i < TAM_MIN(s->n_queued - before, (size_t)s->control.threads); i++) {
        pthread_mutex_lock(&s->lock);
        unlock_and_wake(s, is_worth_a_thread(s));
    }
    return 0;
}

static void retire_head(struct tam_scheduler *s)
{
    const struct tam_source_reader *reader = &s->iterator->spec.source->reader;
    struct job *job = s->head;

    clear_result(s, job);
    if (reader->retire)
        reader->retire(job->morsel.chunk, job->morsel.start + (int64_t)job->morsel.rows);
    tam_release(&job->morsel.chunk->ref);
    s->rows_ahead -= job->morsel.rows;
    s->fragments_ahead -= job->counts_fragment;
    s->n_retired += job->is_last_piece;

    pthread_mutex_lock(&s->lock);

    const bool was_held_up = s->first_waiting && !can_claim(s);

    s->bytes_done -= weight_of(job);
    if (!(s->head = job->next))
        s->tail = NULL;
    job->next = s->spare;
    s->spare = job;

    /* Each piece of a morsel is large enough to be worth a thread. */
    const bool needs_help = (was_held_up || s->was_cut) && can_claim(s);

    s->was_cut = false;
    unlock_and_wake(s, needs_help);
}

/* Lets go of the lock meanwhile. Another thread may be waiting long for a remote read. */
static void await_result(struct tam_scheduler *s)
{
    if (!is_remote(s)) {
        pthread_cond_wait(&s->has_result, &s->lock);
        return;
    }
    tam_wait_briefly(&s->has_result, &s->lock);
    pthread_mutex_unlock(&s->lock);
    is_interrupted(s);
    pthread_mutex_lock(&s->lock);
}

static int await_head(struct tam_scheduler *s, tamis_error *error)
{
    int status = 0;

    pthread_mutex_lock(&s->lock);
    while (s->head && s->head->state != DONE && !s->was_interrupted) {
        if (can_claim(s))
            do_next_job(s, s->workers);
        else
            await_result(s);
    }
    if (s->was_interrupted)
        status = TAM_FAIL(error, ECANCELED, "interrupted");
    else if (s->status && (!s->head || !comes_before(order_of(s->head), s->failed)))
        status = TAM_FAIL_AS(error, s->status, &s->error);
    pthread_mutex_unlock(&s->lock);
    return status;
}

int tam_scheduler_next(struct tam_scheduler *s, const struct tam_morsel **morsel, void **result,
                       tamis_error *error)
{
    *result = NULL;
    if (is_orphaned(s))
        return TAM_FAIL(error, EINVAL,
                        "this run was begun on threads before a fork: start another");
    if (s->holds_head)
        retire_head(s);
    s->holds_head = false;
    TAM_TRY(tam_check_interrupt(&s->control, error));

    const struct tam_waiter outer = tam_waiter_swap((struct tam_waiter){is_interrupted, s});
    int status = is_remote(s) ? fill_remote_queue(s, error) : fill_queue(s, error);

    if (!status)
        status = await_head(s, error);
    tam_waiter_swap(outer);
    TAM_TRY(status);
    if (s->head) {
        s->holds_head = true;
        *morsel = &s->head->morsel;
        *result = s->head->result;
    }
    return 0;
}

int tam_scheduler_new(struct tam_morsel_iterator *iterator, const struct tam_task *task,
                      const struct tam_run_control *control, struct tam_scheduler **out,
                      tamis_error *error)
{
    struct tam_scheduler *s = malloc(sizeof *s);

    *out = NULL;
    if (!s)
        return tam_out_of_memory(error);
    *s = (struct tam_scheduler){.task = *task,
                                .control = *control,
                                .n_threads = control->threads,
                                .iterator = iterator,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .has_work = PTHREAD_COND_INITIALIZER,
                                .has_result = PTHREAD_COND_INITIALIZER,
                                .most_rows = task->most_rows,
                                .failed = {SIZE_MAX, 0}};
    s->workers = tam_arena_alloc(&s->arena, (size_t)control->threads, sizeof *s->workers);
    if (!s->workers || !init_worker(s, s->workers)) {
        tam_scheduler_free(s);
        return tam_out_of_memory(error);
    }
    s->n_started = 1;
    *out = s;
    return 0;
}

static void free_jobs(struct job *job)
{
    for (struct job *next; job; job = next) {
        next = job->next;
        free(job);
    }
}

void tam_scheduler_free(struct tam_scheduler *s)
{
    if (!s || is_orphaned(s))
        return;
    pthread_mutex_lock(&s->lock);
    s->stopping = true;
    pthread_cond_broadcast(&s->has_work);
    pthread_mutex_unlock(&s->lock);

    for (int i = 0; i < s->n_started; i++) {
        if (i)
            pthread_join(s->workers[i].thread, NULL);
        if (s->task.free_worker)
            s->task.free_worker(s->workers[i].state);
    }
    for (struct job *job = s->head; job; job = job->next) {
        clear_result(s, job);
        tam_release(&job->morsel.chunk->ref);
    }
    free_jobs(s->head);
    free_jobs(s->spare);
    pthread_cond_destroy(&s->has_result);
    pthread_cond_destroy(&s->has_work);
    pthread_mutex_destroy(&s->lock);
    tam_arena_free(&s->arena);
    free(s);
}
