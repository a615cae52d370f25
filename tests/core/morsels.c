/* Morsels that a source finds too large are cut, and those after them grow again. */
#include <errno.h>

#include "tests/core/scan_runs.h"

enum { ROWS = 200000 };

static struct mock long_rows(int64_t first, int64_t end)
{
    return (struct mock){.n_fragments = 2,
                         .fragment_rows = ROWS / 2,
                         .chunk_rows = 70000,
                         .decodes = true,
                         .long_rows = {first, end}};
}

/* Checks that the batches hold the ids from `next` on, and returns how many batches there were. */
static int64_t check_ids(struct mock *mock, tamis_scan_options options, int64_t next, int64_t end)
{
    tamis_scan *scan = new_scan(mock, options);
    struct ArrowArrayStream stream = open_stream(scan);
    struct ArrowArray batch;
    int64_t n_batches = 0, n_wrong = 0;

    for (; !stream.get_next(&stream, &batch) && batch.release; n_batches++) {
        for (int64_t row = 0; row < batch.length; row++)
            n_wrong += id_at(&batch, row) != next++;
        batch.release(&batch);
    }
    cr_assert_eq(n_wrong, 0);
    cr_assert_eq(next, end);
    stream.release(&stream);
    tamis_scan_free(scan);
    cr_assert_eq(mock->open_chunks, 0);
    return n_batches;
}

Test(morsels, long_rows_come_in_order_and_short_ones_in_large_batches_again)
{
    for (int threads = 1; threads <= 8; threads *= 2) {
        struct mock mock = long_rows(20000, 20300);
        const int64_t n_batches =
            check_ids(&mock, (tamis_scan_options){.threads = threads}, 0, ROWS);

        cr_assert(mock.reads_refused > 0 && mock.reads_refused < 150, "%lld", mock.reads_refused);
        cr_assert(n_batches > 300 / 32 && n_batches < 400, "%lld", (long long)n_batches);
    }
}

Test(morsels, a_window_and_a_count_hold_across_the_cuts)
{
    for (int threads = 1; threads <= 4; threads *= 4) {
        tamis_scan_options options = {
            .where = "id >= 10", .offset = 90, .has_limit = true, .limit = 150, .threads = threads};
        struct mock mock = long_rows(0, 1000);
        tamis_error error;
        int64_t count;

        check_ids(&mock, options, 100, 250);
        mock = long_rows(0, 1000);

        tamis_scan *scan =
            new_scan(&mock, (tamis_scan_options){.where = "id >= 10", .threads = threads});

        OK(tamis_scan_count(scan, &count, &error));
        cr_assert_eq(count, ROWS - 10);
        tamis_scan_free(scan);
    }
}

Test(morsels, a_failure_comes_after_the_pieces_before_it)
{
    for (int threads = 1; threads <= 4; threads *= 4) {
        struct mock mock = long_rows(0, 5000);

        mock.failing_row = 4000;

        tamis_scan *scan = new_scan(&mock, (tamis_scan_options){.threads = threads});
        struct ArrowArrayStream stream = open_stream(scan);
        int64_t rows;

        cr_assert_eq(drain(&stream, &rows), EIO);
        cr_assert(rows > 4000 - 32 && rows <= 4000, "%lld", (long long)rows);
        stream.release(&stream);
        tamis_scan_free(scan);
    }
}

Test(morsels, a_zonemap_is_the_same_however_they_are_cut)
{
    tamis_zonemap *zonemaps[2];
    void *bytes[2];
    size_t sizes[2];
    tamis_error error;

    for (size_t i = 0; i < 2; i++) {
        struct mock mock = long_rows(0, i ? 3000 : 0);

        mock.identity = 7;
        zonemaps[i] = zonemap_of(mock, "day", 1000);
        OK(tamis_zonemap_to_bytes(zonemaps[i], &bytes[i], &sizes[i], &error));
    }
    cr_assert(sizes[0] == sizes[1] && !memcmp(bytes[0], bytes[1], sizes[0]));
    for (size_t i = 0; i < 2; i++) {
        tamis_free(bytes[i]);
        tamis_zonemap_free(zonemaps[i]);
    }
}
