/* Which rows a scan gives, and what it reads for them. */
#include <errno.h>

#include "tests/core/scan_runs.h"

static const char *const only_id[] = {"id"};

/* The filter `day BETWEEN first_day AND last_day AND dice < sides`, and its row window. */
struct query {
    int64_t first_day, last_day, sides, offset, limit;
};

static int64_t next_passing(const struct mock *mock, const struct query *query, int64_t id)
{
    for (; id < mock->n_fragments * mock->fragment_rows; id++)
        if (id / 1000 >= query->first_day && id / 1000 <= query->last_day &&
            mock_value(DICE, id) < query->sides && !(mock->deletes_every_seventh && id % 7 == 0))
            return id;
    return -1;
}

/* Returns the number of rows. */
static int64_t check_stream(const struct mock *mock, const struct query *query, tamis_scan *scan,
                            int64_t batch_size)
{
    struct ArrowArrayStream stream = open_stream(scan);
    struct ArrowArray batch;
    int64_t expected = next_passing(mock, query, 0), count = 0, wrong = 0;

    for (int64_t i = 0; i < query->offset && expected >= 0; i++)
        expected = next_passing(mock, query, expected + 1);
    while (!stream.get_next(&stream, &batch) && batch.release) {
        wrong += batch.length < 1 || batch.length > batch_size || batch.offset;
        for (int64_t row = 0; row < batch.length; row++, count++) {
            wrong += id_at(&batch, row) != expected;
            expected = next_passing(mock, query, expected + 1);
        }
        batch.release(&batch);
    }
    cr_assert_null(stream.get_last_error(&stream));
    cr_assert_eq(wrong, 0);
    cr_assert(count <= query->limit && (count == query->limit || expected < 0));
    stream.release(&stream);
    return count;
}

static int64_t pick(uint64_t *random, int64_t below)
{
    return (int64_t)(next_random(random) % (uint64_t)below);
}

Test(scan, gives_the_same_rows_however_it_is_run)
{
    static const int64_t batch_sizes[] = {7, 1000, 8192, 20000, 65536};
    static const int64_t zone_sizes[] = {100, 1000, 4096, 1 << 20};

    for (uint64_t seed = 1; seed <= 250; seed++) {
        uint64_t r = seed;
        struct mock mock = {.n_fragments = 1 + pick(&r, 6), .fragment_rows = pick(&r, 30000)};

        mock.chunk_rows = 50 + pick(&r, 40000);
        mock.hides_rows = !pick(&r, 4);
        mock.hides_fragments = !pick(&r, 4);
        mock.reads_selected_only = pick(&r, 2);
        mock.deletes_every_seventh = !pick(&r, 3);
        mock.decodes = pick(&r, 2);
        mock.identity = pick(&r, 8) ? 77 : 0;

        const int64_t total = mock.n_fragments * mock.fragment_rows + 1;
        struct query query = {.first_day = pick(&r, 2) ? 0 : pick(&r, total) / 1000};

        query.last_day = pick(&r, 2) ? 1000 : query.first_day + pick(&r, total) / 1000;
        query.sides = pick(&r, 2) ? 6 : pick(&r, 6);
        query.offset = pick(&r, 2) ? 0 : pick(&r, total);
        query.limit = pick(&r, 2) ? INT64_MAX : pick(&r, total);

        tamis_zonemap *zonemap =
            pick(&r, 3) ? zonemap_of(mock, "day", zone_sizes[pick(&r, 4)]) : NULL;
        tamis_scan_options options = {.columns = only_id,
                                      .n_columns = 1,
                                      .offset = query.offset,
                                      .has_limit = query.limit < INT64_MAX,
                                      .limit = query.limit < INT64_MAX ? query.limit : 0,
                                      .zonemap = zonemap};
        tamis_error error;
        int64_t count;

        options.batch_size = batch_sizes[pick(&r, 5)];
        options.threads = 1 + (int)pick(&r, 4);
        if (query.first_day || query.last_day < 1000 || query.sides < 6 || pick(&r, 2))
            options.where =
                text("day BETWEEN %d AND %d AND %s < %d", (int)query.first_day, (int)query.last_day,
                     query.sides < 6 ? "dice" : "5", (int)query.sides);

        tamis_scan *scan = new_scan(&mock, options);

        tamis_zonemap_free(zonemap);
        OK(tamis_scan_count(scan, &count, &error));
        cr_assert_eq(check_stream(&mock, &query, scan, options.batch_size), count, "seed %d",
                     (int)seed);
        tamis_scan_free(scan);
        cr_assert(mock.closed);
    }
}

