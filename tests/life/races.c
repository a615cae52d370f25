/* Uses one source, zonemap, scan, store and set of keys from several threads at once, for
 * ThreadSanitizer to watch. The job is "scan" or "scan-memory", and tells where the source's rows
 * are. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/life/jobs.h"

enum { ZONE_ROWS = 1000, MOST_USERS = 8, ID_LIMIT = 1 << 16 };

static struct order order;
static char *expected;
static int64_t expected_rows;
static tamis_source *source;
static tamis_zonemap *zonemap;
static tamis_scan *scan;
static tamis_threshold *threshold;
static tamis_filter *filter;
static atomic_int n_at_work;

typedef void use(struct desk *desk);

static void require_rows(tamis_scan *of)
{
    struct desk *desk = new_desk();

    REQUIRE(!write_rows(of, desk), "%s", desk->error.message);
    require_answer(take_answer(desk), expected);
}

static void stream_shared_scan(struct desk *d)
{
    (void)d;
    require_rows(scan);
}

static void stream_own_scan(struct desk *d)
{
    tamis_error error;

    OK(plan_scan(&order, source, zonemap, &d->scan, &error));
    require_rows(d->scan);
}

static void count_and_explain(struct desk *d)
{
    tamis_error error;
    int64_t rows;

    OK(tamis_scan_explain(scan, &d->text, &error));
    OK(tamis_scan_count(scan, &rows, &error));
    REQUIRE(rows == expected_rows, "the count is %lld", (long long)rows);
}

static void read_stats(struct desk *d)
{
    (void)d;
    while (atomic_load_explicit(&n_at_work, memory_order_relaxed) > 1) {
        tamis_scan_stats stats = {.size = sizeof stats};

        REQUIRE(!tamis_scan_get_stats(scan, &stats, NULL), "no figures");
        REQUIRE(stats.rows_out <= expected_rows && stats.fragments_read <= stats.fragments_total,
                "the figures are of no run");
        sched_yield();
    }
}

static void build_zonemap(struct desk *d)
{
    const tamis_zonemap_options options = {sizeof options, ZONE_ROWS, .threads = order.threads};
    size_t size, expected_size;
    tamis_error error;

    OK(tamis_zonemap_build(source, &order.column, 1, &options, d->zonemaps, &error));
    OK(tamis_zonemap_to_bytes(*d->zonemaps, &d->bytes, &size, &error));
    OK(tamis_zonemap_to_bytes(zonemap, (void **)&d->text, &expected_size, &error));
    REQUIRE(size == expected_size && !memcmp(d->bytes, d->text, size), "the zones differ");
}

/* Whether there was another batch. */
static bool pull(struct desk *d)
{
    struct ArrowArray *batch = &d->batches[d->n_batches];

    REQUIRE(d->n_batches < MOST_BATCHES && !d->stream.get_next(&d->stream, batch), "no batch");
    d->n_batches += batch->release != NULL;
    return batch->release;
}

static void release_early(struct desk *d)
{
    tamis_error error;

    for (size_t batches = 0; batches < 4; batches++) {
        OK(tamis_scan_stream(scan, &d->stream, &error));
        while (d->n_batches < batches)
            REQUIRE(pull(d), "too few batches");
        clear_desk(d);
    }
}

static bool has_run_out(void *polls)
{
    return (*(int *)polls)-- <= 0;
}

static void interrupt(struct desk *d)
{
    for (int patience = 0; patience < 4; patience++) {
        int polls = patience;
        const tamis_session session = session_of(&order);
        const tamis_scan_options scanning = {
            sizeof scanning,          .where = order.where,       .batch_size = 1024,
            .threads = order.threads, .interrupted = has_run_out, .context = &polls,
            .session = &session};
        const tamis_zonemap_options building = {sizeof building, .threads = order.threads,
                                                .interrupted = has_run_out, .context = &polls};
        tamis_error error;

        OK(tamis_scan_new(source, &scanning, &d->scan, &error));
        REQUIRE(write_rows(d->scan, d) == ECANCELED, "the scan went on");
        polls = patience;
        REQUIRE(tamis_zonemap_build(source, &order.column, 1, &building, d->zonemaps, NULL) ==
                    ECANCELED,
                "the build went on");
        clear_desk(d);
    }
}

