/* The plain reads that every tier is compared with: the CPU's widest loads, and one OR for each.
 * Which way is fastest differs from one CPU to the next. */
#include "bench/bench.h"

enum { CHAINS = 8, PREFETCH_BYTES = 2048 };

#define READ_NAME  read_16
#define READ_BYTES 16
#include "bench/read_loop.h"

#ifdef __x86_64__

__attribute__((target("avx2"))) static void read_32(const struct job *job, size_t way);
#define READ_NAME  read_32
#define READ_BYTES 32
#include "bench/read_loop.h"

__attribute__((target("avx512f"))) static void read_64(const struct job *job, size_t way);
#define READ_NAME  read_64
#define READ_BYTES 64
#include "bench/read_loop.h"

#endif

void job_read_plainly(struct job *job, size_t way)
{
    void (*widest)(const struct job *, size_t) = read_16;

#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        widest = read_64;
    else if (__builtin_cpu_supports("avx2"))
        widest = read_32;
#endif
    widest(job, way);
}
