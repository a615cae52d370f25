#include "bench/bench.h"

static void run(struct job *job)
{
    const uint8_t *validity = job->bench->percent ? (const uint8_t *)job_mask(job) : NULL;
    struct tam_value min, max;
    size_t nulls, nans;

    job_require(job, tamis_kernels_minmax(&job->kernels, job->bench->variant, job->input, validity,
                                          0, job->n, &min, &max, &nulls, &nans, NULL));
}

static const struct bench benches[] = {
    {"minmax/int8", 8, run, .variant = TAMIS_NUMBER_INT8},
    {"minmax/int16", 16, run, .variant = TAMIS_NUMBER_INT16},
    {"minmax/int32", 32, run, .variant = TAMIS_NUMBER_INT32},
    {"minmax/int64", 64, run, .variant = TAMIS_NUMBER_INT64},
    {"minmax/int128", 128, run, .variant = TAMIS_NUMBER_INT128},
    {"minmax/int256", 256, run, .variant = TAMIS_NUMBER_INT256},
    {"minmax/uint8", 8, run, .variant = TAMIS_NUMBER_UINT8},
    {"minmax/uint16", 16, run, .variant = TAMIS_NUMBER_UINT16},
    {"minmax/uint32", 32, run, .variant = TAMIS_NUMBER_UINT32},
    {"minmax/uint64", 64, run, .variant = TAMIS_NUMBER_UINT64},
    {"minmax/float16", 16, run, job_positive_floats, .variant = TAMIS_NUMBER_FLOAT16},
    {"minmax/float16-both-signs", 16, run, job_signed_floats, .variant = TAMIS_NUMBER_FLOAT16},
    {"minmax/float32", 32, run, job_positive_floats, .variant = TAMIS_NUMBER_FLOAT32},
    {"minmax/float32-both-signs", 32, run, job_signed_floats, .variant = TAMIS_NUMBER_FLOAT32},
    {"minmax/float64", 64, run, job_positive_floats, .variant = TAMIS_NUMBER_FLOAT64},
    {"minmax/float64-both-signs", 64, run, job_signed_floats, .variant = TAMIS_NUMBER_FLOAT64},
    {"minmax/int32-nulls", 32, run, .variant = TAMIS_NUMBER_INT32, .percent = 90},
    {"minmax/int64-nulls", 64, run, .variant = TAMIS_NUMBER_INT64, .percent = 90},
    {"minmax/float64-nulls", 64, run, job_signed_floats, TAMIS_NUMBER_FLOAT64, .percent = 90},
    {"minmax/float64-nans", 64, run, .variant = TAMIS_NUMBER_FLOAT64}, /* 1 in 2,048 is NaN */
};

BENCH_TABLE(benches)