static void *release_batch(void *batch)
{
    ((struct ArrowArray *)batch)->release(batch);
    return NULL;
}

/* Each batch goes to a thread of its own: half of them at once, and the others while the stream,
 * the scan and the source are freed. */
static void release_elsewhere(struct desk *d)
{
    struct desk *own = new_desk();
    pthread_t threads[MOST_BATCHES] = {0};
    tamis_error error;

    REQUIRE(!open_file(&order, own), "%s", own->error.message);
    OK(plan_scan(&order, own->source, NULL, &own->scan, &error));
    OK(tamis_scan_stream(own->scan, &d->stream, &error));
    for (size_t i = 0; pull(d); i++)
        REQUIRE(i % 2 || !pthread_create(&threads[i], NULL, release_batch, &d->batches[i]),
                "no thread");
    d->stream.release(&d->stream);
    for (size_t i = 1; i < d->n_batches; i += 2) {
        REQUIRE(!pthread_create(&threads[i], NULL, release_batch, &d->batches[i]), "no thread");
        if (i > d->n_batches / 2)
            clear_desk(own);
    }
    for (size_t i = 0; i < d->n_batches; i++)
        pthread_join(threads[i], NULL);
    free(take_answer(own));
}

static void store(struct desk *d, tamis_store_layout layout)
{
    d->source = source;
    for (int64_t i = 1; i <= 2; i++)
        REQUIRE(!build_store(&order, d, layout, i * ZONE_ROWS + layout), "%s", d->error.message);
    d->source = NULL;
}

static void store_segments(struct desk *d)
{
    store(d, TAMIS_STORE_SEGMENTS);
}

static void store_consolidated(struct desk *d)
{
    store(d, TAMIS_STORE_CONSOLIDATED);
}

/* It stays above every id, so the rows are the same whenever it is seen. */
static void tighten(struct desk *d)
{
    enum { MOST_STEPS = 20000 };
    tamis_error error;

    (void)d;
    for (int64_t limit = ID_LIMIT + MOST_STEPS;
         limit > ID_LIMIT && atomic_load_explicit(&n_at_work, memory_order_relaxed) > 1; limit--) {
        OK(tamis_threshold_tighten(threshold, TAMIS_OP_LT, &limit, sizeof limit, &error));
        sched_yield();
    }
}

static void filter_with_own_clone(struct desk *d)
{
    struct desk *own = new_desk();

    (void)d;
    REQUIRE(!read_batches(&order, own) && !tamis_filter_clone(filter, &own->filter, &own->error) &&
                !filter_batches(own),
            "%s", own->error.message);
    require_answer(take_answer(own), expected);
}

/* An unknown fragment has the source list its fragments by id. */
static void take_rows(struct desk *d)
{
    const uint64_t addresses[] = {UINT64_C(1) << 32 | 7, 4000, 3, UINT64_MAX};
    tamis_scan_options options = {sizeof options, .row_addresses = addresses,
                                  .n_row_addresses = TAM_COUNT(addresses),
                                  .threads = order.threads};
    tamis_error error;

    REQUIRE(tamis_scan_new(source, &options, &d->scan, NULL) == EINVAL, "a fragment too many");
    options.n_row_addresses--;
    OK(tamis_scan_new(source, &options, &d->scan, &error));
    OK(tamis_scan_stream(d->scan, &d->stream, &error));
    REQUIRE(pull(d) && d->batches->length == 3, "too few rows");
}

static void *run_user(void *run)
{
    struct desk *desk = new_desk();

    (**(use *const *)run)(desk);
    free(take_answer(desk));
    atomic_fetch_sub_explicit(&n_at_work, 1, memory_order_relaxed);
    return NULL;
}

