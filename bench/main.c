/* Runs each benchmark at each size in each tier, in turns with the plain read. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "bench/bench.h"
#include "bench/shim.h"

enum {
    MOST_CASES = 1 << 14,
    MOST_TURNS = 1 << 12,
    TURN_BYTES = 4 << 20, /* at the least, so that reading the clock costs nothing */
};

struct bench_case {
    const struct bench *bench;
    tamis_isa isa;
    size_t size;
};

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Without a `run`, it times a plain read. */
static double time_turn(void (*run)(struct job *), struct job *job, size_t way, size_t calls)
{
    const double start = now();

    for (size_t i = 0; i < calls; i++) {
        if (run)
            run(job);
        else
            job_read_plainly(job, way);
        __asm__ volatile("" ::: "memory");
    }
    return now() - start;
}

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;

    return (x > y) - (x < y);
}

static double median(double *values, size_t n)
{
    qsort(values, n, sizeof *values, compare_doubles);
    return (values[(n - 1) / 2] + values[n / 2]) / 2;
}

/* Taking turns puts both loops under the same noise, and medians drop the interrupted turns. */
static void run_case(shim_state *state, const void *argument)
{
    static double kernel[MOST_TURNS], plain[PLAIN_READS][MOST_TURNS];
    const struct bench_case *c = argument;
    const size_t calls = TAM_MAX(TURN_BYTES / c->size, 1);
    const size_t ways = c->bench->baseline ? 1 : PLAIN_READS;
    size_t turns = 0;
    struct job job;

    job_open(&job, c->bench, c->isa, c->size);
    for (; shim_keep_running(state); turns++) {
        for (size_t way = 0; way < ways; way++)
            plain[way][turns % MOST_TURNS] = time_turn(c->bench->baseline, &job, way, calls);
        kernel[turns % MOST_TURNS] = time_turn(c->bench->run, &job, 0, calls);
        shim_set_seconds(state, kernel[turns % MOST_TURNS]);
    }
    turns = TAM_MIN(turns, MOST_TURNS);

    const double gigabytes = (double)(calls * job.size) * 1e-9;
    double limit = median(plain[0], turns);

    for (size_t way = 1; way < ways; way++)
        limit = TAM_MIN(limit, median(plain[way], turns));
    shim_set_counter(state, "GB/s", gigabytes / median(kernel, turns));
    shim_set_counter(state, "read_GB/s", gigabytes / limit);
    shim_set_counter(state, "ratio", limit / median(kernel, turns));
    job_close(&job);
}

/* At least eight times the last cache, up to 1 GiB. */
static size_t memory_size(void)
{
    size_t size = (size_t)256 << 20;

#ifdef _SC_LEVEL3_CACHE_SIZE
    while (size < (size_t)1 << 30 && (long)size < 8 * sysconf(_SC_LEVEL3_CACHE_SIZE))
        size *= 2;
#endif
    return size;
}

static void add_case(struct bench_case c, const char *size_name)
{
    static struct bench_case cases[MOST_CASES];
    static size_t count;
    char name[128];

    if (count == MOST_CASES) {
        fputs("too many benchmarks: raise MOST_CASES\n", stderr);
        exit(1);
    }
    cases[count] = c;
    snprintf(name, sizeof name, "%s/%s/%s", c.bench->name, size_name, tamis_isa_name(c.isa));
    shim_register(name, run_case, &cases[count++]);
}

void bench_add(const struct bench *benches, size_t count)
{
    static const char *const names[] = {"L1", "L2", "memory"};
    const size_t sizes[] = {16 << 10, 256 << 10, memory_size()};
    tamis_error error;
    tamis_isa best;

    if (tamis_isa_select(TAMIS_ISA_BEST, &best, &error)) {
        fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t s = 0; s < TAM_COUNT(sizes); s++)
            for (tamis_isa isa = TAMIS_ISA_SCALAR; isa <= best; isa++)
                if (tamis_isa_available(isa))
                    add_case((struct bench_case){&benches[i], isa, sizes[s]}, names[s]);
}

int main(int argc, char **argv)
{
    return shim_main(argc, argv);
}
