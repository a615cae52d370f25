/* Row addresses, row ranges and takes on a host's own source. */
#include <errno.h>

#include "tests/core/scan_runs.h"

#define FRAGMENT (INT64_C(1) << 32)

static const char *const address[] = {"_rowaddr"}, *const id[] = {"id"};

/* The values of the first column, or the failure. */
static const char *values_of(struct mock mock, tamis_scan_options options)
{
    tamis_scan *scan = new_scan(&mock, options);
    struct ArrowArrayStream stream = open_stream(scan);
    struct ArrowArray batch;
    const char *result = "";
    int status;

    while (!(status = stream.get_next(&stream, &batch)) && batch.release) {
        for (int64_t row = 0; row < batch.length; row++)
            result = text("%s%s%lld", result, *result ? " " : "", (long long)id_at(&batch, row));
        batch.release(&batch);
    }
    if (status) {
        cr_assert_eq(status, EINVAL);
        result = text("%s", stream.get_last_error(&stream));
    }
    stream.release(&stream);
    tamis_scan_free(scan);
    cr_assert(mock.closed);
    return result;
}

Test(addresses, need_no_knowledge_of_rows_or_fragments)
{
    const tamis_scan_options options = {
        .where = "_rowaddr BETWEEN 4294967304 AND 8589934593", .columns = id, .n_columns = 1};

    for (int hides = 0; hides < 4; hides++) {
        const struct mock mock = {.n_fragments = 4,
                                  .fragment_rows = 10,
                                  .chunk_rows = 3,
                                  .hides_rows = hides & 1,
                                  .hides_fragments = hides & 2};

        cr_assert_str_eq(values_of(mock, options), "18 19 20 21");
    }
}

Test(addresses, are_not_asked_of_the_source)
{
    struct mock mock = {.n_fragments = 3, .fragment_rows = 5000, .chunk_rows = 2000};
    const tamis_scan_options options = {
        .where = "_rowaddr > 8589934592", .columns = address, .n_columns = 1};

    cr_assert_eq(run_to_end(&mock, options).rows_out, 4999);
    cr_assert_eq(mock.fragments_opened, 1);
    cr_assert_eq(mock.rows_read[ID] + mock.rows_read[DAY] + mock.rows_read[DICE], 0);
}

Test(addresses, need_an_id_of_32_bits)
{
    const struct mock mock = {
        .n_fragments = 2, .fragment_rows = 1, .chunk_rows = 1, .has_falling_ids = true};
    const char *refusal =
        "fragment -1: its id, -1, does not fit the 32 bits that a row address has";

    cr_assert_str_eq(values_of(mock, (tamis_scan_options){.columns = address, .n_columns = 1}),
                     refusal);

    struct mock filtered = mock;
    tamis_scan *scan = new_scan(&filtered, (tamis_scan_options){.where = "_rowaddr = 0"});
    tamis_error error;

    cr_assert_eq(tamis_scan_count(scan, &(int64_t){0}, &error), EINVAL);
    cr_assert_str_eq(error.message, refusal);
    tamis_scan_free(scan);
}

Test(addresses, need_a_row_of_32_bits)
{
    struct mock mock = {.n_fragments = 1,
                        .fragment_rows = FRAGMENT + 1,
                        .chunk_rows = FRAGMENT / 2,
                        .hides_rows = true};
    const char *refusal =
        "fragment 0: its row 4294967296 does not fit the 32 bits that a row address has";
    tamis_scan_options options = {.columns = address, .n_columns = 1, .offset = FRAGMENT - 1};
    tamis_error error;

    cr_assert_str_eq(values_of(mock, options), refusal);
    options.has_limit = true;
    options.limit = 1;
    cr_assert_str_eq(values_of(mock, options), "4294967295");

    tamis_scan *scan = new_scan(&mock, (tamis_scan_options){.where = "_rowaddr < 4294967296"});

    cr_assert_eq(tamis_scan_count(scan, &(int64_t){0}, &error), EINVAL);
    cr_assert_str_eq(error.message, refusal);
    tamis_scan_free(scan);
}

Test(row_ranges, follow_the_order_of_the_source_and_count_deleted_rows)
{
    const struct mock mock = {.n_fragments = 3,
                              .fragment_rows = 10,
                              .chunk_rows = 4,
                              .has_falling_ids = true,
                              .deletes_every_seventh = true};
    const tamis_row_range ranges[] = {{-2, 8, INT64_MAX}, {0, 6, 9}, {0, 3, 4}, {0, 5, 7}};

    cr_assert_str_eq(values_of(mock, (tamis_scan_options){.row_ranges = ranges, .n_row_ranges = 4}),
                     "3 5 6 8 29");
    cr_assert_str_eq(values_of(mock, (tamis_scan_options){.row_ranges = ranges}), "");
}

Test(take, asks_only_for_the_rows_taken)
{
    struct mock mock = {.n_fragments = 3,
                        .fragment_rows = 50000,
                        .chunk_rows = 20000,
                        .hides_rows = true,
                        .reads_selected_only = true};
    const uint64_t addresses[] = {2 * FRAGMENT + 49999, 900, 3, 900};
    const tamis_scan_options options = {.row_addresses = addresses, .n_row_addresses = 4};

    cr_assert_str_eq(values_of(mock, options), "149999 900 3 900");
    run_to_end(&mock, options);
    cr_assert_eq(mock.rows_read[DICE], 3);
    cr_assert_eq(mock.fragments_opened, 2);
}

Test(take, refuses_what_would_leave_rows_out)
{
    const uint64_t first = 0;
    const tamis_scan_options wrong[] = {{.where = "id > 0"},
                                        {.has_limit = true},
                                        {.offset = 1},
                                        {.fragment_ids = &(int64_t){0}, .n_fragment_ids = 1},
                                        {.row_ranges = &(tamis_row_range){0}, .n_row_ranges = 1}};
    struct mock mock = {.n_fragments = 1, .fragment_rows = 10, .chunk_rows = 10};
    tamis_source *source = mock_source(&mock);
    tamis_scan *scan;

    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        tamis_scan_options options = wrong[i];

        options.size = sizeof options;
        options.row_addresses = &first;
        options.n_row_addresses = 1;
        cr_assert_eq(tamis_scan_new(source, &options, &scan, NULL), EINVAL);
    }
    tamis_source_free(source);
}
