/* Computed operands. A binary operation takes the two halves of the input. */
#include "bench/bench.h"

static void integers(struct job *job)
{
    job->kernels.arithmetic.integers[job->bench->variant]((int64_t *)job->output, job->input,
                                                          job->input + job->size / 2, job->n);
}

static void small_product(struct job *job)
{
    job->kernels.arithmetic.small_product((int64_t *)job->output, job->input,
                                          job->input + job->size / 2, job->n);
}

static void small_sum(struct job *job)
{
    job->kernels.arithmetic.small_sum((int64_t *)job->output, job->input,
                                      job->input + job->size / 2, job->n,
                                      (struct tam_weights){100, -1});
}

static void floats(struct job *job)
{
    job->kernels.arithmetic.floats[job->bench->variant]((double *)job->output, job->input,
                                                        job->input + job->size / 2, job->n);
}

static void to_double(struct job *job)
{
    job->kernels.arithmetic.to_double((double *)job->output, job->input, job->n);
}

static void calendar(struct job *job)
{
    job->kernels.arithmetic.calendar[job->bench->variant]((int64_t *)job->output, job->input,
                                                          job->n);
}

static void change_case(struct job *job)
{
    job->kernels.arithmetic.change_case(job->output, job->input, job->n, false);
}

static void make_days(struct job *job)
{
    for (size_t i = 0; i < job->size / 8; i++)
        tam_store_int(job->input, i, 8, tam_load_int(job->input, i, 8) % 32768);
}

/* No result is a denormal, which some CPUs are slow to make. */
static void make_prices(struct job *job)
{
    for (size_t i = 0; i < job->size / 8; i++) {
        const double price = (double)(tam_load_uint(job->input, i, 8) % 65536 + 1) / 100;

        memcpy(job->input + 8 * i, &price, 8);
    }
}

static const struct bench benches[] = {
    {"arithmetic/add-int64", 128, integers, .variant = TAM_ADD},
    {"arithmetic/subtract-int64", 128, integers, .variant = TAM_SUBTRACT},
    {"arithmetic/multiply-int64", 128, integers, .variant = TAM_MULTIPLY},
    {"arithmetic/small-product", 128, small_product, .prepare = make_days},
    {"arithmetic/small-sum", 128, small_sum, .prepare = make_days},
    {"arithmetic/add-float64", 128, floats, make_prices, .variant = TAM_ADD},
    {"arithmetic/subtract-float64", 128, floats, make_prices, .variant = TAM_SUBTRACT},
    {"arithmetic/multiply-float64", 128, floats, make_prices, .variant = TAM_MULTIPLY},
    {"arithmetic/divide-float64", 128, floats, make_prices, .variant = TAM_DIVIDE},
    {"arithmetic/to-float64", 64, to_double, .prepare = make_days},
    {"arithmetic/year", 64, calendar, make_days, .variant = TAM_YEAR},
    {"arithmetic/month", 64, calendar, make_days, .variant = TAM_MONTH},
    {"arithmetic/day", 64, calendar, make_days, .variant = TAM_DAY_OF_MONTH},
    {"arithmetic/lower", 8, .run = change_case},
};

BENCH_TABLE(benches)
