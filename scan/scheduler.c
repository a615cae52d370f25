#include "scan/scheduler.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_THREADS = 256,
    /* Under way for each thread: a few full morsels, or more small ones. */
    MORSELS_AHEAD = 4,
    JOBS_AHEAD = 32,
    /* Each job may keep a file open, and hosts have few descriptors to spare. */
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
    size_t number; /* of the walk's morsel */
    enum { WAITING, RUNNING, DONE } state;
    bool is_last_piece;
    bool counts_fragment; /* in fragments_ahead: the last piece of the fragment's first morsel */
    _Alignas(max_align_t) char result[];
};

/* A place in row order. */
struct place {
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
    int n_threads;          /* that were asked for; the control may have fewer */
    struct worker *workers; /* the first is the consumer */
    struct tam_arena arena;

    /* The consumer's alone. */
    struct tam_morsel_iterator *iterator;
    size_t n_queued, n_retired; /* morsels of the walk */
    bool holds_head;            /* since the last call */
    size_t rows_ahead, fragments_ahead;
    int64_t last_fragment;
    int n_started;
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
    bool stopping, was_cut;
    struct place failed; /* the first job that failed, or that the walk failed to plan */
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

static struct place place_of(const struct job *job)
{
    return (struct place){job->number, job->morsel.start};
}

static bool comes_before(struct place a, struct place b)
{
    return a.number != b.number ? a.number < b.number : a.start < b.start;
}

static size_t weight_of(const struct job *job)
{
    return TAM_MIN(job->morsel.bytes + job->morsel.fixed_bytes, TAM_MORSEL_BYTES);
}

static void clear_result(const struct tam_scheduler *p, struct job *job)
{
    if (p->task.free_result)
        p->task.free_result(job->result);
    memset(job->result, 0, p->task.result_size);
}

/* The functions from here to do_next_job() are called with the lock held. */

static void note_failure(struct tam_scheduler *p, struct place place, int status,
                         const tamis_error *error)
{
    if (comes_before(place, p->failed)) {
        p->failed = place;
        p->status = status;
        p->error = *error;
    }
}

/* Puts a waiting job after `before`, which is NULL only if there is no job. */
static int add_job(struct tam_scheduler *p, struct job *before, const struct job *model,
                   tamis_error *error)
{
    struct job *job = p->spare ? p->spare : calloc(1, sizeof *job + p->task.result_size);

    if (!job)
        return tam_out_of_memory(error);
    p->spare = job->next;
    *job = *model;
    job->state = WAITING;
    job->next = before ? before->next : NULL;
    *(before ? &before->next : &p->head) = job;
    if (!job->next)
        p->tail = job;
    if (!p->first_waiting || comes_before(place_of(job), place_of(p->first_waiting)))
        p->first_waiting = job;
    p->n_waiting++;
    p->rows_waiting += job->morsel.rows;
    return 0;
}

/* Leaves the rows of a running job that are too many to a new one. */
static int cut_job(struct tam_scheduler *p, struct job *job, tamis_error *error)
{
    const size_t rows = p->most_rows;

    if (job->morsel.rows <= rows)
        return 0;

    struct job rest = *job;

    rest.morsel.start += (int64_t)rows;
    rest.morsel.fragment_row += (int64_t)rows;
    rest.morsel.rows -= rows;
    TAM_TRY(add_job(p, job, &rest, error));
    tam_retain(&job->morsel.chunk->ref);
    job->morsel.rows = rows;
    job->is_last_piece = job->counts_fragment = false;
    p->was_cut = true;
    pthread_cond_signal(&p->has_work);
    pthread_cond_signal(&p->has_result);
    return 0;
}

/* Results that wait for the consumer are bounded, but the one that it waits for must go ahead. */
static bool can_claim(const struct tam_scheduler *p)
{
    const struct job *job = p->first_waiting;

    return job && comes_before(place_of(job), p->failed) &&
           (job == p->head || p->bytes_done < 2 * (size_t)p->n_threads * TAM_MORSEL_BYTES);
}

static struct job *claim(struct tam_scheduler *p)
{
    struct job *job = p->first_waiting;

