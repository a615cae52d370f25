/* Whole filters, scans and zonemap builds, through the public interface and on one thread. */
#include <stdio.h>
#include <stdlib.h>

#include <tamis/formats.h>
#include <tamis/tamis.h>

#include "bench/gate/gate.h"

/* A relative path would be joined to the working folder's, whose length would then be counted. */
#define HERE       "/proc/self/cwd/"
#define ARROW_FILE HERE "orders.arrow"

enum { SMALL_BATCH_ROWS = 1024, COMPILATIONS = 16, ZONE_ROWS = 4096 };

/* A variant is a query and, for scans and builds, the place of the data. */
enum query { RANGES, LISTS, TEXT, COSTLY_FIRST, FEW, HALF, MOST, QUERY_BITS = 15 };
enum place { MEMORY = 0, IPC = 16, LANCE = 32, PARQUET = 48 };

static const char *const queries[] = {
    [RANGES] = "day BETWEEN DATE '2025-02-01' AND DATE '2025-06-30' "
               "AND discount BETWEEN 0.05 AND 0.07 AND quantity < 24",
    [LISTS] = "(mode IN ('AIR', 'REG AIR') AND quantity IN (1, 5, 11, 30, 42)) "
              "OR (mode = 'SEA' AND NOT weight > 100) OR weight IS NULL",
    [TEXT] = "note LIKE '%fragile%urgent%' OR starts_with(note, 'gift to')",
    [COSTLY_FIRST] = "contains(note, 'late paid') AND quantity = 7",
    [FEW] = "weight < 11",
    [HALF] = "quantity <= 25",
    [MOST] = "quantity > 2",
};

static const char *const zoned_columns[] = {"day", "discount", "weight", "note"};

/* Those of the latest case. */
static tamis_filter *filter;
static tamis_zonemap *zonemap;

static tamis_error error;

static void require(const struct job *job, bool ok, const char *message)
{
    if (!ok) {
        fprintf(stderr, "%s: %s\n", job->bench->name, message);
        exit(1);
    }
}

static void check(const struct job *job, int status)
{
    require(job, !status, error.message);
}

static const char *where(const struct job *job)
{
    return queries[job->bench->variant & QUERY_BITS];
}

static void compile(struct job *job)
{
    const tamis_filter_options options = {sizeof options, .isa = job->kernels.isa};

    tamis_filter_free(filter);
    check(job, tamis_filter_compile(orders_schema(), where(job), &options, &filter, &error));
}

static void compile_often(struct job *job)
{
    for (job->n = 0; job->n < COMPILATIONS; job->n++)
        compile(job);
}

/* A first run fills the pools, and teaches the filter the order of its conjuncts. */
static void warm_filter(struct job *job)
{
    job->n = (size_t)ORDER_BATCHES * ORDER_BATCH_ROWS;
    compile(job);
    job->bench->run(job);
}

static void mask(struct job *job)
{
    for (size_t i = 0; i < ORDER_BATCHES; i++) {
        const struct ArrowArray batch = orders_batch(i);

        check(job, tamis_filter_mask(filter, &batch, job->output, &error));
    }
}

static void apply_in_slices(struct job *job, int64_t rows)
{
    for (size_t i = 0; i < ORDER_BATCHES; i++) {
        struct ArrowArray slice = orders_batch(i), out;

        for (slice.length = rows; slice.offset < ORDER_BATCH_ROWS; slice.offset += rows) {
            check(job, tamis_filter_apply(filter, &slice, &out, &error));
            out.release(&out);
        }
    }
}

static void apply(struct job *job)
{
    apply_in_slices(job, ORDER_BATCH_ROWS);
}

static void apply_small(struct job *job)
{
    apply_in_slices(job, SMALL_BATCH_ROWS);
}

static tamis_source *open_source(const struct job *job, enum place place)
{
    struct ArrowArray batches[ORDER_BATCHES];
    tamis_source *source;

    if (place != MEMORY) {
        const char *path = place == IPC     ? ARROW_FILE
                           : place == LANCE ? HERE "orders.lance"
                                            : HERE "orders.parquet";

        check(job, tamis_source_open(path, NULL, &source, &error));
        return source;
    }
    for (size_t i = 0; i < ORDER_BATCHES; i++)
        batches[i] = orders_batch(i);
    check(job, tamis_source_from_batches(orders_schema(), batches, ORDER_BATCHES, NULL, &source,
                                         &error));
    return source;
}

static enum place place_of(const struct job *job)
{
    return (enum place)(job->bench->variant & ~QUERY_BITS);
}

static tamis_scan *plan(const struct job *job, enum place place, tamis_scan_options options)
{
    tamis_source *source = open_source(job, place);
    tamis_scan *scan;

    options.size = sizeof options;
    options.threads = 1;
    options.isa = job->kernels.isa;
    check(job, tamis_scan_new(source, &options, &scan, &error));
    tamis_source_free(source);
    return scan;
}

