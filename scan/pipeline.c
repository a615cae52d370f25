#include "scan/pipeline.h"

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
    CACHE_LINE = 64,
    /* Work needs 256 KiB. The rest is for callbacks and the host's thread-local variables. */
    LEAST_STACK = 1 << 20,
};

struct job {
    struct tam_morsel morsel;
    bool done, starts_fragment;
};

struct worker {
    struct tam_pipeline *pipeline;
    void *state;
    pthread_t thread;
};

/* Jobs are numbered in row order, and job i lives in slot i % n_slots. */
struct tam_pipeline {
    struct tam_task task;
    struct tam_crew crew;
    size_t n_slots;
    struct job *jobs;
    char *results;
    struct worker *workers; /* the first is the consumer */
    struct tam_arena arena;

    /* The consumer's alone. */
    struct tam_walk *walk;
    size_t head;     /* the oldest job, which the consumer holds or gets next */
    bool holds_head; /* since the last call */
    size_t rows_ahead, fragments_ahead;
    int64_t last_fragment;
    int n_started;
    pid_t process; /* in which the threads run */

    pthread_mutex_t lock;
    pthread_cond_t has_work, has_result;
    size_t claimed, queued; /* jobs before these have been begun, and planned */
    size_t rows_unclaimed;
    int n_idle;
    bool stopping;
    size_t failed; /* the first job that failed, or that the walk failed to plan */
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

int tam_crew_resolve(struct tam_crew *crew, tamis_error *error)
{
    if (crew->threads < 0)
        return TAM_FAIL(error, EINVAL, "the number of threads is %d", crew->threads);
    if (!crew->threads)
        crew->threads = count_cpus();
    crew->threads = TAM_MIN(crew->threads, MOST_THREADS);
    return 0;
}

static struct job *job_at(const struct tam_pipeline *p, size_t number)
{
    return &p->jobs[number % p->n_slots];
}

static void *result_at(const struct tam_pipeline *p, size_t number)
{
    return p->results + number % p->n_slots * p->task.result_size;
}

/* With the lock held. */
static void note_failure(struct tam_pipeline *p, size_t number, int status,
                         const tamis_error *error)
{
    if (number < p->failed) {
        p->failed = number;
        p->status = status;
        p->error = *error;
    }
}

static bool can_claim(const struct tam_pipeline *p)
{
    return p->claimed < TAM_MIN(p->queued, p->failed);
}

/* With the lock held, which it lets go of while it works. */
static void do_next_job(struct tam_pipeline *p, const struct worker *worker)
{
    const size_t number = p->claimed++;
    struct job *job = job_at(p, number);
    tamis_error error;

    p->rows_unclaimed -= job->morsel.rows;
    pthread_mutex_unlock(&p->lock);

    const int status =
        p->task.work(p->task.context, worker->state, &job->morsel, result_at(p, number), &error);

    pthread_mutex_lock(&p->lock);
    if (status)
        note_failure(p, number, status, &error);
    job->done = true;
    pthread_cond_signal(&p->has_result);
}

static void *run_worker(void *argument)
{
    const struct worker *worker = argument;
    struct tam_pipeline *p = worker->pipeline;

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
static bool init_worker(struct tam_pipeline *p, struct worker *worker)
{
    worker->pipeline = p;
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
static void start_worker(struct tam_pipeline *p)
{
    struct worker *worker = &p->workers[p->n_started];

    p->process = getpid();
    if (init_worker(p, worker) && tam_thread_start(&worker->thread, run_worker, worker))
        p->n_started++;
    else
        p->crew.threads = p->n_started;
}

/* A child of fork() has none of the threads, whose work stopped at any point. */
static bool is_orphaned(const struct tam_pipeline *p)
{
    return p->n_started > 1 && p->process != getpid();
}

static void enqueue(struct tam_pipeline *p, const struct tam_morsel *morsel)
{
    const bool starts_fragment = p->walk->next_fragment != p->last_fragment;

    *job_at(p, p->queued) = (struct job){*morsel, false, starts_fragment};
    p->last_fragment = p->walk->next_fragment;
    p->fragments_ahead += starts_fragment;
    p->rows_ahead += morsel->rows;

    pthread_mutex_lock(&p->lock);
    p->queued++;
    p->rows_unclaimed += morsel->rows;

    /* The consumer will take one job itself. */
    const size_t unclaimed = p->queued - p->claimed;
    const bool needs_help = unclaimed > 1 && (p->rows_unclaimed >= ROWS_WORTH_A_THREAD ||
                                              unclaimed >= JOBS_WORTH_A_THREAD);
    const bool has_idle = p->n_idle;

    pthread_mutex_unlock(&p->lock);
    if (needs_help && has_idle)
        pthread_cond_signal(&p->has_work);
    else if (needs_help && p->n_started < p->crew.threads)
        start_worker(p);
}

static bool has_room(const struct tam_pipeline *p)
{
    const struct tam_route *route = &p->walk->route;
    const size_t ahead = p->queued - p->head, threads = (size_t)p->crew.threads;

    if (!ahead)
        return true;
    if (route->source->callbacks.one_pass && tam_walk_needs_source(p->walk))
        return false;
    /* A limit may be met at any moment, so the lead grows only with the work already done. */
    if (route->program && route->end < INT64_MAX && ahead > p->head)
        return false;
    return ahead < p->n_slots && p->rows_ahead / MORSELS_AHEAD / threads < route->morsel_rows &&
           p->fragments_ahead < MOST_FRAGMENTS_AHEAD;
}

/* Walks on until enough is under way. Only an interruption fails at once. */
static int plan(struct tam_pipeline *p, tamis_error *error)
{
    for (size_t steps = 0; !p->walk->finished && has_room(p); steps++) {
        struct tam_morsel morsel;
        tamis_error failure;

        if (steps % 8 == 7)
            TAM_TRY(tam_crew_poll(&p->crew, error));

        const int status = tam_walk_step(p->walk, &morsel, &failure);

        if (status) {
            p->walk->finished = true;
            pthread_mutex_lock(&p->lock);
            note_failure(p, p->queued, status, &failure);
            pthread_mutex_unlock(&p->lock);
        } else if (morsel.chunk) {
            enqueue(p, &morsel);
        }
    }
    return 0;
}

static void retire_head(struct tam_pipeline *p)
{
    struct job *job = job_at(p, p->head);

    p->task.free_result(result_at(p, p->head));
    memset(result_at(p, p->head), 0, p->task.result_size);
    p->rows_ahead -= job->morsel.rows;
    p->fragments_ahead -= job->starts_fragment;
    tam_release(&job->morsel.chunk->ref);
    p->head++;
}

static int await_head(struct tam_pipeline *p, tamis_error *error)
{
    int status = 0;

    pthread_mutex_lock(&p->lock);
    while (p->head < p->queued && !job_at(p, p->head)->done) {
        if (can_claim(p))
            do_next_job(p, p->workers);
        else
            pthread_cond_wait(&p->has_result, &p->lock);
    }
    if (p->head == p->failed)
        status = TAM_FAIL(error, p->status, "%s", p->error.message);
    pthread_mutex_unlock(&p->lock);
    return status;
}

int tam_pipeline_next(struct tam_pipeline *p, const struct tam_morsel **morsel, void **result,
                      tamis_error *error)
{
    *result = NULL;
    if (is_orphaned(p))
        return TAM_FAIL(error, EINVAL,
                        "this run was begun on threads before a fork: start another");
    if (p->holds_head)
        retire_head(p);
    p->holds_head = false;
    TAM_TRY(tam_crew_poll(&p->crew, error));
    TAM_TRY(plan(p, error));
    TAM_TRY(await_head(p, error));
    if (p->head < p->queued) {
        p->holds_head = true;
        *morsel = &job_at(p, p->head)->morsel;
        *result = result_at(p, p->head);
    }
    return 0;
}

int tam_pipeline_new(struct tam_walk *walk, const struct tam_task *task,
                     const struct tam_crew *crew, struct tam_pipeline **out, tamis_error *error)
{
    struct tam_pipeline *p = malloc(sizeof *p);

    *out = NULL;
    if (!p)
        return tam_out_of_memory(error);
    *p =
        (struct tam_pipeline){.task = *task,
                              .crew = *crew,
                              .n_slots = crew->threads > 1 ? (size_t)crew->threads * JOBS_AHEAD : 1,
                              .walk = walk,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .has_work = PTHREAD_COND_INITIALIZER,
                              .has_result = PTHREAD_COND_INITIALIZER,
                              .failed = SIZE_MAX};
    p->jobs = tam_arena_alloc(&p->arena, p->n_slots, sizeof *p->jobs);
    p->results = tam_arena_alloc(&p->arena, p->n_slots, task->result_size);
    p->workers = tam_arena_alloc(&p->arena, (size_t)crew->threads, sizeof *p->workers);
    if (!p->jobs || !p->results || !p->workers || !init_worker(p, p->workers)) {
        tam_pipeline_free(p);
        return tam_out_of_memory(error);
    }
    p->n_started = 1;
    *out = p;
    return 0;
}

void tam_pipeline_free(struct tam_pipeline *p)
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
        p->task.free_worker(p->workers[i].state);
    }
    while (p->head < p->queued)
        retire_head(p);
    pthread_cond_destroy(&p->has_result);
    pthread_cond_destroy(&p->has_work);
    pthread_mutex_destroy(&p->lock);
    tam_arena_free(&p->arena);
    free(p);
}
