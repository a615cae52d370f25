#include "bench/bench.h"

static void run(struct job *job, const void *lo, const void *hi)
{
    job_require(job, tamis_kernels_range(&job->kernels, job->bench->variant, job->input, job->n, lo,
                                         hi, job->output, NULL));
}

/* Half of the rows pass: those from -2^(bits - 2) to 2^(bits - 2). */
static void integers(struct job *job)
{
    uint8_t lo[32] = {0}, hi[32] = {0};

    lo[job->bench->bits / 8 - 1] = 0xc0;
    hi[job->bench->bits / 8 - 1] = 0x40;
    run(job, lo, hi);
}

/* From 0.5 to 1, or from -0.5 to 1: the tiers have a loop for each. */
static void floats(struct job *job)
{
    const bool across_zero = job->bench->prepare == job_signed_floats;
    const uint16_t halves[] = {across_zero ? 0xb800 : 0x3800, 0x3c00};
    const float singles[] = {across_zero ? -0.5f : 0.5f, 1};
    const double doubles[] = {singles[0], singles[1]};

    if (job->bench->bits == 16)
        run(job, &halves[0], &halves[1]);
    else if (job->bench->bits == 32)
        run(job, &singles[0], &singles[1]);
    else
        run(job, &doubles[0], &doubles[1]);
}

static const struct bench benches[] = {
    {"range/int8", 8, integers, .variant = TAMIS_NUMBER_INT8},
    {"range/int16", 16, integers, .variant = TAMIS_NUMBER_INT16},
    {"range/int32", 32, integers, .variant = TAMIS_NUMBER_INT32},
    {"range/int64", 64, integers, .variant = TAMIS_NUMBER_INT64},
    {"range/int128", 128, integers, .variant = TAMIS_NUMBER_INT128},
    {"range/int256", 256, integers, .variant = TAMIS_NUMBER_INT256},
    {"range/float16", 16, floats, job_positive_floats, .variant = TAMIS_NUMBER_FLOAT16},
    {"range/float16-both-signs", 16, floats, job_signed_floats, .variant = TAMIS_NUMBER_FLOAT16},
    {"range/float32", 32, floats, job_positive_floats, .variant = TAMIS_NUMBER_FLOAT32},
    {"range/float32-both-signs", 32, floats, job_signed_floats, .variant = TAMIS_NUMBER_FLOAT32},
    {"range/float64", 64, floats, job_positive_floats, .variant = TAMIS_NUMBER_FLOAT64},
    {"range/float64-both-signs", 64, floats, job_signed_floats, .variant = TAMIS_NUMBER_FLOAT64},
};

BENCH_TABLE(benches)
