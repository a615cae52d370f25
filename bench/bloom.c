/* Probing a Bloom filter of Parquet's kind, of which half of the bits are set. */
#include "bench/bench.h"
#include "kernels/split_block.h"

/* The variant is the size of the filter, in KiB. */
static size_t filter_size(const struct job *job)
{
    return (size_t)job->bench->variant << 10;
}

static void make_filter(struct job *job)
{
    uint64_t *words = job_new_state(job, filter_size(job));

    for (size_t i = 0; i < filter_size(job) / 8; i++)
        words[i] = job_random(job);
}

static void probe(struct job *job)
{
    uint64_t *mask = job->bench->percent ? memcpy(job->output, job_mask(job), 8 * tam_words(job->n))
                                         : job_all_rows(job);

    job->kernels.bloom.probe[tam_width_of(job->bench->bits / 8)](
        mask, job->input, job->n, job->state, (uint32_t)(filter_size(job) / TAM_SPLIT_BLOCK_BYTES));
}

static const struct bench benches[] = {
    {"split_block/32-bit", 32, probe, make_filter, .variant = 16},
    {"split_block/64-bit", 64, probe, make_filter, .variant = 16},
    {"split_block/64-bit-10%", 64, probe, make_filter, .variant = 16, .percent = 10},
    {"split_block/64-bit-4MiB", 64, probe, make_filter, .variant = 4096},
};

BENCH_TABLE(benches)