Test(scan, reads_output_columns_only_where_rows_pass)
{
    struct mock mock = {.n_fragments = 4, .fragment_rows = 50000, .reads_selected_only = true};
    const tamis_scan_stats stats = run_to_end(&mock, (tamis_scan_options){.where = "day = 60"});

    cr_assert_eq(stats.rows_out, 1000);
    cr_assert_eq(stats.rows_read, 200000);
    cr_assert_eq(mock.rows_read[DAY], 200000, "the filter's column is read once");
    cr_assert_eq(mock.rows_read[ID], 1000);
    cr_assert_eq(mock.rows_read[DICE], 1000);
}

Test(scan, reads_a_later_conjunct_only_where_rows_are_left)
{
    struct mock mock = {.n_fragments = 10, .fragment_rows = 10000};

    run_to_end(&mock, (tamis_scan_options){.where = "dice <> 9 AND day = 0",
                                           .columns = only_id,
                                           .n_columns = 1,
                                           .threads = 1});
    cr_assert_eq(mock.rows_read[DICE], 10000);
}

Test(scan, neither_reads_none_zones_nor_evaluates_all_zones)
{
    struct mock mock = {.n_fragments = 5, .fragment_rows = 10000, .identity = 100};
    tamis_zonemap *zonemap = zonemap_of(mock, "day", 2000);
    const tamis_scan_stats stats =
        run_to_end(&mock, (tamis_scan_options){.where = "day BETWEEN 21 AND 27",
                                               .columns = only_id,
                                               .n_columns = 1,
                                               .zonemap = zonemap});

    cr_assert_eq(mock.fragments_opened, 1);
    cr_assert_eq(mock.rows_read[DAY], 2000, "only days 20 and 21 share a zone that is split");
    cr_assert(stats.fragments_total == 5 && stats.fragments_read == 1);
    cr_assert(stats.rows_read == 8000 && stats.rows_out == 7000);
    cr_assert(stats.rows_skipped == 42000 && stats.rows_accepted == 6000);
    tamis_zonemap_free(zonemap);
}

Test(scan, counts_whole_fragments_without_opening_them)
{
    struct mock mock = {
        .n_fragments = 5, .fragment_rows = 7000, .deletes_every_seventh = true, .identity = 100};
    tamis_zonemap *zonemap = zonemap_of(mock, "day", 1000);
    tamis_scan *scan =
        new_scan(&mock, (tamis_scan_options){.where = "day >= 14", .zonemap = zonemap});
    tamis_error error;
    int64_t count;

    OK(tamis_scan_count(scan, &count, &error));
    cr_assert_eq(count, 18000);
    cr_assert_eq(mock.fragments_opened, 0);
    tamis_scan_free(scan);
    tamis_zonemap_free(zonemap);
}

Test(scan, follows_fragments_by_identity)
{
    struct mock before = {.n_fragments = 4, .fragment_rows = 1000, .identity = 100};
    tamis_zonemap *zonemap = zonemap_of(before, "day", 1000);
    const tamis_scan_options options = {.where = "day = 2", .zonemap = zonemap};
    struct mock moved = before, rewritten = before, grown = before;

    moved.first_fragment = 1;
    cr_assert_eq(run_to_end(&moved, options).rows_out, 1000);
    cr_assert_eq(moved.fragments_opened, 1);

    rewritten.identity = 900;
    cr_assert_eq(run_to_end(&rewritten, options).rows_out, 1000);
    cr_assert_eq(rewritten.fragments_opened, 4);

    grown.identity = 0;
    grown.fragment_rows = 2000;
    cr_assert_eq(run_to_end(&grown, options).rows_out, 1000);
    cr_assert_eq(grown.fragments_opened, 4);
    tamis_zonemap_free(zonemap);
}

Test(scan, lends_no_zones_between_fragments_of_one_version)
{
    struct mock before = {
        .n_fragments = 4, .fragment_rows = 1000, .identity = 100, .identity_is_a_version = true};
    tamis_zonemap *zonemap = zonemap_of(before, "day", 1000);
    const tamis_scan_options options = {.where = "day = 2", .zonemap = zonemap};
    struct mock each_updated = before;

    cr_assert_eq(run_to_end(&before, options).fragments_read, 1);
    each_updated.identity++;
    cr_assert_eq(run_to_end(&each_updated, options).fragments_read, 4);
    tamis_zonemap_free(zonemap);
}

Test(scan, asks_for_live_rows_unless_told_that_none_is_deleted)
{
    struct mock mock = {
        .n_fragments = 2, .fragment_rows = 70, .deletes_every_seventh = true, .hides_rows = true};

    cr_assert_eq(run_to_end(&mock, (tamis_scan_options){0}).rows_out, 120);
}

