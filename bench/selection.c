/* Byte masks, and the public range test under a selection vector. The latter runs on vectors of
 * 2,048 rows, as DuckDB's are, and is timed against the plain C loop that an engine would write. */
#include "bench/bench.h"
#include "filter/predicate.h"

enum { VECTOR_ROWS = 2048, MOST_VECTORS = 64 };

/* The selections of a few vectors, which take turns. */
struct lists {
    size_t counts[MOST_VECTORS];
    uint32_t rows[MOST_VECTORS][VECTOR_ROWS];
};

static void from_bytes(struct job *job)
{
    job->kernels.selection.from_bytes((uint64_t *)job->output, job->input, job->n);
}

static void to_bytes(struct job *job)
{
    job->kernels.selection.to_bytes(job->output, job_mask(job), job->n);
}

/* About half of the rows lie within the bounds of each type. */
static const union {
    int32_t int32[2];
    int64_t int64[2];
    float float32[2];
    double float64[2];
} bounds[] = {
    [TAMIS_NUMBER_INT32] = {.int32 = {INT32_MIN / 2, INT32_MAX / 2}},
    [TAMIS_NUMBER_INT64] = {.int64 = {INT64_MIN / 2, INT64_MAX / 2}},
    [TAMIS_NUMBER_FLOAT32] = {.float32 = {-0.5f, 0.5f}},
    [TAMIS_NUMBER_FLOAT64] = {.float64 = {-0.5, 0.5}},
};

static size_t vector_rows(const struct job *job)
{
    return TAM_MIN(job->n, VECTOR_ROWS);
}

static void make_lists(struct job *job)
{
    const tamis_number type = (tamis_number)job->bench->variant;
    const uint8_t *lo = (const uint8_t *)&bounds[type];
    struct lists *lists = job_new_state(job, sizeof *lists);

    if (type >= TAMIS_NUMBER_FLOAT32)
        job_signed_floats(job);
    for (size_t v = 0; v < MOST_VECTORS; v++)
        for (uint32_t row = 0; row < vector_rows(job); row++)
            if (job_random(job) % 100 < job->bench->percent)
                lists->rows[v][lists->counts[v]++] = row;
    job_require(job, tamis_predicate_range(&job->kernels, type, lo, lo + job->bench->bits / 8,
                                           &job->predicate, NULL));
}

static void with_tamis(struct job *job)
{
    struct lists *lists = job->state;
    const size_t n = vector_rows(job), size = n * job->bench->bits / 8;
    tamis_column column = {.type = (tamis_number)job->bench->variant};
    tamis_selection in = {.form = TAMIS_FORM_INDICES}, out = {TAMIS_FORM_INDICES, job->output, 0};
    int status = 0;

    for (size_t at = 0; at < job->size; at += size) {
        const size_t v = job->next_part++ % MOST_VECTORS;

        column.values = job->input + at;
        in.data = lists->rows[v];
        in.count = lists->counts[v];
        status |= tamis_predicate_test(job->predicate, &column, n, &in, &out, NULL);
    }
    job_require(job, status);
}

/* The kernel alone, without the public function around it. */
static void with_kernel(struct job *job)
{
    const struct tam_selection_slots *slots = &job->kernels.selection;
    const struct lists *lists = job->state;
    const size_t width = job->bench->bits / 8, size = vector_rows(job) * width;
    tam_listed_range *kernel =
        (job->bench->variant >= TAMIS_NUMBER_FLOAT32 ? slots->float_range
                                                     : slots->integer_range)[tam_width_of(width)];

    for (size_t at = 0; at < job->size; at += size) {
        const size_t v = job->next_part++ % MOST_VECTORS;

        kernel((uint32_t *)job->output, lists->rows[v], lists->counts[v], job->input + at,
               &job->predicate->range);
    }
}

