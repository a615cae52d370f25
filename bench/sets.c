/* Tests for membership, and pairs of columns. */
#include "bench/bench.h"
#include "kernels/member.h"

static size_t width_of(const struct job *job)
{
    return job->bench->bits / 8;
}

/* Gives the input values below `variant`, and the state that many random bits. */
static void small_values(struct job *job)
{
    const size_t width = width_of(job), size = (size_t)job->bench->variant;
    uint64_t *bits = job_new_state(job, tam_words(size + 1) * sizeof *bits);

    for (size_t w = 0; w < tam_words(size); w++)
        bits[w] = job_random(job) & tam_low_bits(size - 64 * w);
    for (size_t i = 0; i < job->n; i++) {
        const struct tam_value value = {{job_random(job) % size}};

        memcpy(job->input + i * width, &value, width);
    }
}

struct listed {
    struct tam_list list;
    uint64_t room[TAM_MOST_PLACES];
};

/* `variant` members. */
static void make_list(struct job *job)
{
    static const uint64_t members[] = {3,  9,  14,  19,  23,  36,  45,  58,
                                       71, 88, 102, 131, 150, 177, 203, 240};
    struct listed *listed = job_new_state(job, sizeof *listed);

    listed->list = (struct tam_list){members, (size_t)job->bench->variant, false, 0};
}

/* As a filter arranges it, if the tier has places for it. */
static void make_arranged_list(struct job *job)
{
    const size_t most = job->kernels.costs.list_places;

    make_list(job);

    struct listed *listed = job->state;

    if (most)
        tam_list_arrange(&listed->list, listed->list.count <= 8 ? 8 : most, listed->room);
}

static void list(struct job *job)
{
    job->kernels.member.list[tam_width_of(width_of(job))](job_all_rows(job), job->input, job->n,
                                                          job->state);
}

static void bitset(struct job *job)
{
    const struct tam_bitset set = {job->state, 0, (uint32_t)job->bench->variant, false};

    job->kernels.member.bitset[tam_width_of(width_of(job))](job_all_rows(job), job->input, job->n,
                                                            &set);
}

static void bloom(struct job *job)
{
    job->kernels.member.bloom[tam_width_of(width_of(job))](job_all_rows(job), job->input, job->n,
                                                           &(struct tam_bloom){job->state, 16});
}

static void short_range(struct job *job)
{
    job->kernels.range.integers[TAM_W128](job_all_rows(job), job->input, job->n,
                                          &(struct tam_range){{{25}}, {{75}}, false});
}

/* A row has a value in each half of the input. */
static void pair(struct job *job)
{
    job->kernels.pair.compare[job->bench->variant][tam_width_of(width_of(job) / 2)](
        job_all_rows(job), job->input, job->input + job->size / 2, job->n, (struct tam_pairing){0});
}

/* In chunks whose output stays in L1, as filters call it. */
static void to_int64(struct job *job)
{
    _Alignas(64) int64_t out[512];
    uint64_t *mask = job_all_rows(job);

    for (size_t row = 0; row < job->n; row += TAM_COUNT(out))
        job->kernels.pair.to_int64[job->bench->variant][tam_width_of(width_of(job))](
            mask + row / 64, out, job->input + row * width_of(job), TAM_COUNT(out), 1000);
}

static const struct bench benches[] = {
    {"range/int128-short", 128, short_range, small_values, .variant = 100},
    {"in_list/16-bit", 16, list, make_list, .variant = 7},
    {"in_list/32-bit", 32, list, make_list, .variant = 7},
    {"in_list/64-bit", 64, list, make_list, .variant = 7},
    {"in_list/32-bit-arranged", 32, list, make_arranged_list, .variant = 7},
    {"in_list/64-bit-arranged", 64, list, make_arranged_list, .variant = 7},
    {"in_list/32-bit-12-arranged", 32, list, make_arranged_list, .variant = 12},
    {"in_list/32-bit-16-arranged", 32, list, make_arranged_list, .variant = 16},
    {"in_bitset/8-bit-small", 8, bitset, small_values, .variant = 100},
    {"in_bitset/16-bit-small", 16, bitset, small_values, .variant = 100},
    {"in_bitset/32-bit-small", 32, bitset, small_values, .variant = 100},
    {"in_bitset/64-bit-small", 64, bitset, small_values, .variant = 100},
    {"in_bitset/128-bit-small", 128, bitset, small_values, .variant = 100},
    {"in_bitset/256-bit-small", 256, bitset, small_values, .variant = 100},
    {"in_bitset/32-bit-500", 32, bitset, small_values, .variant = 500},
    {"in_bitset/32-bit-1000", 32, bitset, small_values, .variant = 1000},
    {"in_bitset/16-bit", 16, bitset, small_values, .variant = 1 << 16},
    {"in_bitset/32-bit", 32, bitset, small_values, .variant = 1 << 16},
    {"in_bitset/64-bit", 64, bitset, small_values, .variant = 1 << 16},
    {"in_bitset/128-bit", 128, bitset, small_values, .variant = 1 << 16},
    {"in_bitset/256-bit", 256, bitset, small_values, .variant = 1 << 16},
    {"in_bloom/32-bit", 32, bloom, small_values, .variant = 1 << 16},
    {"in_bloom/64-bit", 64, bloom, small_values, .variant = 1 << 16},
    {"in_bloom/128-bit", 128, bloom, small_values, .variant = 1 << 16},
    {"in_bloom/256-bit", 256, bloom, small_values, .variant = 1 << 16},
    {"pair/int8", 16, pair, .variant = TAM_SIGNED},
    {"pair/int16", 32, pair, .variant = TAM_SIGNED},
    {"pair/int32", 64, pair, .variant = TAM_SIGNED},
    {"pair/int64", 128, pair, .variant = TAM_SIGNED},
    {"pair/int128", 256, pair, .variant = TAM_SIGNED},
    {"pair/int256", 512, pair, .variant = TAM_SIGNED},
    {"pair/uint8", 16, pair, .variant = TAM_UNSIGNED},
    {"pair/uint16", 32, pair, .variant = TAM_UNSIGNED},
    {"pair/uint32", 64, pair, .variant = TAM_UNSIGNED},
    {"pair/uint64", 128, pair, .variant = TAM_UNSIGNED},
    {"pair/float16", 32, pair, .variant = TAM_FLOAT},
    {"pair/float32", 64, pair, .variant = TAM_FLOAT},
    {"pair/float64", 128, pair, .variant = TAM_FLOAT},
    {"to_int64/int8", 8, to_int64, .variant = TAM_SIGNED},
    {"to_int64/int16", 16, to_int64, .variant = TAM_SIGNED},
    {"to_int64/int32", 32, to_int64, .variant = TAM_SIGNED},
    {"to_int64/int64", 64, to_int64, .variant = TAM_SIGNED},
    {"to_int64/int128", 128, to_int64, .variant = TAM_SIGNED},
    {"to_int64/int256", 256, to_int64, .variant = TAM_SIGNED},
    {"to_int64/uint8", 8, to_int64, .variant = TAM_UNSIGNED},
    {"to_int64/uint16", 16, to_int64, .variant = TAM_UNSIGNED},
    {"to_int64/uint32", 32, to_int64, .variant = TAM_UNSIGNED},
    {"to_int64/uint64", 64, to_int64, .variant = TAM_UNSIGNED},
};

BENCH_TABLE(benches)
