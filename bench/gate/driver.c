/* Runs the cases that the gate names on standard input, to be counted or timed. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <simde/simde-common.h>

#include "bench/gate/gate.h"

enum { MOST_CASES = 1 << 12, INPUT_BYTES = 256 << 10, L1_INPUT_BYTES = 32 << 10, TURN_NS = 100000 };

static const char usage[] =
    "Usage: tamis-gate COMMAND\n"
    "  toolchain  what the counts depend on, besides the code\n"
    "  tiers      the tiers that this CPU runs\n"
    "  cases      the name of each case\n"
    "  slots      the slots that no case calls, and those that a lower tier fills\n"
    "  count      for each line TIER CASE of the input: run it between two marks, print its rows\n"
    "  count-l1   the same, on an input that fits L1\n"
    "  time       for each such line: print the nanoseconds of a run\n";

static struct bench cases[MOST_CASES];
static size_t case_count;

static _Noreturn void die(const char *problem, const char *subject)
{
    fprintf(stderr, "tamis-gate: %s: %s\n", problem, subject);
    exit(1);
}

void bench_add(const struct bench *benches, size_t count)
{
    if (count > MOST_CASES - case_count)
        die("too many cases", "raise MOST_CASES");
    memcpy(cases + case_count, benches, count * sizeof *benches);
    case_count += count;
}

static bool runs(tamis_isa isa)
{
    tamis_isa in_use;

    return !tamis_isa_select(isa, &in_use, NULL) && in_use == isa;
}

static tamis_isa find_tier(const char *name)
{
    for (tamis_isa isa = TAMIS_ISA_SCALAR; tamis_isa_name(isa); isa++)
        if (!strcmp(tamis_isa_name(isa), name) && runs(isa))
            return isa;
    die("the dispatcher does not choose this tier", name);
}

static const struct bench *find_bench(const char *name)
{
    for (size_t i = 0; i < case_count; i++)
        if (!strcmp(cases[i].name, name))
            return &cases[i];
    die("no such case", name);
}

/* Makes `job` the next case of the input, unless it is that already. False at the end. */
static bool next_job(struct job *job, size_t size)
{
    char tier[16], name[128];

    if (scanf("%15s %127[^\n]", tier, name) != 2) {
        job_close(job);
        return false;
    }

    const tamis_isa isa = find_tier(tier);
    const struct bench *bench = find_bench(name);

    if (!job->bench || job->bench != bench || job->kernels.isa != isa) {
        job_close(job);
        job_open(job, bench, isa, size);
    }
    if (job->kernels.isa != isa)
        die("this case runs in another tier", name);
    return true;
}

/* callgrind knows a mark by this name, and qemu_counter.c by the system call. */
static __attribute__((noinline)) void gate_mark(void)
{
    getppid();
}

static void count_cases(size_t size)
{
    for (struct job job = {0}; next_job(&job, size);) {
        gate_mark();
        job.bench->run(&job);
        gate_mark();
        printf("%zu\n", job.n);
    }
}

static int64_t now_ns(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static void time_cases(void)
{
    for (struct job job = {0}; next_job(&job, INPUT_BYTES);) {
        int64_t elapsed = 0, calls = 0;

        job.bench->run(&job); /* takes the cache back from the other revision */
        for (const int64_t start = now_ns(); elapsed < TURN_NS; elapsed = now_ns() - start)
            for (const int64_t goal = 2 * calls + 1; calls < goal; calls++)
                job.bench->run(&job);
        printf("%.2f\n", (double)elapsed / (double)calls);
        fflush(stdout);
    }
}

static void print_toolchain(void)
{
    char libc[64] = "an unknown C library";

#ifdef _CS_GNU_LIBC_VERSION
    confstr(_CS_GNU_LIBC_VERSION, libc, sizeof libc);
#endif
#ifndef __clang__
    printf("gcc ");
#endif
    printf("%s, %s, SIMDe %d.%d.%d, CPU", __VERSION__, libc, SIMDE_VERSION_MAJOR,
           SIMDE_VERSION_MINOR, SIMDE_VERSION_MICRO);
    for (size_t i = 0; tamis_cpu_feature(i); i++)
        printf(" %s", tamis_cpu_feature(i));
    printf("\n");
}

int main(int argc, char **argv)
{
    const char *command = argc == 2 ? argv[1] : "";
    const size_t kernel_count = case_count;

    bench_add(scan_benches, scan_bench_count);
    if (!strcmp(command, "toolchain")) {
        print_toolchain();
    } else if (!strcmp(command, "tiers")) {
        for (tamis_isa isa = TAMIS_ISA_SCALAR; tamis_isa_name(isa); isa++)
            if (runs(isa))
                puts(tamis_isa_name(isa));
    } else if (!strcmp(command, "cases")) {
        for (size_t i = 0; i < case_count; i++)
            puts(cases[i].name);
    } else if (!strcmp(command, "slots")) {
        print_odd_slots(cases, kernel_count);
    } else if (!strcmp(command, "count")) {
        count_cases(INPUT_BYTES);
    } else if (!strcmp(command, "count-l1")) {
        count_cases(L1_INPUT_BYTES);
    } else if (!strcmp(command, "time")) {
        time_cases();
    } else {
        fputs(usage, stderr);
        return 2;
    }
    return 0;
}