    job->state = RUNNING;
    p->n_waiting--;
    p->rows_waiting -= job->morsel.rows;
    while (p->first_waiting && p->first_waiting->state != WAITING)
        p->first_waiting = p->first_waiting->next;
    return job;
}

static void regrow(struct tam_scheduler *p, const struct tam_morsel *done)
{
    if (done->rows != p->most_rows || p->most_rows == p->task.most_rows)
        return;
    p->n_small = done->bytes < TAM_MORSEL_BYTES / 4 ? p->n_small + 1 : 0;
    if (p->n_small == SMALL_MORSELS_TO_GROW) {
        p->most_rows = TAM_MIN(2 * p->most_rows, p->task.most_rows);
        p->n_small = 0;
    }
}

/* Lets go of the lock while it works. */
static int do_job(struct tam_scheduler *p, const struct worker *worker, struct job *job,
                  tamis_error *error)
{
    for (;;) {
        TAM_TRY(cut_job(p, job, error));
        pthread_mutex_unlock(&p->lock);

        const int status =
            p->task.work(p->task.context, worker->state, &job->morsel, job->result, error);
        const bool is_too_large = status == EOVERFLOW && job->morsel.rows > 1;

        if (is_too_large)
            clear_result(p, job);
        pthread_mutex_lock(&p->lock);
        if (!is_too_large)
            return status;
        job->morsel.bytes = job->morsel.fixed_bytes = 0;
        p->most_rows = TAM_MIN(p->most_rows, (job->morsel.rows + 1) / 2);
        p->n_small = 0;
    }
}

static void do_next_job(struct tam_scheduler *p, const struct worker *worker)
{
    struct job *job = claim(p);
    tamis_error error;
    const int status = do_job(p, worker, job, &error);

    if (status)
        note_failure(p, place_of(job), status, &error);
    else
        regrow(p, &job->morsel);
    job->state = DONE;
    p->bytes_done += weight_of(job);
    pthread_cond_signal(&p->has_result);
}

static void *run_worker(void *argument)
{
    const struct worker *worker = argument;
    struct tam_scheduler *p = worker->scheduler;

    pthread_mutex_lock(&p->lock);
    while (!p->stopping) {
        if (can_claim(p)) {
            do_next_job(p, worker);
        } else {
            p->n_idle++;
            pthread_cond_wait(&p->has_work, &p->lock);
            p->n_idle--;
        }
    }
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

/* A line of padding keeps the threads from sharing one. */
static bool init_worker(struct tam_scheduler *p, struct worker *worker)
{
    worker->scheduler = p;
    worker->state = tam_arena_alloc(&p->arena, 1, p->task.worker_size + CACHE_LINE);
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
static void start_worker(struct tam_scheduler *p)
{
    struct worker *worker = &p->workers[p->n_started];

    p->process = getpid();
    if (init_worker(p, worker) && tam_thread_start(&worker->thread, run_worker, worker))
        p->n_started++;
    else
        p->control.threads = p->n_started;
}

/* A child of fork() has none of the threads, whose work stopped at any point. */
static bool is_orphaned(const struct tam_scheduler *p)
{
    return p->n_started > 1 && p->process != getpid();
}

/* Wakes or starts a thread, and lets go of the lock. */
static void unlock_and_recruit(struct tam_scheduler *p, bool needs_help)
{
    const bool has_idle = p->n_idle;

    pthread_mutex_unlock(&p->lock);
    if (needs_help && has_idle)
        pthread_cond_signal(&p->has_work);
    else if (needs_help && p->n_started < p->control.threads)
        start_worker(p);
}

/* Takes the morsel's reference, even on failure. */
static int enqueue(struct tam_scheduler *p, const struct tam_morsel *morsel, tamis_error *error)
{
    const struct job job = {.morsel = *morsel,
                            .number = p->n_queued,
                            .is_last_piece = true,
                            .counts_fragment = p->iterator->next_fragment != p->last_fragment};

    pthread_mutex_lock(&p->lock);

    const int status = add_job(p, p->tail, &job, error);

    /* The consumer will take one job itself. */
    unlock_and_recruit(p, p->n_waiting > 1 && (p->rows_waiting >= ROWS_WORTH_A_THREAD ||
                                               p->n_waiting >= JOBS_WORTH_A_THREAD));
    if (status) {
        tam_release(&morsel->chunk->ref);
        return status;
    }
    p->n_queued++;
    p->last_fragment = p->iterator->next_fragment;
    p->fragments_ahead += job.counts_fragment;
    p->rows_ahead += morsel->rows;
    return 0;
}

static bool has_room(const struct tam_scheduler *p)
{
    const struct tam_scan_spec *spec = &p->iterator->spec;
    const size_t ahead = p->n_queued - p->n_retired, threads = (size_t)p->control.threads;

    if (!ahead)
        return true;
    if (spec->source->reader.one_pass && tam_iterator_needs_source(p->iterator))
        return false;
    /* A limit may be met at any moment, so the lead grows only with the work already done. */
    if (spec->program && spec->end < INT64_MAX && ahead > p->n_retired)
        return false;
    return ahead < (threads > 1 ? threads * JOBS_AHEAD : 1) &&
           p->rows_ahead / MORSELS_AHEAD / threads < spec->morsel_rows &&
           p->fragments_ahead < MOST_FRAGMENTS_AHEAD;
}

/* Walks on until enough is under way. Only an interruption fails at once. */
static int plan(struct tam_scheduler *p, tamis_error *error)
{
    for (size_t steps = 0; !p->iterator->finished && has_room(p); steps++) {
        struct tam_morsel morsel;
        tamis_error failure;

        if (steps % 8 == 7)
            TAM_TRY(tam_check_interrupt(&p->control, error));

        int status = tam_iterator_step(p->iterator, &morsel, &failure);

        if (!status && morsel.chunk)
            status = enqueue(p, &morsel, &failure);
        if (status) {
            p->iterator->finished = true;
            pthread_mutex_lock(&p->lock);
            note_failure(p, (struct place){p->n_queued, 0}, status, &failure);
            pthread_mutex_unlock(&p->lock);
        }
    }
    return 0;
}

static void retire_head(struct tam_scheduler *p)
{
    struct job *job = p->head;

    clear_result(p, job);
    tam_release(&job->morsel.chunk->ref);
    p->rows_ahead -= job->morsel.rows;
    p->fragments_ahead -= job->counts_fragment;
    p->n_retired += job->is_last_piece;

    pthread_mutex_lock(&p->lock);

    const bool was_held_up = p->first_waiting && !can_claim(p);

    p->bytes_done -= weight_of(job);
    if (!(p->head = job->next))
        p->tail = NULL;
    job->next = p->spare;
    p->spare = job;

    /* Each piece of a morsel is large enough to be worth a thread. */
    const bool needs_help = (was_held_up || p->was_cut) && can_claim(p);

    p->was_cut = false;
    unlock_and_recruit(p, needs_help);
}

static int await_head(struct tam_scheduler *p, tamis_error *error)
{
    int status = 0;

    pthread_mutex_lock(&p->lock);
    while (p->head && p->head->state != DONE) {
        if (can_claim(p))
            do_next_job(p, p->workers);
        else
            pthread_cond_wait(&p->has_result, &p->lock);
    }
    if (p->status && (!p->head || !comes_before(place_of(p->head), p->failed)))
        status = TAM_FAIL_AS(error, p->status, &p->error);
    pthread_mutex_unlock(&p->lock);
    return status;
}

int tam_scheduler_next(struct tam_scheduler *p, const struct tam_morsel **morsel, void **result,
                       tamis_error *error)
{
    *result = NULL;
    if (is_orphaned(p))
        return TAM_FAIL(error, EINVAL,
                        "this run was begun on threads before a fork: start another");
    if (p->holds_head)
        retire_head(p);
    p->holds_head = false;
    TAM_TRY(tam_check_interrupt(&p->control, error));
    TAM_TRY(plan(p, error));
    TAM_TRY(await_head(p, error));
    if (p->head) {
        p->holds_head = true;
        *morsel = &p->head->morsel;
        *result = p->head->result;
    }
    return 0;
}

int tam_scheduler_new(struct tam_morsel_iterator *iterator, const struct tam_task *task,
                      const struct tam_run_control *control, struct tam_scheduler **out,
                      tamis_error *error)
{
    struct tam_scheduler *p = malloc(sizeof *p);

    *out = NULL;
    if (!p)
        return tam_out_of_memory(error);
    *p = (struct tam_scheduler){.task = *task,
                                .control = *control,
                                .n_threads = control->threads,
                                .iterator = iterator,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .has_work = PTHREAD_COND_INITIALIZER,
                                .has_result = PTHREAD_COND_INITIALIZER,
                                .most_rows = task->most_rows,
                                .failed = {SIZE_MAX, 0}};
    p->workers = tam_arena_alloc(&p->arena, (size_t)control->threads, sizeof *p->workers);
    if (!p->workers || !init_worker(p, p->workers)) {
        tam_scheduler_free(p);
        return tam_out_of_memory(error);
    }
    p->n_started = 1;
    *out = p;
    return 0;
}

static void free_jobs(struct job *job)
{
    for (struct job *next; job; job = next) {
        next = job->next;
        free(job);
    }
}

void tam_scheduler_free(struct tam_scheduler *p)
{
    if (!p || is_orphaned(p))
        return;
    pthread_mutex_lock(&p->lock);
    p->stopping = true;
    pthread_cond_broadcast(&p->has_work);
    pthread_mutex_unlock(&p->lock);

    for (int i = 0; i < p->n_started; i++) {
        if (i)
            pthread_join(p->workers[i].thread, NULL);
        if (p->task.free_worker)
            p->task.free_worker(p->workers[i].state);
    }
    for (struct job *job = p->head; job; job = job->next) {
        clear_result(p, job);
        tam_release(&job->morsel.chunk->ref);
    }
    free_jobs(p->head);
    free_jobs(p->spare);
    pthread_cond_destroy(&p->has_result);
    pthread_cond_destroy(&p->has_work);
    pthread_mutex_destroy(&p->lock);
    tam_arena_free(&p->arena);
    free(p);
}
