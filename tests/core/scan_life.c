/* How runs start, fail and stop, and what they hold meanwhile. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tests/core/scan_runs.h"

static int count_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;

    cr_assert_not_null(tasks);
    while (readdir(tasks))
        count++;
    closedir(tasks);
    return count;
}

static int threads_started(int threads)
{
    struct mock mock = {.n_fragments = 50, .fragment_rows = 65536};
    tamis_scan *scan =
        new_scan(&mock, (tamis_scan_options){.where = "dice = 1", .threads = threads});
    struct ArrowArrayStream stream = open_stream(scan);
    struct ArrowArray batch;
    const int before = count_threads();

    cr_assert_eq(stream.get_next(&stream, &batch), 0);

    const int started = count_threads() - before;

    /* Released early, and in the reverse of the usual order. */
    tamis_scan_free(scan);
    stream.release(&stream);
    cr_assert(mock.closed);
    cr_assert_leq(mock.fragments_opened, 4 * threads + 1, "the lead is bounded");
    cr_assert_eq(mock_value(DICE, id_at(&batch, 0)), 1);
    batch.release(&batch);
    return started;
}

Test(scan, one_thread_starts_none)
{
    cr_assert_eq(threads_started(1), 0);
}

Test(scan, more_threads_start_and_stop_with_the_stream)
{
    cr_assert_geq(threads_started(3), 1);
}

/* As in one large compressed batch. Threads that all waited for the same column would hang. */
Test(scan, threads_begin_a_chunk_at_different_columns, .timeout = 120)
{
    static const char *const names[] = {"id", "day"};
    const struct mock slow = {.n_fragments = 1, .fragment_rows = 300000, .reads_in_pairs = true};
    const tamis_zonemap_options options = {.size = sizeof options, .threads = 2};
    const tamis_scan_options filter = {.where = "id >= 1500 AND day < 200", .threads = 2};
    struct mock projected = slow, filtered = slow, measured = slow;
    tamis_source *source = mock_source(&measured);
    tamis_zonemap *zonemap;
    tamis_error error;

    cr_assert_eq(run_to_end(&projected, (tamis_scan_options){.threads = 2}).rows_out, 300000);
    cr_assert_eq(run_to_end(&filtered, filter).rows_out, 198500);
    OK(tamis_zonemap_build(source, names, 2, &options, &zonemap, &error));
    cr_assert(measured.rows_read[ID] == 300000 && measured.rows_read[DAY] == 300000);
    tamis_zonemap_free(zonemap);
    tamis_source_free(source);
}

Test(scan, a_fault_in_a_column_read_ahead_of_need_is_no_failure, .timeout = 120)
{
    const struct mock mock = {.n_fragments = 1, .fragment_rows = 300000, .reads_in_pairs = true};
    const tamis_scan_options options = {.where = "id = -1 AND dice <> 9", .threads = 2};

    /* Either thread may be the one to read ahead, in the first morsel or the second. */
    for (int64_t row = 1; row < 100000; row += TAMIS_DEFAULT_BATCH_SIZE) {
        struct mock copy = mock;

        copy.failing_row = row;
        cr_assert_eq(run_to_end(&copy, options).rows_out, 0);
    }
}

Test(scan, keeps_few_fragments_open)
{
    struct mock mock = {.n_fragments = 3000, .fragment_rows = 10};

    cr_assert_eq(run_to_end(&mock, (tamis_scan_options){.threads = 16}).rows_out, 30000);
    cr_assert_leq(mock.most_open_fragments, 65);
}

Test(scan, does_not_run_ahead_of_a_pipe_or_read_it_twice)
{
    struct mock mock = {
        .n_fragments = 1, .fragment_rows = 900, .chunk_rows = 100, .one_pass = true};
    tamis_scan *scan = new_scan(&mock, (tamis_scan_options){.threads = 4});
    struct ArrowArrayStream stream = open_stream(scan);
    struct ArrowArray batch;
    tamis_error error;
    int64_t count;

    cr_assert_eq(mock.fragments_opened, 0, "a run starts at the first get_next");
    for (int64_t i = 1; i <= 3; i++) {
        cr_assert_eq(stream.get_next(&stream, &batch), 0);
        cr_assert_eq(mock.chunks_opened, i);
        batch.release(&batch);
    }
    cr_assert_eq(tamis_scan_count(scan, &count, &error), EINVAL);
    cr_assert_not_null(strstr(error.message, "read once already"));
    stream.release(&stream);
    tamis_scan_free(scan);
}

static void expect_failure(struct mock mock, int64_t rows_before, int status, const char *message)
{
    for (int threads = 1; threads <= 4; threads += 3) {
        struct mock copy = mock;
        tamis_scan *scan = new_scan(&copy, (tamis_scan_options){.threads = threads});
        struct ArrowArrayStream stream = open_stream(scan);
        int64_t rows;

        cr_assert_eq(drain(&stream, &rows), status);
        cr_assert_eq(rows, rows_before);
        cr_assert_str_eq(stream.get_last_error(&stream), message);
        cr_assert_eq(drain(&stream, &rows), status, "the failure stays");
        stream.release(&stream);
        tamis_scan_free(scan);
        cr_assert(copy.closed);
    }
}