Test(scan, finds_many_fragments_in_few_steps_whatever_their_order)
{
    struct mock mock = {.n_fragments = 1000, .fragment_rows = 1000, .has_falling_ids = true};
    int64_t ids[500];

    for (int64_t i = 0; i < 500; i++)
        ids[i] = -500 - i;

    const tamis_scan_options options = {
        .where = "day = 700", .fragment_ids = ids, .n_fragment_ids = TAM_COUNT(ids)};

    cr_assert_eq(run_to_end(&mock, options).rows_out, 1000);
    cr_assert_lt(mock.descriptions, 5 * mock.n_fragments);
}

Test(scan, follows_a_column_that_outlives_changes_to_others)
{
    const struct mock before = {
        .n_fragments = 4, .fragment_rows = 1000, .identity = 100, .day_identity = 500};
    tamis_zonemap *zonemap = zonemap_of(before, "day", 1000);
    const tamis_scan_options options = {.where = "day = 2", .zonemap = zonemap};
    struct mock others_changed = before, day_changed = before;

    others_changed.identity = 200;
    day_changed.day_identity = 600;
    cr_assert_eq(run_to_end(&others_changed, options).fragments_read, 1);
    cr_assert_eq(run_to_end(&day_changed, options).fragments_read, 4);
    tamis_zonemap_free(zonemap);
}

/* All three columns of each row that comes out must be right. */
static int64_t checked_rows(struct mock *mock, const char *where)
{
    tamis_scan *scan = new_scan(mock, (tamis_scan_options){.where = where});
    struct ArrowArrayStream stream = open_stream(scan);
    struct ArrowArray batch;
    int64_t rows = 0, wrong = 0;

    for (; !stream.get_next(&stream, &batch) && batch.release; batch.release(&batch)) {
        for (int64_t row = 0; row < batch.length; row++, rows++)
            for (int i = DAY; i <= DICE; i++)
                wrong += ((const int64_t *)batch.children[i]
                              ->buffers[1])[batch.children[i]->offset + row] !=
                         mock_value(i, id_at(&batch, row));
    }
    cr_assert(!wrong && !stream.get_last_error(&stream), "%s", where);
    stream.release(&stream);
    tamis_scan_free(scan);
    return rows;
}

Test(scan, lets_a_source_skip_rows_and_keep_its_codes)
{
    static const struct {
        const char *where;
        bool takes_codes;
    } cases[] = {{"day = 3 AND dice IN (0, 2, 5)", true},
                 {"(id < 900 AND dice < 2) OR (day > 30 AND dice > 3) OR day = 7", true},
                 {"id > 20000 AND (dice = 1 OR day < 25)", true},
                 {"dice <> 2 AND day < dice", false}};

    for (size_t i = 0; i < TAM_COUNT(cases); i++) {
        struct mock plain = {.n_fragments = 2, .fragment_rows = 20000}, decoding = plain;

        decoding.decodes = true;
        cr_assert_eq(checked_rows(&decoding, cases[i].where), checked_rows(&plain, cases[i].where));
        cr_assert_eq(decoding.coded_reads > 0, cases[i].takes_codes);
    }
}

static int stream_status(tamis_scan_options options)
{
    struct mock mock = {.n_fragments = 5, .fragment_rows = 1000, .unreadable = 3, .identity = 100};
    tamis_scan *scan = new_scan(&mock, options);
    struct ArrowArrayStream stream;
    const int status = tamis_scan_stream(scan, &stream, NULL);

    cr_assert_eq(mock.fragments_opened, 0);
    if (!status)
        stream.release(&stream);
    tamis_scan_free(scan);
    return status;
}

Test(scan, is_refused_before_any_row_only_for_what_it_may_read)
{
    tamis_zonemap *zonemap = zonemap_of(
        (struct mock){.n_fragments = 5, .fragment_rows = 1000, .identity = 100}, "day", 1000);

    cr_assert_eq(stream_status((tamis_scan_options){0}), ENOTSUP);
    cr_assert_eq(stream_status((tamis_scan_options){.columns = only_id, .n_columns = 1}), 0);
    cr_assert_eq(stream_status(
                     (tamis_scan_options){.where = "dice = 1", .columns = only_id, .n_columns = 1}),
                 ENOTSUP);
    cr_assert_eq(
        stream_status((tamis_scan_options){.offset = 500, .has_limit = true, .limit = 2500}), 0);
    cr_assert_eq(
        stream_status((tamis_scan_options){.offset = 500, .has_limit = true, .limit = 2501}),
        ENOTSUP);
    cr_assert_eq(stream_status((tamis_scan_options){.offset = 4000}), 0);
    cr_assert_eq(stream_status((tamis_scan_options){.where = "day <> 3", .zonemap = zonemap}), 0);
    tamis_zonemap_free(zonemap);
}

