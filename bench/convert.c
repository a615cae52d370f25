/* Decoding of vectors. Dense rows are compared with a memcpy() that moves as many bytes, counting
 * those read and those written; selected rows with decoding them all. */
#include <errno.h>
#include <stdlib.h>

#include "bench/bench.h"

enum layout {
    PACKED,
    SPLIT,
    STRIDED,   /* as in Lance: a control byte before each row */
    UNALIGNED, /* packed, to an output aligned to 16 bytes only, as malloc() gives */
};

struct decoding {
    tamis_element from, to;
    struct tam_vectors in;
    size_t n;
    uint8_t *out;
};

static void prepare(struct job *job)
{
    const int variant = job->bench->variant;
    const enum layout layout = (enum layout)(variant >> 8);
    const tamis_element from = (tamis_element)(variant & 15),
                        to = (tamis_element)(variant >> 4 & 15);
    const size_t width = tam_element_width(from);
    const size_t dim = job->bench->bits / 8 / TAM_MAX(width, tam_element_width(to));
    const size_t stride = layout == SPLIT ? dim : dim * width + (layout == STRIDED);
    const size_t n = TAM_MIN(job->n, job->size / stride);
    struct decoding *d = job->state = malloc(sizeof *d);

    if (!d) {
        job_require(job, ENOMEM);
        return;
    }
    *d = (struct decoding){from,
                           to,
                           {job->input, dim, stride, layout == SPLIT ? n * dim : 0},
                           n,
                           job->output + (layout == UNALIGNED ? 16 : 0)};

    /* With any byte on top, a float of any type is now a normal float32. */
    uint64_t *words = (void *)job->input;
    for (size_t i = 0, count = job->size / 8; i < count; i++)
        words[i] = (words[i] & 0x8383838383838383) | 0x3c3c3c3c3c3c3c3c;
}

static void decode_all(struct job *job)
{
    const struct decoding *d = job->state;

    job->kernels.convert.decode[d->to][d->from](d->out, &d->in, NULL, d->n);
}

static void decode_some(struct job *job)
{
    const struct decoding *d = job->state;

    job->kernels.convert.decode[d->to][d->from](d->out, &d->in, job_mask(job), d->n);
}

static void copy(struct job *job)
{
    const struct decoding *d = job->state;

    memcpy(d->out, job->input,
           d->n * d->in.dim * (tam_element_width(d->from) + tam_element_width(d->to)) / 2);
}

/* A size is that of the input or the output, whichever is wider: elements of `bits`. */
#define SHAPE(from, to, bits, dim, layout)                                                         \
    (size_t)(bits) * (dim),                                                                        \
        .prepare = prepare,                                                                        \
        .variant = (layout) << 8 | TAMIS_ELEMENT_##to << 4 | TAMIS_ELEMENT_##from
#define ALL         .run = decode_all, .baseline = copy
#define SOME(share) .run = decode_some, .baseline = decode_all, .percent = (share)

