/* The decoders of packed blocks, split bytes, levels, runs and dictionaries. Those that expand are
 * measured by the bytes that they write. */
#include "bench/bench.h"

static size_t width_of(const struct job *job)
{
    return job->bench->bits / 8;
}

static void unpack(struct job *job)
{
    const size_t width = width_of(job), bits = (size_t)job->bench->variant;

    for (size_t row = 0; row < job->n; row += TAM_BLOCK_VALUES)
        job->kernels.unpack.block[tam_width_of(width)](job->output + row * width,
                                                       job->input + row * bits / 8, bits);
}

static void unsplit(struct job *job)
{
    const size_t width = width_of(job);

    for (size_t at = 0; at < job->size; at += TAM_BLOCK_VALUES * width)
        job->kernels.convert.unsplit[tam_width_of(width)](job->output + at, job->input + at,
                                                          TAM_BLOCK_VALUES, TAM_BLOCK_VALUES);
}

static void levels(struct job *job)
{
    job->kernels.unpack.levels_up_to((uint64_t *)job->output, job->input, job->n, 0x7fff);
}

/* Lengths from 1 to `variant`. They serve as the values too. */
static void make_lengths(struct job *job)
{
    for (size_t i = 0; i < job->n; i++)
        job->input[i] = (uint8_t)(1 + job->input[i] % job->bench->variant);
}

static void runs(struct job *job)
{
    job->kernels.expand.runs[tam_width_of(width_of(job))](job->output, job->input, job->input,
                                                          job->n, job->n);
}

/* Codes below `variant`, and the offsets of as many strings of 4 to 12 bytes. */
static void make_codes(struct job *job)
{
    const size_t count = (size_t)job->bench->variant;
    uint32_t *offsets = job_new_state(job, 32 * (count + 1));

    for (size_t i = 0; i < count; i++)
        offsets[i + 1] = offsets[i] + 4 + (uint32_t)(i * 5 % 9);
    for (size_t i = 0; i < job->size / 4; i++)
        tam_store_int(job->input, i, 4, (int64_t)(tam_load_uint(job->input, i, 4) % count));
}

static void codes(struct job *job)
{
    const size_t width = width_of(job), step = TAM_MIN(job->n, job->size / 4);

    for (size_t row = 0; row < job->n; row += step)
        job->kernels.expand.codes[tam_width_of(width)](
            job->output + row * width, job->state, (size_t)job->bench->variant, job->input, step);
}

static void offsets(struct job *job)
{
    job->kernels.expand.offsets[tam_width_of(width_of(job))](
        job->output, job->state, (size_t)job->bench->variant, job->input, job->n, 0);
}

static void bytes(struct job *job)
{
    job->kernels.expand.bytes(job->output, job->state, job->state, job->input, job->n);
}

static const struct bench benches[] = {
    {"unpack/3-of-8", 8, unpack, .variant = 3},
    {"unpack/1-of-16", 16, unpack, .variant = 1},
    {"unpack/14-of-32", 32, unpack, .variant = 14},
    {"unpack/23-of-64", 64, unpack, .variant = 23},
    {"unsplit/16", 16, .run = unsplit},
    {"unsplit/32", 32, .run = unsplit},
    {"unsplit/64", 64, .run = unsplit},
    {"levels/16", 16, .run = levels},
    {"expand-runs/8-up-to-7", 8, runs, make_lengths, .variant = 7},
    {"expand-runs/16-up-to-7", 16, runs, make_lengths, .variant = 7},
    {"expand-runs/32-up-to-255", 32, runs, make_lengths, .variant = 255},
    {"expand-runs/64-up-to-7", 64, runs, make_lengths, .variant = 7},
    {"expand-runs/128-up-to-7", 128, runs, make_lengths, .variant = 7},
    {"expand-codes/8-of-16", 8, codes, make_codes, .variant = 16},
    {"expand-codes/16-of-1000", 16, codes, make_codes, .variant = 1000},
    {"expand-codes/32-of-8", 32, codes, make_codes, .variant = 8},
    {"expand-codes/32-of-25", 32, codes, make_codes, .variant = 25},
    {"expand-codes/32-of-1000", 32, codes, make_codes, .variant = 1000},
    {"expand-codes/64-of-1000", 64, codes, make_codes, .variant = 1000},
    {"expand-codes/128-of-50", 128, codes, make_codes, .variant = 50},
    {"expand-codes/256-of-50", 256, codes, make_codes, .variant = 50},
    {"expand-offsets/32-of-7", 32, offsets, make_codes, .variant = 7},
    {"expand-offsets/32-of-1000", 32, offsets, make_codes, .variant = 1000},
    {"expand-offsets/64-of-7", 64, offsets, make_codes, .variant = 7},
    {"expand-bytes/8-of-9", 64, bytes, make_codes, .variant = 9},
};

BENCH_TABLE(benches)
