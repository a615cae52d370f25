/* Forks wherever a scan holds a lock. The child, in which that lock is never let go of, must be
 * able to use and free all that was made before. Prints to stderr how often it forked. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/life/jobs.h"

enum { HANG_SECONDS = 60 };

__typeof__(pthread_mutex_unlock) __real_pthread_mutex_unlock, __wrap_pthread_mutex_unlock;

static struct desk *shared;
static char *expected;
static int64_t expected_rows;
static atomic_bool is_forking;
static atomic_size_t n_forks;

static int scan_shared(const struct order *order, struct desk *desk)
{
    (void)order;
    return write_rows(shared->scan, desk);
}

static void in_a_child(void (*run)(void))
{
    const pid_t child = fork();
    int status;

    if (!child) {
        sigset_t none;

        is_forking = false;
        sigemptyset(&none);
        pthread_sigmask(SIG_SETMASK, &none, NULL);
        alarm(HANG_SECONDS);
        run();
        _exit(0);
    }
    REQUIRE(waitpid(child, &status, 0) == child && !status, "a child failed or hung");
    n_forks++;
}

static void free_all(void)
{
    clear_desk(shared);
}

static void use_and_free_all(void)
{
    tamis_scan_stats stats = {.size = sizeof stats};

    require_answer(answer_of(scan_shared, NULL), expected);
    REQUIRE(!tamis_scan_get_stats(shared->scan, &stats, NULL) && stats.rows_out == expected_rows,
            "the figures are not of the last run");
    free_all();
}

int __wrap_pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    if (is_forking)
        in_a_child(use_and_free_all);
    return __real_pthread_mutex_unlock(mutex);
}

/* The child of a process with an open change must leave it alone. */
static void fork_during_a_change(const struct order *order)
{
    char segment[TAMIS_SEGMENT_NAME_SIZE];
    tamis_error error;

    OK(tamis_store_begin(shared->source, "index", &shared->change, &error));
    OK(tamis_zonemap_build(shared->source, &order->column, 1, NULL, shared->zonemaps, &error));
    OK(tamis_store_write_segment(shared->source, *shared->zonemaps, segment, &error));
    in_a_child(free_all);
    OK(tamis_store_commit_segments(shared->change, &(const char *){segment}, 1, &error));
}

int main(int argc, char **argv)
{
    const struct order order = read_order(argc, argv);
    tamis_error error;

    expected = do_job(&order);
    shared = new_desk();
    REQUIRE(!open_file(&order, shared), "%s", shared->error.message);
    OK(plan_scan(&order, shared->source, NULL, &shared->scan, &error));
    OK(tamis_scan_count(shared->scan, &expected_rows, &error));

    /* A run that is under way, and a batch of it. */
    OK(tamis_scan_stream(shared->scan, &shared->stream, &error));
    REQUIRE(!shared->stream.get_next(&shared->stream, &shared->batches[shared->n_batches++]),
            "no batch");

    is_forking = true;
    require_answer(answer_of(scan_shared, NULL), expected);
    is_forking = false;

    fork_during_a_change(&order);
    free(take_answer(shared));
    fprintf(stderr, "%zu\n", (size_t)n_forks);
    return hand_in(expected);
}
