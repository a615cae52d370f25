/* Dividing a scan among a host's threads, and estimating the rows of a source. */
#include <errno.h>

#include "tests/core/scan_runs.h"

static const char *ranges_of(struct mock mock, tamis_scan_options options, int64_t rows)
{
    tamis_scan *scan = new_scan(&mock, options);
    tamis_row_range *ranges;
    const char *result = "";
    tamis_error error;
    size_t n;

    OK(tamis_scan_divide(scan, rows, &ranges, &n, &error));
    for (size_t i = 0; i < n; i++)
        result = text("%s%s%lld:%lld-%lld", result, i ? " " : "", (long long)ranges[i].fragment_id,
                      (long long)ranges[i].start, (long long)ranges[i].end);
    tamis_free(ranges);
    tamis_scan_free(scan);
    cr_assert(mock.closed);
    return result;
}

Test(divide, joins_small_chunks_and_cuts_only_large_ones)
{
    const tamis_scan_options all = {0};

    for (int hides = 0; hides < 2; hides++) {
        struct mock mock = {
            .n_fragments = 2, .fragment_rows = 25, .chunk_rows = 4, .hides_rows = hides};

        cr_assert_str_eq(ranges_of(mock, all, 10), "0:0-12 0:12-24 0:24-25 1:0-12 1:12-24 1:24-25");
        cr_assert_str_eq(ranges_of(mock, all, 0), "0:0-25 1:0-25");
        mock.chunk_rows = 25;
        cr_assert_str_eq(ranges_of(mock, all, 10), "0:0-25 1:0-25");
        cr_assert_str_eq(ranges_of(mock, all, 3), "0:0-12 0:12-25 1:0-12 1:12-25");
    }
}

Test(divide, leaves_out_fragments_that_a_zonemap_rules_out)
{
    const struct mock mock = {
        .n_fragments = 5, .fragment_rows = 1000, .chunk_rows = 1000, .identity = 1};
    tamis_zonemap *zonemap = zonemap_of(mock, "day", 1000);
    const tamis_scan_options options = {.where = "day IN (1, 3)", .zonemap = zonemap};

    cr_assert_str_eq(ranges_of(mock, options, 0), "1:0-1000 3:0-1000");
    tamis_zonemap_free(zonemap);
}

Test(divide, gives_each_passing_row_once_and_in_order)
{
    for (int kind = 0; kind < 8; kind++) {
        struct mock mock = {.n_fragments = 3,
                            .fragment_rows = 1000,
                            .chunk_rows = kind & 1 ? 1000 : 70,
                            .hides_fragments = kind & 2,
                            .has_falling_ids = kind & 4};
        tamis_scan *scan = new_scan(&mock, (tamis_scan_options){.where = "dice < 2", .threads = 1});
        tamis_row_range *ranges;
        tamis_error error;
        int64_t next = 0;
        size_t n;

        OK(tamis_scan_divide(scan, 100, &ranges, &n, &error));
        cr_assert_eq(n == 1, mock.hides_fragments);
        for (size_t i = 0; i < n; i++) {
            struct ArrowArrayStream stream;
            struct ArrowArray batch;

            OK(tamis_scan_stream_range(scan, &ranges[i], &stream, &error));
            for (; !stream.get_next(&stream, &batch) && batch.release; batch.release(&batch))
                for (int64_t row = 0; row < batch.length; row++) {
                    while (mock_value(DICE, next) >= 2)
                        next++;
                    cr_assert_eq(id_at(&batch, row), next++);
                }
            stream.release(&stream);
        }
        while (next < 3000)
            cr_assert_geq(mock_value(DICE, next++), 2);
        tamis_free(ranges);
        tamis_scan_free(scan);
    }
}

Test(divide, refuses_a_scan_that_chooses_its_rows_and_a_wrong_range)
{
    const tamis_row_range first = {0, 0, 5};
    const tamis_scan_options choosers[] = {
        {.has_limit = true, .limit = 3},
        {.offset = 1},
        {.fragment_ids = &first.fragment_id, .n_fragment_ids = 1},
        {.row_ranges = &first, .n_row_ranges = 1}};
    struct mock mock = {.n_fragments = 2, .fragment_rows = 10, .chunk_rows = 10};
    struct ArrowArrayStream stream;
    tamis_row_range *ranges;
    tamis_error error;
    int64_t rows;
    size_t n;

    for (size_t i = 0; i < sizeof choosers / sizeof *choosers; i++) {
        struct mock own = mock;
        tamis_scan *scan = new_scan(&own, choosers[i]);

        cr_assert_eq(tamis_scan_divide(scan, 0, &ranges, &n, NULL), EINVAL);
        cr_assert_eq(tamis_scan_stream_range(scan, &first, &stream, NULL), EINVAL);
        tamis_scan_free(scan);
    }

    tamis_scan *scan = new_scan(&mock, (tamis_scan_options){0});

    cr_assert_eq(tamis_scan_divide(scan, -1, &ranges, &n, NULL), EINVAL);
    cr_assert_eq(tamis_scan_stream_range(scan, &(tamis_row_range){2, 0, 5}, &stream, NULL), EINVAL);
    cr_assert_eq(tamis_scan_stream_range(scan, &(tamis_row_range){0, 5, 4}, &stream, NULL), EINVAL);
    OK(tamis_scan_stream_range(scan, &(tamis_row_range){0, 5, 5}, &stream, &error));
    cr_assert_eq(drain(&stream, &rows), 0);
    cr_assert_eq(rows, 0);
    stream.release(&stream);
    tamis_scan_free(scan);
}

static int64_t estimate(struct mock *mock)
{
    tamis_source *source = mock_source(mock);
    tamis_error error;
    int64_t rows;

    OK(tamis_source_estimate_rows(source, &rows, &error));
    tamis_source_free(source);
    cr_assert_eq(mock->rows_read[ID], 0);
    return rows;
}

Test(estimate, opens_few_fragments_and_only_if_it_must)
{
    struct mock told = {.n_fragments = 200, .fragment_rows = 10, .chunk_rows = 3};
    struct mock hidden = told, stream = told, empty = told;

    hidden.hides_rows = stream.hides_fragments = true;
    empty.n_fragments = 0;
    cr_assert_eq(estimate(&told), 2000);
    cr_assert_eq(told.fragments_opened, 0);
    cr_assert_eq(estimate(&hidden), 2000);
    cr_assert_leq(hidden.fragments_opened, 16);
    cr_assert_eq(estimate(&stream), TAMIS_UNKNOWN);
    cr_assert_eq(estimate(&empty), 0);
}