static const struct bench benches[] = {
    {"decode/float16-4", SHAPE(FLOAT16, FLOAT32, 32, 4, PACKED), ALL},
    {"decode/float16-128", SHAPE(FLOAT16, FLOAT32, 32, 128, PACKED), ALL},
    {"decode/float16-768", SHAPE(FLOAT16, FLOAT32, 32, 768, PACKED), ALL},
    {"decode/float16-1536", SHAPE(FLOAT16, FLOAT32, 32, 1536, PACKED), ALL},
    {"decode/float64-4", SHAPE(FLOAT64, FLOAT32, 64, 4, PACKED), ALL},
    {"decode/float64-128", SHAPE(FLOAT64, FLOAT32, 64, 128, PACKED), ALL},
    {"decode/float64-768", SHAPE(FLOAT64, FLOAT32, 64, 768, PACKED), ALL},
    {"decode/float64-1536", SHAPE(FLOAT64, FLOAT32, 64, 1536, PACKED), ALL},
    {"decode/float32-768", SHAPE(FLOAT32, FLOAT32, 32, 768, PACKED), ALL},
    {"decode/bfloat16-768", SHAPE(BFLOAT16, FLOAT32, 32, 768, PACKED), ALL},
    {"decode/int8-768", SHAPE(INT8, FLOAT32, 32, 768, PACKED), ALL},
    {"decode/float16-to-float64-768", SHAPE(FLOAT16, FLOAT64, 64, 768, PACKED), ALL},
    {"decode/bfloat16-to-float64-768", SHAPE(BFLOAT16, FLOAT64, 64, 768, PACKED), ALL},
    {"decode/int8-to-float64-768", SHAPE(INT8, FLOAT64, 64, 768, PACKED), ALL},
    {"decode/float32-to-float64-768", SHAPE(FLOAT32, FLOAT64, 64, 768, PACKED), ALL},
    {"decode/float64-to-float64-768", SHAPE(FLOAT64, FLOAT64, 64, 768, PACKED), ALL},
    {"decode/float32-4-strided", SHAPE(FLOAT32, FLOAT32, 32, 4, STRIDED), ALL},
    {"decode/float32-128-strided", SHAPE(FLOAT32, FLOAT32, 32, 128, STRIDED), ALL},
    {"decode/float32-768-strided", SHAPE(FLOAT32, FLOAT32, 32, 768, STRIDED), ALL},
    {"decode/float32-1536-strided", SHAPE(FLOAT32, FLOAT32, 32, 1536, STRIDED), ALL},
    {"decode/float32-4-split", SHAPE(FLOAT32, FLOAT32, 32, 4, SPLIT), ALL},
    {"decode/float32-128-split", SHAPE(FLOAT32, FLOAT32, 32, 128, SPLIT), ALL},
    {"decode/float32-768-split", SHAPE(FLOAT32, FLOAT32, 32, 768, SPLIT), ALL},
    {"decode/float32-1536-split", SHAPE(FLOAT32, FLOAT32, 32, 1536, SPLIT), ALL},
    {"decode/float16-768-split", SHAPE(FLOAT16, FLOAT32, 32, 768, SPLIT), ALL},
    {"decode/float64-768-split", SHAPE(FLOAT64, FLOAT32, 64, 768, SPLIT), ALL},
    {"decode/float16-4-1%", SHAPE(FLOAT16, FLOAT32, 32, 4, PACKED), SOME(1)},
    {"decode/float16-4-50%", SHAPE(FLOAT16, FLOAT32, 32, 4, PACKED), SOME(50)},
    {"decode/float16-768-1%", SHAPE(FLOAT16, FLOAT32, 32, 768, PACKED), SOME(1)},
    {"decode/float16-768-50%", SHAPE(FLOAT16, FLOAT32, 32, 768, PACKED), SOME(50)},
    {"decode/float64-4-1%", SHAPE(FLOAT64, FLOAT32, 64, 4, PACKED), SOME(1)},
    {"decode/float64-4-50%", SHAPE(FLOAT64, FLOAT32, 64, 4, PACKED), SOME(50)},
    {"decode/float64-768-1%", SHAPE(FLOAT64, FLOAT32, 64, 768, PACKED), SOME(1)},
    {"decode/float64-768-50%", SHAPE(FLOAT64, FLOAT32, 64, 768, PACKED), SOME(50)},
    {"decode/float32-4-split-50%", SHAPE(FLOAT32, FLOAT32, 32, 4, SPLIT), SOME(50)},
    {"decode/float32-768-split-1%", SHAPE(FLOAT32, FLOAT32, 32, 768, SPLIT), SOME(1)},
    {"decode/float16-768-unaligned-50%", SHAPE(FLOAT16, FLOAT32, 32, 768, UNALIGNED), SOME(50)},
    {"decode/float64-768-unaligned-50%", SHAPE(FLOAT64, FLOAT32, 64, 768, UNALIGNED), SOME(50)},
};

BENCH_TABLE(benches)