Test(scan, without_a_filter_reads_only_the_window)
{
    struct mock mock = {.n_fragments = 100, .fragment_rows = 1000};

    run_to_end(&mock, (tamis_scan_options){
                          .offset = 41900, .has_limit = true, .limit = 150, .threads = 4});
    cr_assert_eq(mock.fragments_opened, 2);
    cr_assert_eq(mock.rows_read[ID], 150);
}

Test(scan, stops_soon_after_a_limit_is_met)
{
    struct mock mock = {.n_fragments = 100, .fragment_rows = 1000};

    run_to_end(&mock, (tamis_scan_options){
                          .where = "dice = 1", .has_limit = true, .limit = 5, .threads = 4});
    cr_assert_eq(mock.fragments_opened, 1);
}

Test(scan, explains_without_reading)
{
    struct mock mock = {.n_fragments = 5, .fragment_rows = 10000, .identity = 100};
    tamis_zonemap *zonemap = zonemap_of(mock, "day", 2000);
    tamis_scan *scan = new_scan(
        &mock, (tamis_scan_options){.where = "dice NOT IN (1, 3) AND day > 20 AND day < 28",
                                    .columns = only_id,
                                    .n_columns = 1,
                                    .has_limit = true,
                                    .limit = 9,
                                    .zonemap = zonemap,
                                    .isa = TAMIS_ISA_SCALAR,
                                    .threads = 2});
    tamis_error error;
    char *plan;

    OK(tamis_scan_explain(scan, &plan, &error));
    cr_assert_str_eq(plan, "source: 5 fragments, 50000 rows\n"
                           "filter, in the order it starts with:\n"
                           "  all of\n"
                           "    day >= 21 AND day < 28\n"
                           "    NOT (dice IN (1, 3))\n"
                           "zonemap on day: skips 4 of 5 fragments; "
                           "rows: 42000 skipped, 0 accepted, 8000 to test\n"
                           "read to filter: day, dice\n"
                           "read where rows pass: id\n"
                           "limit: 9\n"
                           "kernels: scalar, on up to 2 threads\n");
    cr_assert_eq(mock.fragments_opened, 0);
    tamis_free(plan);
    tamis_scan_free(scan);
    tamis_zonemap_free(zonemap);
}

static void keep_schema(struct ArrowSchema *schema)
{
    (void)schema;
}

Test(scan, a_threshold_prunes_the_zones_that_are_yet_to_come)
{
    const struct ArrowSchema int64 = {.format = "l", .release = keep_schema};
    const int64_t last_day = 149;

    for (int threads = 1; threads <= 2; threads++) {
        struct mock mock = {
            .n_fragments = 1, .fragment_rows = 4000000, .chunk_rows = 50000, .identity = 1};
        tamis_zonemap *zonemap = zonemap_of(mock, "day", 10000);
        tamis_scan_stats stats = {.size = sizeof stats};
        tamis_threshold *threshold;
        tamis_builder *b;
        tamis_error error;
        struct ArrowArray first;
        int64_t rest;

        OK(tamis_threshold_new(&int64, &threshold, &error));
        OK(tamis_builder_new(&b, &error));

        const tamis_expr *where =
            tamis_expr_binary(b, TAMIS_OP_IN, tamis_expr_column(b, (const char *[]){"day"}, 1),
                              tamis_expr_threshold(b, threshold));
        tamis_scan *scan = new_scan(
            &mock, (tamis_scan_options){
                       .builder = b, .expr = where, .zonemap = zonemap, .threads = threads});
        struct ArrowArrayStream stream = open_stream(scan);

        cr_assert_eq(stream.get_next(&stream, &first), 0);
        OK(tamis_threshold_tighten(threshold, TAMIS_OP_LE, &last_day, sizeof last_day, &error));
        cr_assert_eq(drain(&stream, &rest), 0);
        OK(tamis_scan_get_stats(scan, &stats, &error));
        cr_expect_geq(first.length + rest, 150000);
        cr_expect_gt(stats.rows_skipped, mock.fragment_rows / 2);
        cr_expect(threads > 1 || first.length + rest == 150000);
        first.release(&first);
        stream.release(&stream);
        tamis_scan_free(scan);
        tamis_builder_free(b);
        tamis_threshold_free(threshold);
        tamis_zonemap_free(zonemap);
    }
}
