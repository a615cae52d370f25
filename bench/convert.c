#include "bench/bench.h"

static void run(struct job *job)
{
    job->kernels.to_float32[tam_width_of(job->bench->bits / 8)](job->output, job->input, job->n);
}

static const struct bench benches[] = {
    {"to_float32/float16", 16, run, .prepare = job_signed_floats},
    {"to_float32/float64", 64, run, .prepare = job_signed_floats},
};

BENCH_TABLE(benches)
