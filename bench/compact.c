#include "bench/bench.h"
#include "dispatch/cpu.h"
#include "dispatch/dispatch.h"

static void values(struct job *job)
{
    job->kernels.compact.values[tam_width_of(job->bench->bits / 8)](job->output, job->input,
                                                                    job_mask(job), job->n);
}

/* The limit for a dense selection. */
static void copy(struct job *job)
{
    memcpy(job->output, job->input, job->size);
}

static void bits(struct job *job)
{
    job->kernels.compact.bits((uint64_t *)job->output, job->input, 0, job_mask(job), job->n);
}

static void avoid_pext(struct job *job)
{
    tam_kernels_fill(&job->kernels,
                     tam_cpu_capped(tam_cpu_flags(), job->kernels.isa) | TAM_CPU_SLOW_PEXT);
}

/* The input holds the offsets, whose width is the variant, then strings of 12 bytes on average. */
static void make_strings(struct job *job)
{
    const size_t width = (size_t)job->bench->variant;

    job->n = job->n / 64 * 64 - 64;
    for (size_t i = 0; i <= job->n; i++)
        tam_store_int(job->input, i, width, (int64_t)(12 * i + job_random(job) % 12));
}

static void strings(struct job *job)
{
    const size_t width = (size_t)job->bench->variant, data = (job->n + 16) * width;
    size_t count;

    job_require(job,
                tamis_kernels_compact_strings(&job->kernels, width, job->input, job->input + data,
                                              (const uint8_t *)job_mask(job), 0, job->n,
                                              job->output, job->output + data, &count, NULL));
}

static const struct bench benches[] = {
    {"compact/8-bit-1%", 8, values, .percent = 1},
    {"compact/8-bit-50%", 8, values, .percent = 50, .baseline = copy},
    {"compact/16-bit-1%", 16, values, .percent = 1},
    {"compact/16-bit-50%", 16, values, .percent = 50, .baseline = copy},
    {"compact/32-bit-1%", 32, values, .percent = 1},
    {"compact/32-bit-50%", 32, values, .percent = 50, .baseline = copy},
    {"compact/32-bit-95%", 32, values, .percent = 95, .baseline = copy},
    {"compact/64-bit-1%", 64, values, .percent = 1},
    {"compact/64-bit-50%", 64, values, .percent = 50, .baseline = copy},
    {"compact/64-bit-95%", 64, values, .percent = 95, .baseline = copy},
    {"compact/128-bit-1%", 128, values, .percent = 1},
    {"compact/128-bit-50%", 128, values, .percent = 50, .baseline = copy},
    {"compact/bits-50%", 1, bits, .percent = 50},
    {"compact/bits-50%-no-pext", 1, bits, avoid_pext, .percent = 50},
    {"compact/strings-1%", 8 * (4 + 12), strings, make_strings, 4, .percent = 1},
    {"compact/strings-50%", 8 * (4 + 12), strings, make_strings, 4, .percent = 50},
    {"compact/large-strings-1%", 8 * (8 + 12), strings, make_strings, 8, .percent = 1},
    {"compact/large-strings-50%", 8 * (8 + 12), strings, make_strings, 8, .percent = 50},
};

BENCH_TABLE(benches)