Test(scan, fails_at_the_place_of_the_fault)
{
    expect_failure((struct mock){.n_fragments = 20, .fragment_rows = 30000, .failing_row = 215000},
                   210000, EIO, "bad\\nsector");
    expect_failure((struct mock){.n_fragments = 20, .fragment_rows = 30000, .failing_open = 3},
                   90000, EACCES, text("fragment 3: the source failed with error %d", EACCES));
    expect_failure((struct mock){.n_fragments = 2, .fragment_rows = 10, .extra_rows_read = -1}, 0,
                   EINVAL, "fragment 0: the source gave 9 rows of 'id' when asked for 10");
}

Test(scan, a_fault_past_the_limit_is_no_failure)
{
    struct mock mock = {.n_fragments = 20, .fragment_rows = 1000, .failing_open = 10};
    const tamis_scan_options options = {
        .where = "dice >= 0", .has_limit = true, .limit = 10000, .threads = 4};

    cr_assert_eq(run_to_end(&mock, options).rows_out, 10000);
}

static bool count_down(void *polls_left)
{
    return --*(int *)polls_left < 0;
}

Test(scan, can_be_interrupted_while_no_row_passes)
{
    struct mock mock = {.n_fragments = INT32_MAX, .fragment_rows = 100};
    int polls_left = 20;
    tamis_scan *scan = new_scan(&mock, (tamis_scan_options){.where = "dice = 6",
                                                            .interrupted = count_down,
                                                            .context = &polls_left});
    struct ArrowArrayStream stream = open_stream(scan);
    int64_t rows;

    cr_assert_eq(drain(&stream, &rows), ECANCELED);
    stream.release(&stream);
    tamis_scan_free(scan);
}

struct watcher {
    tamis_scan *scan;
    double progress;
    int n_rises, n_falls;
};

static bool watch_progress(void *context)
{
    struct watcher *watcher = context;
    tamis_scan_stats stats = {.size = sizeof stats};

    tamis_scan_get_stats(watcher->scan, &stats, NULL);
    watcher->n_rises += stats.progress > watcher->progress;
    watcher->n_falls += stats.progress < watcher->progress;
    watcher->progress = stats.progress;
    return false;
}

Test(scan, shows_progress_while_no_row_passes)
{
    struct mock mock = {.n_fragments = 50, .fragment_rows = 100};
    struct watcher watcher = {.progress = -1};
    int64_t rows;

    watcher.scan = new_scan(&mock, (tamis_scan_options){.where = "dice = 6",
                                                        .threads = 1,
                                                        .interrupted = watch_progress,
                                                        .context = &watcher});

    struct ArrowArrayStream stream = open_stream(watcher.scan);

    cr_assert_eq(drain(&stream, &rows), 0);
    watch_progress(&watcher);
    cr_assert(watcher.n_rises >= 50 && !watcher.n_falls && watcher.progress == 1);
    stream.release(&stream);
    tamis_scan_free(watcher.scan);
}

struct ledger {
    atomic_llong calls, bytes;
};

static void *allocate(void *context, size_t size)
{
    struct ledger *ledger = context;

    ledger->calls++;
    ledger->bytes += (long long)size;
    return malloc(size);
}

static void deallocate(void *context, void *memory, size_t size)
{
    ((struct ledger *)context)->bytes -= (long long)size;
    free(memory);
}

Test(scan, reuses_buffers_from_the_callers_allocator)
{
    struct mock mock = {.n_fragments = 200, .fragment_rows = 5000};
    struct ledger ledger = {0};
    const tamis_allocator allocator = {sizeof allocator, allocate, deallocate, &ledger, 0};

    run_to_end(&mock,
               (tamis_scan_options){.where = "dice < 3", .allocator = &allocator, .threads = 1});
    cr_assert(ledger.calls > 0 && ledger.calls < 20, "%lld calls", ledger.calls);
    cr_assert_eq(ledger.bytes, 0);
}

Test(scan, refuses_impossible_options)
{
    static const struct {
        tamis_scan_options options;
        const char *message;
    } cases[] = {
        {{.offset = -1}, "the offset is negative: -1"},
        {{.has_limit = true, .limit = -2}, "the limit is negative: -2"},
        {{.limit = 10}, "the limit is 10, but has_limit is not set"},
        {{.batch_size = -3}, "the batch size is negative: -3"},
        {{.threads = -4}, "the number of threads is -4"},
    };
    struct mock mock = {.n_fragments = 1, .fragment_rows = 1};
    tamis_source *source = mock_source(&mock);

    for (size_t i = 0; i < TAM_COUNT(cases); i++) {
        tamis_scan_options options = cases[i].options;
        tamis_scan *scan;
        tamis_error error;

        options.size = sizeof options;
        cr_assert_eq(tamis_scan_new(source, &options, &scan, &error), EINVAL);
        cr_assert_str_eq(error.message, cases[i].message);
    }
    tamis_source_free(source);
}