/* Without branches, and with one compare for integers. */
static TAM_INLINE size_t plain_loop(uint32_t *out, const uint32_t *rows, size_t count,
                                    const void *values, const void *limits, tamis_number type)
{
    uint32_t u32[2];
    uint64_t u64[2];
    float f32[2];
    double f64[2];
    size_t kept = 0;

    memcpy(u32, limits, sizeof u32);
    memcpy(u64, limits, sizeof u64);
    memcpy(f32, limits, sizeof f32);
    memcpy(f64, limits, sizeof f64);
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = rows[i];

        out[kept] = row;
        if (type == TAMIS_NUMBER_INT32)
            kept += ((const uint32_t *)values)[row] - u32[0] <= u32[1] - u32[0];
        else if (type == TAMIS_NUMBER_INT64)
            kept += ((const uint64_t *)values)[row] - u64[0] <= u64[1] - u64[0];
        else if (type == TAMIS_NUMBER_FLOAT32)
            kept +=
                (((const float *)values)[row] >= f32[0]) & (((const float *)values)[row] <= f32[1]);
        else
            kept += (((const double *)values)[row] >= f64[0]) &
                    (((const double *)values)[row] <= f64[1]);
    }
    return kept;
}

/* An engine picks the loop for a column's type once for each vector. */
static TAM_NOINLINE size_t test_vector(uint32_t *out, const uint32_t *rows, size_t count,
                                       const void *values, tamis_number type)
{
    switch (type) {
    case TAMIS_NUMBER_INT32:
        return plain_loop(out, rows, count, values, &bounds[type], TAMIS_NUMBER_INT32);
    case TAMIS_NUMBER_INT64:
        return plain_loop(out, rows, count, values, &bounds[type], TAMIS_NUMBER_INT64);
    case TAMIS_NUMBER_FLOAT32:
        return plain_loop(out, rows, count, values, &bounds[type], TAMIS_NUMBER_FLOAT32);
    default:
        return plain_loop(out, rows, count, values, &bounds[type], TAMIS_NUMBER_FLOAT64);
    }
}

static void with_plain_c(struct job *job)
{
    const struct lists *lists = job->state;
    const size_t size = vector_rows(job) * job->bench->bits / 8;

    for (size_t at = 0; at < job->size; at += size) {
        const size_t v = job->next_part++ % MOST_VECTORS;

        test_vector((uint32_t *)job->output, lists->rows[v], lists->counts[v], job->input + at,
                    (tamis_number)job->bench->variant);
    }
}

static const struct bench benches[] = {
    {"selection/from-bytes", 8, .run = from_bytes},
    {"selection/to-bytes", 8, to_bytes, .percent = 50},
    {"selection/kernel-int32-50%", 32, with_kernel, make_lists, TAMIS_NUMBER_INT32, .percent = 50},
    {"selection/kernel-int64-50%", 64, with_kernel, make_lists, TAMIS_NUMBER_INT64, .percent = 50},
    {"selection/kernel-float32-50%", 32, with_kernel, make_lists, TAMIS_NUMBER_FLOAT32,
     .percent = 50},
    {"selection/kernel-float64-50%", 64, with_kernel, make_lists, TAMIS_NUMBER_FLOAT64,
     .percent = 50},
    {"selection/int32-1%", 32, with_tamis, make_lists, TAMIS_NUMBER_INT32, 1, with_plain_c},
    {"selection/int32-10%", 32, with_tamis, make_lists, TAMIS_NUMBER_INT32, 10, with_plain_c},
    {"selection/int32-50%", 32, with_tamis, make_lists, TAMIS_NUMBER_INT32, 50, with_plain_c},
    {"selection/int64-1%", 64, with_tamis, make_lists, TAMIS_NUMBER_INT64, 1, with_plain_c},
    {"selection/int64-10%", 64, with_tamis, make_lists, TAMIS_NUMBER_INT64, 10, with_plain_c},
    {"selection/int64-50%", 64, with_tamis, make_lists, TAMIS_NUMBER_INT64, 50, with_plain_c},
    {"selection/float32-1%", 32, with_tamis, make_lists, TAMIS_NUMBER_FLOAT32, 1, with_plain_c},
    {"selection/float32-10%", 32, with_tamis, make_lists, TAMIS_NUMBER_FLOAT32, 10, with_plain_c},
    {"selection/float32-50%", 32, with_tamis, make_lists, TAMIS_NUMBER_FLOAT32, 50, with_plain_c},
    {"selection/float64-1%", 64, with_tamis, make_lists, TAMIS_NUMBER_FLOAT64, 1, with_plain_c},
    {"selection/float64-10%", 64, with_tamis, make_lists, TAMIS_NUMBER_FLOAT64, 10, with_plain_c},
    {"selection/float64-50%", 64, with_tamis, make_lists, TAMIS_NUMBER_FLOAT64, 50, with_plain_c},
};

BENCH_TABLE(benches)