static void write_arrow_file(const struct job *job)
{
    const tamis_write_options options = {sizeof options, TAMIS_OUTPUT_IPC_FILE};
    tamis_scan *scan = plan(job, MEMORY, (tamis_scan_options){0});
    struct ArrowArrayStream rows;

    check(job, tamis_scan_stream(scan, &rows, &error));
    check(job, tamis_write(&rows, ARROW_FILE, &options, &error));
    tamis_scan_free(scan);
}

static void warm_source(struct job *job)
{
    static bool has_file;
    int64_t rows;

    if (place_of(job) == IPC && !has_file) {
        write_arrow_file(job);
        has_file = true;
    }

    tamis_scan *scan = plan(job, place_of(job), (tamis_scan_options){0});

    check(job, tamis_scan_count(scan, &rows, &error));
    tamis_scan_free(scan);
    job->n = (size_t)rows;
    job->bench->run(job);
}

static void drain(const struct job *job, tamis_scan *scan)
{
    struct ArrowArrayStream stream;
    struct ArrowArray batch;
    int64_t rows = 0;

    check(job, tamis_scan_stream(scan, &stream, &error));
    for (;;) {
        if (stream.get_next(&stream, &batch))
            require(job, false, stream.get_last_error(&stream));
        if (!batch.release)
            break;
        rows += batch.length;
        batch.release(&batch);
    }
    require(job, rows, "no row passes");
    stream.release(&stream);
    tamis_scan_free(scan);
}

static void scan_rows(struct job *job)
{
    drain(job, plan(job, place_of(job), (tamis_scan_options){.where = where(job)}));
}

static void scan_zoned(struct job *job)
{
    drain(job,
          plan(job, place_of(job), (tamis_scan_options){.where = where(job), .zonemap = zonemap}));
}

static void count_rows(struct job *job)
{
    tamis_scan *scan = plan(job, place_of(job), (tamis_scan_options){.where = where(job)});
    int64_t rows;

    check(job, tamis_scan_count(scan, &rows, &error));
    require(job, rows, "no row passes");
    tamis_scan_free(scan);
}

static void build(struct job *job)
{
    const tamis_zonemap_options options = {sizeof options, ZONE_ROWS, job->kernels.isa,
                                           .threads = 1};
    tamis_source *source = open_source(job, place_of(job));

    tamis_zonemap_free(zonemap);
    check(job, tamis_zonemap_build(source, zoned_columns, TAM_COUNT(zoned_columns), &options,
                                   &zonemap, &error));
    tamis_source_free(source);
}

static void warm_zonemap(struct job *job)
{
    build(job);
    warm_source(job);
}

/* They ignore the job's input, and set its rows themselves. */
const struct bench scan_benches[] = {
    {"filter/compile", 8, compile_often, compile_often, .variant = LISTS},
    {"filter/mask-ranges", 8, mask, warm_filter, .variant = RANGES},
    {"filter/mask-lists", 8, mask, warm_filter, .variant = LISTS},
    {"filter/mask-text", 8, mask, warm_filter, .variant = TEXT},
    {"filter/mask-costly-first", 8, mask, warm_filter, .variant = COSTLY_FIRST},
    {"filter/apply-1%", 8, apply, warm_filter, .variant = FEW},
    {"filter/apply-50%", 8, apply, warm_filter, .variant = HALF},
    {"filter/apply-96%", 8, apply, warm_filter, .variant = MOST},
    {"filter/apply-small-batches", 8, apply_small, warm_filter, .variant = RANGES},
    {"scan/memory-ranges", 8, scan_rows, warm_source, .variant = MEMORY | RANGES},
    {"scan/memory-lists", 8, scan_rows, warm_source, .variant = MEMORY | LISTS},
    {"scan/memory-zonemap", 8, scan_zoned, warm_zonemap, .variant = MEMORY | RANGES},
    {"scan/ipc-count", 8, count_rows, warm_source, .variant = IPC | RANGES},
    {"scan/ipc-text", 8, scan_rows, warm_source, .variant = IPC | TEXT},
    {"scan/ipc-50%", 8, scan_rows, warm_source, .variant = IPC | HALF},
    {"scan/lance-count", 8, count_rows, warm_source, .variant = LANCE | LISTS},
    {"scan/lance-1%", 8, scan_rows, warm_source, .variant = LANCE | FEW},
    {"scan/lance-50%", 8, scan_rows, warm_source, .variant = LANCE | HALF},
    {"scan/parquet-count", 8, count_rows, warm_source, .variant = PARQUET | LISTS},
    {"scan/parquet-1%", 8, scan_rows, warm_source, .variant = PARQUET | FEW},
    {"scan/parquet-50%", 8, scan_rows, warm_source, .variant = PARQUET | HALF},
    {"zonemap/build-memory", 8, build, warm_source, .variant = MEMORY},
    {"zonemap/build-ipc", 8, build, warm_source, .variant = IPC},
    {"zonemap/build-lance", 8, build, warm_source, .variant = LANCE},
};

const size_t scan_bench_count = TAM_COUNT(scan_benches);
