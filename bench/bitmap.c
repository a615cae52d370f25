#include "bench/bench.h"

/* Bitmaps start in the middle of a byte, as those of a sliced array do. */
enum { OFFSET = 3 };

static void logic(struct job *job)
{
    job->kernels.bitmap.logic[job->bench->variant]((uint64_t *)job->output, job->input, OFFSET,
                                                   job->n - OFFSET);
}

static void count(struct job *job)
{
    job->kernels.bitmap.count(job->input, OFFSET, job->n - OFFSET);
}

static void indices(struct job *job)
{
    job->kernels.bitmap.indices((uint32_t *)job->output, job_mask(job), job->n, 0);
}

static const struct bench benches[] = {
    {"logic/copy", 1, logic, .variant = TAM_COPY},
    {"logic/and", 1, logic, .variant = TAM_AND},
    {"logic/or", 1, logic, .variant = TAM_OR},
    {"logic/and-not", 1, logic, .variant = TAM_AND_NOT},
    {"count/bits", 1, .run = count},
    /* Beside a read of the 32-bit column that the rows are of. */
    {"indices/1%", 32, indices, .percent = 1},
    {"indices/10%", 32, indices, .percent = 10},
    {"indices/50%", 32, indices, .percent = 50},
};

BENCH_TABLE(benches)
