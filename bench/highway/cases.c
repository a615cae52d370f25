/* Each kernel runs in turns with its rival, in place of the plain read: a ratio above 1 is a win.
 */
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "bench/highway/rivals.h"

/* The bounds that half of the random integers lie within, and some of the floats. */
static const int8_t bounds_8[] = {INT8_MIN / 2, INT8_MAX / 2};
static const int16_t bounds_16[] = {INT16_MIN / 2, INT16_MAX / 2};
static const int32_t bounds_32[] = {INT32_MIN / 2, INT32_MAX / 2};
static const int64_t bounds_64[] = {INT64_MIN / 2, INT64_MAX / 2};
static const float bounds_f32[] = {-0.5f, 1};
static const double bounds_f64[] = {-0.5, 1};

static struct call make_call(struct job *job)
{
    static const void *const bounds[] = {
        [TAMIS_NUMBER_INT8] = bounds_8,      [TAMIS_NUMBER_INT16] = bounds_16,
        [TAMIS_NUMBER_INT32] = bounds_32,    [TAMIS_NUMBER_INT64] = bounds_64,
        [TAMIS_NUMBER_FLOAT32] = bounds_f32, [TAMIS_NUMBER_FLOAT64] = bounds_f64,
    };
    struct call call = {
        .operation = (enum operation)(job->bench->variant >> 8),
        .type = (tamis_number)(job->bench->variant & 0xff),
        .out = job->output,
        .values = job->input,
        .mask = job->bench->percent ? job_mask(job) : NULL,
        .n = job->n,
    };

    if (call.operation == RANGE) {
        call.lo = bounds[call.type];
        call.hi = (const uint8_t *)call.lo + job->bench->bits / 8;
    }
    return call;
}

static size_t decode(struct job *job, const struct call *c, tamis_element from)
{
    const struct tam_vectors in = {c->values, 1, tam_element_width(from), 0};

    return 4 * job->kernels.convert.decode[TAMIS_ELEMENT_FLOAT32][from](c->out, &in, NULL, c->n);
}

/* As rival_run(). */
static size_t tamis_run(struct job *job, const struct call *c)
{
    const struct tamis_kernels *kernels = &job->kernels;
    const size_t width = job->bench->bits / 8;
    size_t nulls, nans;

    switch (c->operation) {
    case RANGE:
        job_require(job, tamis_kernels_range(kernels, c->type, c->values, c->n, c->lo, c->hi,
                                             c->out, NULL));
        return c->n / 8;
    case MINMAX:
        job_require(job,
                    tamis_kernels_minmax(kernels, c->type, c->values, (const uint8_t *)c->mask, 0,
                                         c->n, c->out, job->output + width, &nulls, &nans, NULL));
        return 2 * width;
    case COMPACT:
        return width *
               kernels->compact.values[tam_width_of(width)](c->out, c->values, c->mask, c->n);
    case INDICES:
        return 4 * kernels->bitmap.indices(c->out, c->mask, c->n, 0);
    case COUNT:
        *(uint64_t *)c->out = kernels->bitmap.count(c->values, 0, c->n);
        return 8;
    case TO_FLOAT32:
        return decode(job, c,
                      c->type == TAMIS_NUMBER_FLOAT16 ? TAMIS_ELEMENT_FLOAT16
                                                      : TAMIS_ELEMENT_FLOAT64);
    default:
        return decode(job, c, TAMIS_ELEMENT_BFLOAT16);
    }
}

static void ours(struct job *job)
{
    const struct call call = make_call(job);

    tamis_run(job, &call);
}

static void theirs(struct job *job)
{
    const struct call call = make_call(job);

    rival_run(&call);
}

static void check_answers(struct job *job)
{
    struct call call = make_call(job);
    const size_t size = tamis_run(job, &call);

    call.out = memset(job->output + job->size, 0xa5, size);
    rival_cap(job->kernels.isa);
    if (rival_run(&call) != size || memcmp(job->output, call.out, size) != 0) {
        fprintf(stderr, "%s: Tamis and Highway disagree\n", job->bench->name);
        exit(1);
    }
}

static void check_floats(struct job *job)
{
    job_signed_floats(job);
    check_answers(job);
}

/* The size is that of the output. No half is a NaN or infinite, as Highway leaves those open. */
static void check_halves(struct job *job)
{
    uint64_t *words = (void *)job->input;

    for (size_t i = 0, count = job->n / 4; i < count; i++)
        words[i] &= 0xbfffbfffbfffbfff;
    check_answers(job);
}

#define CALL(operation, type) .variant = (operation) << 8 | TAMIS_NUMBER_##type, .baseline = theirs

static const struct bench benches[] = {
    {"range/int8", 8, ours, check_answers, CALL(RANGE, INT8)},
    {"range/int16", 16, ours, check_answers, CALL(RANGE, INT16)},
    {"range/int32", 32, ours, check_answers, CALL(RANGE, INT32)},
    {"range/int64", 64, ours, check_answers, CALL(RANGE, INT64)},
    {"range/float32", 32, ours, check_floats, CALL(RANGE, FLOAT32)},
    {"range/float64", 64, ours, check_floats, CALL(RANGE, FLOAT64)},
    {"minmax/int32", 32, ours, check_answers, CALL(MINMAX, INT32)},
    {"minmax/int64", 64, ours, check_answers, CALL(MINMAX, INT64)},
    {"minmax/int32-nulls", 32, ours, check_answers, CALL(MINMAX, INT32), .percent = 90},
    {"minmax/float32", 32, ours, check_floats, CALL(MINMAX, FLOAT32)},
    {"minmax/float64", 64, ours, check_floats, CALL(MINMAX, FLOAT64)},
    {"compact/8-bit-50%", 8, ours, check_answers, CALL(COMPACT, INT8), .percent = 50},
    {"compact/16-bit-50%", 16, ours, check_answers, CALL(COMPACT, INT16), .percent = 50},
    {"compact/32-bit-1%", 32, ours, check_answers, CALL(COMPACT, INT32), .percent = 1},
    {"compact/32-bit-50%", 32, ours, check_answers, CALL(COMPACT, INT32), .percent = 50},
    {"compact/64-bit-50%", 64, ours, check_answers, CALL(COMPACT, INT64), .percent = 50},
    {"indices/1%", 32, ours, check_answers, CALL(INDICES, UINT32), .percent = 1},
    {"indices/50%", 32, ours, check_answers, CALL(INDICES, UINT32), .percent = 50},
    {"count/bits", 1, ours, check_answers, CALL(COUNT, UINT64)},
    {"decode/float16", 32, ours, check_halves, CALL(TO_FLOAT32, FLOAT16)},
    {"decode/bfloat16", 32, ours, check_halves, CALL(BFLOAT16_TO_FLOAT32, FLOAT16)},
    {"decode/float64", 64, ours, check_floats, CALL(TO_FLOAT32, FLOAT64)},
};

BENCH_TABLE(benches)
