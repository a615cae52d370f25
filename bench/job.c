/* The buffers and inputs of a benchmark. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "bench/bench.h"
#include "dispatch/dispatch.h"
#include "kernels/value.h"

/* Inputs repeat after this many bytes: too many for a branch predictor to learn. */
enum { PERIOD = 1 << 18, HUGE_PAGE = 2 << 20 };

void job_require(const struct job *job, int status)
{
    if (status) {
        fprintf(stderr, "%s: %s\n", job->bench->name, strerror(status));
        exit(1);
    }
}

/* SplitMix64. */
uint64_t job_random(struct job *job)
{
    uint64_t z = job->random += 0x9e3779b97f4a7c15;

    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* Jobs share their buffers, as touching fresh pages takes longer than any kernel. Huge pages make
 * what fits a cache the same from run to run. */
static struct buffer {
    uint8_t *bytes;
    size_t size;
} input, output, bitmap;

static uint8_t *reserve(const struct job *job, struct buffer *buffer, size_t size)
{
    if (buffer->size < size) {
        free(buffer->bytes);
        buffer->size = (size / HUGE_PAGE + 1) * HUGE_PAGE;
        buffer->bytes = aligned_alloc(HUGE_PAGE, buffer->size);
        job_require(job, buffer->bytes ? 0 : ENOMEM);
#ifdef MADV_HUGEPAGE
        madvise(buffer->bytes, buffer->size, MADV_HUGEPAGE);
#endif
        memset(buffer->bytes, 0, buffer->size);
    }
    return buffer->bytes;
}

static void repeat(uint8_t *bytes, size_t size)
{
    for (size_t at = PERIOD; at < size; at += PERIOD)
        memcpy(bytes + at, bytes, TAM_MIN(size - at, PERIOD));
}

/* Drawn once for each share, as that takes longer than all the rest of a small job. */
static const uint8_t *random_mask(unsigned percent)
{
    static uint8_t bits[101][PERIOD];
    static bool drawn[101];
    struct job dice = {.random = percent};

    for (size_t i = 0; percent && !drawn[percent] && i < 8 * PERIOD; i++)
        bits[percent][i / 8] |= (job_random(&dice) % 100 < percent) << i % 8;
    drawn[percent] = true;
    return bits[percent];
}

void job_open(struct job *job, const struct bench *bench, tamis_isa isa, size_t size)
{
    *job = (struct job){.bench = bench, .n = 8 * size / bench->bits, .size = size};
    job_require(job, tam_kernels_init(&job->kernels, isa, NULL));
    job->input = reserve(job, &input, size);
    job->output = reserve(job, &output, 2 * size + TAM_SLACK);
    reserve(job, &bitmap, size);

    for (size_t i = 0; i < TAM_MIN(size, PERIOD) / 8; i++)
        tam_store_int(job->input, i, 8, (int64_t)job_random(job));
    repeat(job->input, size);

    memcpy(bitmap.bytes, random_mask(bench->percent), PERIOD);
    repeat(bitmap.bytes, (job->n + 7) / 8);

    if (bench->prepare)
        bench->prepare(job);
}

const uint64_t *job_mask(struct job *job)
{
    const size_t words = tam_words(job->n);
    const size_t first = job->next_mask + words <= PERIOD / 8 ? job->next_mask : 0;

    job->next_mask = first + words;
    return (const uint64_t *)bitmap.bytes + first;
}

uint64_t *job_all_rows(struct job *job)
{
    uint64_t *mask = (uint64_t *)job->output;

    tam_mask_fill(mask, job->n);
    return mask;
}

void *job_new_state(struct job *job, size_t size)
{
    job->state = calloc(1, size);
    job_require(job, job->state ? 0 : ENOMEM);
    return job->state;
}

void job_close(struct job *job)
{
    tamis_predicate_free(job->predicate);
    free(job->state);
}

/* Gives the floats the exponent of 1, apart from its two lowest bits. */
static void make_floats(struct job *job, bool both_signs)
{
    const size_t width = job->bench->bits / 8;
    const uint64_t sign = tam_sign_bit(width), infinity = tam_infinity_bits(width);
    const uint64_t random_bits = 4 * (infinity & -infinity) - 1, one = infinity >> 1 & infinity;

    for (size_t i = 0; i < TAM_MIN(job->size, PERIOD) / width; i++) {
        const uint64_t kept =
            tam_load_uint(job->input, i, width) & (random_bits | both_signs * sign);

        tam_store_int(job->input, i, width, (int64_t)(kept | (one & ~random_bits)));
    }
    repeat(job->input, job->size);
}

void job_positive_floats(struct job *job)
{
    make_floats(job, false);
}

void job_signed_floats(struct job *job)
{
    make_floats(job, true);
}
