/* The plain read that every tier is compared with: the CPU's widest loads, and one OR for each,
 * in four streams, which come from memory faster than one. */
#include "bench/bench.h"

enum { CHAINS = 8, STEP = CHAINS / 4 };

typedef uint64_t bytes16 __attribute__((vector_size(16), may_alias));

static void read_16(const struct job *job)
{
    const bytes16 *at = (const bytes16 *)job->input;
    const size_t part = job->size / sizeof *at / 4;
    bytes16 seen[CHAINS] = {0};

    for (size_t done = 0; done < part; done += STEP) {
        TAM_UNROLL
        for (size_t i = 0; i < CHAINS; i++)
            seen[i] |= at[i / STEP * part + done + i % STEP];
    }
    TAM_UNROLL
    for (size_t i = 1; i < CHAINS; i++)
        seen[0] |= seen[i];
    *(bytes16 *)job->output = seen[0];
}

#ifdef __x86_64__

typedef uint64_t bytes32 __attribute__((vector_size(32), may_alias));

__attribute__((target("avx2"))) static void read_32(const struct job *job)
{
    const bytes32 *at = (const bytes32 *)job->input;
    const size_t part = job->size / sizeof *at / 4;
    bytes32 seen[CHAINS] = {0};

    for (size_t done = 0; done < part; done += STEP) {
        TAM_UNROLL
        for (size_t i = 0; i < CHAINS; i++)
            seen[i] |= at[i / STEP * part + done + i % STEP];
    }
    TAM_UNROLL
    for (size_t i = 1; i < CHAINS; i++)
        seen[0] |= seen[i];
    *(bytes32 *)job->output = seen[0];
}

typedef uint64_t bytes64 __attribute__((vector_size(64), may_alias));

__attribute__((target("avx512f"))) static void read_64(const struct job *job)
{
    const bytes64 *at = (const bytes64 *)job->input;
    const size_t part = job->size / sizeof *at / 4;
    bytes64 seen[CHAINS] = {0};

    for (size_t done = 0; done < part; done += STEP) {
        TAM_UNROLL
        for (size_t i = 0; i < CHAINS; i++)
            seen[i] |= at[i / STEP * part + done + i % STEP];
    }
    TAM_UNROLL
    for (size_t i = 1; i < CHAINS; i++)
        seen[0] |= seen[i];
    *(bytes64 *)job->output = seen[0];
}

#endif

void job_read_plainly(struct job *job)
{
    void (*widest)(const struct job *) = read_16;

#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        widest = read_64;
    else if (__builtin_cpu_supports("avx2"))
        widest = read_32;
#endif
    widest(job);
}