static void at_once(use *const uses[MOST_USERS])
{
    pthread_t threads[MOST_USERS];
    int n = 0;

    while (n < MOST_USERS && uses[n])
        n++;
    n_at_work = n;
    for (int i = 0; i < n; i++)
        REQUIRE(!pthread_create(&threads[i], NULL, run_user, (void *)&uses[i]), "no thread");
    for (int i = 0; i < n; i++)
        pthread_join(threads[i], NULL);
}

static void keep_array(struct ArrowArray *array)
{
    (void)array;
}

/* With a set, a Bloom filter and a threshold that every id passes. */
static void share_keys(struct desk *d)
{
    static int64_t ids[ID_LIMIT];
    const char *const where = order.where;
    tamis_error error;

    for (int64_t i = 0; i < ID_LIMIT; i++)
        ids[i] = i;
    OK(tamis_source_schema(source, d->schemas, &error));

    const struct ArrowSchema *type = d->schemas->children[0];
    const struct ArrowArray keys = {ID_LIMIT, .n_buffers = 2,
                                    .buffers = (const void *[]){NULL, ids}, .release = keep_array};

    OK(tamis_builder_new(&d->builder, &error));
    OK(tamis_set_new(type, &keys, &d->set, &error));
    OK(tamis_bloom_new(type, NULL, ID_LIMIT, d->blooms, &error));
    OK(tamis_bloom_add(*d->blooms, &keys, &error));
    OK(tamis_threshold_new(type, &d->threshold, &error));
    threshold = d->threshold;

    const tamis_parameter parameters[] = {{"set", tamis_expr_set(d->builder, d->set)},
                                          {"bloom", tamis_expr_bloom(d->builder, *d->blooms)},
                                          {"top", tamis_expr_threshold(d->builder, threshold)}};
    char *keyed;

    REQUIRE(asprintf(&keyed, "id IN $set AND id IN $bloom AND id IN $top AND (%s)", where) > 0,
            "no room");
    order.where = keyed;
    order.parameters = parameters;
    order.n_parameters = TAM_COUNT(parameters);

    const tamis_session session = session_of(&order);
    const tamis_filter_options options = {sizeof options, .session = &session};

    OK(tamis_filter_compile(d->schemas, keyed, &options, &d->filter, &error));
    filter = d->filter;
    tamis_scan_free(scan);
    OK(plan_scan(&order, source, zonemap, &scan, &error));
    at_once((use *[MOST_USERS]){tighten, stream_shared_scan, stream_shared_scan, stream_own_scan,
                                filter_with_own_clone, filter_with_own_clone, take_rows,
                                take_rows});
    order.where = where;
    order.parameters = NULL;
    order.n_parameters = 0;
    free(keyed);
}

int main(int argc, char **argv)
{
    const tamis_zonemap_options options = {sizeof options, ZONE_ROWS, .threads = 1};
    struct desk *shared = new_desk();
    tamis_error error;

    order = read_order(argc, argv);
    expected = do_job(&order);
    for (const char *line = expected; (line = strchr(line, '\n')); line++)
        expected_rows++;

    const bool is_file = order.job == find_job("scan");

    REQUIRE(!(is_file ? open_file : open_in_memory)(&order, shared), "%s", shared->error.message);
    source = shared->source;
    OK(tamis_zonemap_build(source, &order.column, 1, &options, &zonemap, &error));
    OK(plan_scan(&order, source, zonemap, &scan, &error));

    at_once((use *[MOST_USERS]){stream_shared_scan, stream_shared_scan, stream_own_scan,
                                count_and_explain, build_zonemap, release_early, interrupt,
                                read_stats});
    at_once((use *[MOST_USERS]){release_elsewhere});
    if (is_file) {
        at_once((use *[MOST_USERS]){store_segments, store_segments, store_consolidated,
                                    stream_own_scan});
        at_once((use *[MOST_USERS]){stream_own_scan});
    }
    share_keys(shared);
    tamis_scan_free(scan);
    tamis_zonemap_free(zonemap);
    free(take_answer(shared));
    return hand_in(expected);
}
