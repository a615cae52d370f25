/* Tests of bit-packed values. Their size is that of the same rows as int32, and they are timed
 * against a range test of those. So the ratio is one of rows a second. */
#include "bench/bench.h"

/* The rows of one call, as in a filter. */
enum { TILE_ROWS = 16384 };

static const uint64_t members[4] = {0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9, 0x94d049bb133111eb, 1};

static void int32_range(struct job *job)
{
    job_require(job, tamis_kernels_range(&job->kernels, TAMIS_NUMBER_INT32, job->input, job->n,
                                         &(int32_t){0}, &(int32_t){1 << 30}, job->output, NULL));
}

static size_t bits_of(const struct job *job)
{
    return (size_t)job->bench->variant;
}

/* The packed values are a fraction of the input. Each run takes the next such part, so that they do
 * not stay in a cache that the whole would not fit. */
static const uint8_t *next_part(struct job *job)
{
    return job->input + job->next_part++ % (32 / bits_of(job)) * (job->n / 8 * bits_of(job));
}

static struct tam_range half_of(size_t bits)
{
    return (struct tam_range){{{tam_low_bits(bits) / 4}}, {{tam_low_bits(bits) / 4 * 3}}, false};
}

static void test_tiles(struct job *job, bool is_set)
{
    const size_t bits = bits_of(job);
    const struct tam_range range = half_of(bits);
    const uint8_t *packed = next_part(job);

    for (size_t row = 0; row < job->n; row += TILE_ROWS, packed += TILE_ROWS / 8 * bits) {
        const size_t n = TAM_MIN(job->n - row, TILE_ROWS);
        uint64_t *mask = (uint64_t *)job->output + row / 64;

        tam_mask_fill(mask, n);
        if (is_set)
            job->kernels.packed.in_set(mask, packed, bits, n, members);
        else
            job->kernels.packed.range(mask, packed, bits, n, &range);
    }
}

static void packed_set(struct job *job)
{
    test_tiles(job, true);
}

static void packed_range(struct job *job)
{
    test_tiles(job, false);
}

static void packed_unpack(struct job *job)
{
    job->kernels.packed.unpack((uint32_t *)job->output, next_part(job), bits_of(job), job->n);
}

/* A table's `percent` has no other use here, so it gives the bits in a word of the block. */
static void test_blocks(struct job *job, bool is_set)
{
    const size_t bits = bits_of(job), slot = tam_width_of(job->bench->percent / 8);
    const struct tam_range range = half_of(bits);
    const uint8_t *packed = next_part(job);

    for (size_t row = 0; row < job->n; row += TAM_BLOCK_VALUES, packed += TAM_STRIPE_BYTES * bits) {
        uint64_t *mask = memset(job->output + row / 8, 0xff, TAM_BLOCK_VALUES / 8);

        if (is_set)
            job->kernels.fastlanes.in_set[slot](mask, packed, bits, members);
        else
            job->kernels.fastlanes.range[slot](mask, packed, bits, &range);
    }
}

static void block_set(struct job *job)
{
    test_blocks(job, true);
}

static void block_range(struct job *job)
{
    test_blocks(job, false);
}

static const struct bench benches[] = {
    {"packed/set-3", 32, packed_set, .variant = 3, .baseline = int32_range},
    {"packed/set-6", 32, packed_set, .variant = 6, .baseline = int32_range},
    {"packed/range-12", 32, packed_range, .variant = 12, .baseline = int32_range},
    {"packed/range-27", 32, packed_range, .variant = 27, .baseline = int32_range},
    {"packed/unpack-12", 32, packed_unpack, .variant = 12},
    {"fastlanes/set-3-of-8", 32, block_set, NULL, 3, 8, int32_range},
    {"fastlanes/set-3-of-16", 32, block_set, NULL, 3, 16, int32_range},
    {"fastlanes/set-3-of-32", 32, block_set, NULL, 3, 32, int32_range},
    {"fastlanes/set-6-of-32", 32, block_set, NULL, 6, 32, int32_range},
    {"fastlanes/set-6-of-64", 32, block_set, NULL, 6, 64, int32_range},
    {"fastlanes/range-5-of-8", 32, block_range, NULL, 5, 8, int32_range},
    {"fastlanes/range-12-of-16", 32, block_range, NULL, 12, 16, int32_range},
    {"fastlanes/range-12-of-32", 32, block_range, NULL, 12, 32, int32_range},
    {"fastlanes/range-18-of-64", 32, block_range, NULL, 18, 64, int32_range},
};

BENCH_TABLE(benches)
