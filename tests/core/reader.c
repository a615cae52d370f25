/* What a scan does with a native reader: its statistics, its prefetching and its morsels; and a
 * sink other than the two built in. */
#include <errno.h>
#include <stdlib.h>

#include "scan/run.h"
#include "tests/core/scan_runs.h"

/* Two fragments of ten row groups of ten pages. The columns are `id`, which counts the rows, and
 * `twin`, which has the same values but no statistics. */
enum { PAGE = 2000, GROUP = 10 * PAGE, FRAGMENT = 10 * GROUP, ROWS = 2 * FRAGMENT };
enum { ID_FIELD = 1, TWIN_FIELD = 2 };

struct table {
    bool has_group_zones, has_page_zones, hides_rows, is_uncached;
    int64_t unknown_group; /* if not 0, the first id of a row group without statistics */
    int zones_status;

    atomic_llong reads, rows_read[2], rows_announced_when_read;
    int64_t groups_opened, groups_asked_for_pages;
    int64_t prefetches, rows_announced[2];
    _Atomic int64_t announced_end; /* the id after the last that was announced */
    atomic_llong longest_lead;     /* of that over the end of a read */
};

static struct table *table_of(const struct tam_fragment *fragment)
{
    return fragment->source->state;
}

static int64_t first_id(const struct tam_chunk *chunk)
{
    return chunk->fragment->position * FRAGMENT + chunk->first_row;
}

static int describe(void *source, int64_t position, tamis_fragment_info *info, tamis_error *error)
{
    (void)position, (void)error;
    info->rows = ((struct table *)source)->hides_rows ? TAMIS_UNKNOWN : FRAGMENT;
    return 0;
}

static int open_fragment(void *source, struct tam_fragment *fragment, tamis_error *error)
{
    (void)error;
    fragment->state = source;
    fragment->info.rows = FRAGMENT;
    return 0;
}

static int next_chunk(struct tam_chunk *chunk, tamis_error *error)
{
    (void)error;
    chunk->state = chunk->first_row < FRAGMENT ? chunk : NULL;
    chunk->rows = GROUP;
    table_of(chunk->fragment)->groups_opened += chunk->state != NULL;
    return 0;
}

static int read_column(const struct tam_chunk *chunk, const struct tam_field *field,
                       const tamis_read_request *request, struct ArrowArray *out,
                       tamis_error *error)
{
    struct table *table = table_of(chunk->fragment);
    const int64_t first = first_id(chunk) + request->start;
    const int64_t lead = table->announced_end - (first + request->rows);
    int64_t *ids = calloc((size_t)request->rows, sizeof *ids);

    (void)error;
    for (int64_t i = 0; i < request->rows; i++)
        ids[i] = first + i;

    struct data data = column_of(field->name, "l", ids, NULL, (size_t)request->rows);

    *out = data.array;
    data.schema.release(&data.schema);
    free(ids);
    table->reads++;
    table->rows_read[request->column] += request->rows;
    table->rows_announced_when_read += lead >= 0 ? request->rows : 0;
    if (lead > table->longest_lead)
        table->longest_lead = lead;
    return 0;
}

static int add_zones(const struct tam_fragment *fragment, int64_t start, int64_t end, int64_t step,
                     struct tam_zone_list *out, tamis_error *error)
{
    const struct table *table = table_of(fragment);

    if (table->zones_status)
        return TAM_FAIL(error, table->zones_status, "the statistics are damaged");
    for (int64_t row = start; row < end; row += step) {
        const int64_t min = fragment->position * FRAGMENT + row, max = min + step - 1;
        const struct tam_zone zone = {.start = row,
                                      .length = step,
                                      .min = {(const uint8_t *)&min, sizeof min},
                                      .max = {(const uint8_t *)&max, sizeof max}};

        if (!table->unknown_group || min / GROUP != table->unknown_group / GROUP)
            TAM_TRY(tam_zone_append(out, &zone, error));
    }
    return 0;
}

static int group_zones(const struct tam_fragment *fragment, const struct tam_column *column,
                       struct tam_zone_list *out, tamis_error *error)
{
    if (tam_column_field(column)->id != ID_FIELD)
        return 0;
    return add_zones(fragment, 0, FRAGMENT, GROUP, out, error);
}

static int page_zones(const struct tam_chunk *chunk, const struct tam_column *column,
                      struct tam_zone_list *out, tamis_error *error)
{
    if (tam_column_field(column)->id != ID_FIELD)
        return 0;
    table_of(chunk->fragment)->groups_asked_for_pages++;
    return add_zones(chunk->fragment, chunk->first_row, chunk->first_row + GROUP, PAGE, out, error);
}

static enum tam_prefetch_outcome prefetch(const struct tam_chunk *chunk, int64_t start, size_t rows,
                                          const uint8_t *wanted)
{
    struct table *table = table_of(chunk->fragment);

    cr_assert_geq(first_id(chunk) + start, table->announced_end);
    table->announced_end = first_id(chunk) + start + (int64_t)rows;
    table->prefetches++;
    table->rows_announced[0] += wanted[ID_FIELD] ? (int64_t)rows : 0;
    table->rows_announced[1] += wanted[TWIN_FIELD] ? (int64_t)rows : 0;
    return table->is_uncached ? TAM_PREFETCH_STARTED : TAM_PREFETCH_AT_HAND;
}

static tamis_source *source_of(struct table *table)
{
    const struct tam_source_reader reader = {
        .decodes = true,
        .describe = describe,
        .open_fragment = open_fragment,
        .next_chunk = next_chunk,
        .read = read_column,
        .fragment_zones = table->has_group_zones ? group_zones : NULL,
        .chunk_zones = table->has_page_zones ? page_zones : NULL,
        .prefetch = prefetch};
    struct data empty = BATCH(column("id", "l", ""), column("twin", "l", ""));
    tamis_source *source;
    tamis_error error;

    OK(tam_source_new(&empty.schema, 2, &reader, table, &source, &error));
    data_free(&empty);
    return source;
}

static tamis_scan *scan_of(struct table *table, tamis_scan_options options)
{
    tamis_source *source = source_of(table);
    tamis_scan *scan;
    tamis_error error;

    options.size = sizeof options;
    options.threads = TAM_MAX(options.threads, 1);
    OK(tamis_scan_new(source, &options, &scan, &error));
    tamis_source_free(source);
    return scan;
}

static tamis_scan_stats finish(tamis_scan *scan)
{
    tamis_scan_stats stats = {.size = sizeof stats};
    tamis_error error;

    OK(tamis_scan_get_stats(scan, &stats, &error));
    tamis_scan_free(scan);
    return stats;
}

/* Checks that a scan gives just the ids [next, end). */
static tamis_scan_stats expect_ids(tamis_scan *scan, int64_t next, int64_t end)
{
    struct ArrowArrayStream stream = open_stream(scan);
    struct ArrowArray batch;
    int64_t n_wrong = 0;

    while (!stream.get_next(&stream, &batch) && batch.release) {
        n_wrong += (size_t)batch.length > scan->batch_size;
        for (int64_t row = 0; row < batch.length; row++)
            n_wrong += id_at(&batch, row) != next++;
        batch.release(&batch);
    }
    cr_assert_null(stream.get_last_error(&stream));
    cr_assert_eq(n_wrong, 0);
    cr_assert_eq(next, end);
    stream.release(&stream);
    return finish(scan);
}

static tamis_scan_stats expect_count(tamis_scan *scan, int64_t expected)
{
    tamis_error error;
    int64_t count;

    OK(tamis_scan_count(scan, &count, &error));
    cr_assert_eq(count, expected);
    return finish(scan);
}

static const char range[] = "id >= 31000 AND id < 105000";

Test(reader, statistics_skip_and_accept_rows)
{
    /* The range cuts the row groups at 20,000 and 100,000, and the pages at 30,000 and 104,000. */
    static const struct {
        bool groups, pages;
        int64_t tested, accepted, groups_asked;
    } cases[] = {{false, false, ROWS, 0, 0},
                 {true, false, 40000, 60000, 0},
                 {false, true, 4000, 72000, 20},
                 {true, true, 4000, 72000, 2}};

    for (size_t i = 0; i < TAM_COUNT(cases); i++) {
        for (int variant = 0; variant < 8; variant++) {
            struct table table = {.has_group_zones = cases[i].groups,
                                  .has_page_zones = cases[i].pages,
                                  .hides_rows = variant & 1};
            const bool counts = variant & 2;
            tamis_scan *scan = scan_of(
                &table, (tamis_scan_options){.where = range, .threads = variant & 4 ? 3 : 1});
            const tamis_scan_stats stats =
                counts ? expect_count(scan, 74000) : expect_ids(scan, 31000, 105000);

            cr_assert_eq(stats.rows_accepted, cases[i].accepted);
            cr_assert_eq(stats.rows_skipped, ROWS - cases[i].accepted - cases[i].tested);
            cr_assert_eq(table.rows_read[0], cases[i].tested + (counts ? 0 : cases[i].accepted));
            cr_assert_eq(table.groups_asked_for_pages, cases[i].groups_asked);
        }
    }
}

Test(reader, a_fragment_is_left_once_its_other_rows_are_ruled_out)
{
    struct table table = {.has_group_zones = true, .hides_rows = true};

    expect_ids(scan_of(&table, (tamis_scan_options){.where = "id < 5"}), 0, 5);
    cr_assert_leq(table.groups_opened, 3);
}

Test(reader, rows_without_statistics_are_tested)
{
    struct table gap = {.has_group_zones = true, .has_page_zones = true, .unknown_group = 60000};
    struct table twin = {.has_group_zones = true, .has_page_zones = true};

    cr_assert_eq(expect_count(scan_of(&gap, (tamis_scan_options){.where = range}), 74000).rows_read,
                 4000 + GROUP);
    expect_count(scan_of(&twin, (tamis_scan_options){.where = "id < 5 OR twin = 300000"}), 6);
    cr_assert_eq(twin.rows_read[1], ROWS);
}

Test(reader, an_offset_passes_over_accepted_rows_unread)
{
    struct table table = {.has_group_zones = true, .has_page_zones = true};
    const tamis_scan_options options = {
        .where = "id >= 30000", .offset = 200000, .has_limit = true, .limit = 7};

    cr_assert_eq(expect_ids(scan_of(&table, options), 230000, 230007).rows_read, 7);
}

Test(reader, statistics_and_a_zonemap_are_judged_together)
{
    struct table table = {.has_group_zones = true, .has_page_zones = true};
    const tamis_zonemap_options zones = {.size = sizeof zones, .rows_per_zone = 500, .threads = 1};
    tamis_scan_options options = {.size = sizeof options, .where = "id >= 31000 AND twin < 105100"};
    tamis_source *source = source_of(&table);
    tamis_zonemap *zonemap;
    tamis_scan *scan;
    tamis_error error;

    OK(tamis_zonemap_build(source, (const char *[]){"twin"}, 1, &zones, &zonemap, &error));
    table.announced_end = 0;
    options.zonemap = zonemap;
    OK(tamis_scan_new(source, &options, &scan, &error));

    const tamis_scan_stats stats = expect_count(scan, 74100);

    cr_assert_eq(stats.rows_read, PAGE + 500);
    cr_assert_eq(stats.fragments_read, 1);
    tamis_zonemap_free(zonemap);
    tamis_source_free(source);
}

Test(reader, a_failure_to_give_statistics_ends_the_run)
{
    for (int pages = 0; pages < 2; pages++) {
        struct table table = {
            .has_group_zones = !pages, .has_page_zones = pages, .zones_status = EIO};
        tamis_scan *scan = scan_of(&table, (tamis_scan_options){.where = range});
        tamis_error error;

        cr_assert_eq(tamis_scan_count(scan, &(int64_t){0}, &error), EIO);
        cr_assert_str_eq(error.message, "the statistics are damaged");
        tamis_scan_free(scan);
    }
}

Test(reader, a_small_batch_size_does_not_make_small_reads)
{
    struct table streamed = {0}, counted = {0}, usual = {0};
    tamis_scan_options options = {.where = "id >= 5", .batch_size = 100};

    expect_ids(scan_of(&streamed, options), 5, ROWS);
    cr_assert_eq(streamed.reads, 2 * 3 * (ROWS / GROUP)); /* a row group is 8,200 + 8,200 + 3,600 */
    expect_count(scan_of(&counted, options), ROWS - 5);
    options.batch_size = 0;
    expect_count(scan_of(&usual, options), ROWS - 5);
    cr_assert_eq(counted.reads, usual.reads);
}

Test(reader, a_host_that_decodes_is_asked_for_no_more_than_a_batch)
{
    struct mock mock = {
        .n_fragments = 1, .fragment_rows = 10000, .chunk_rows = 10000, .decodes = true};
    const tamis_scan_options options = {
        .where = "id >= 0", .batch_size = 100, .has_limit = true, .limit = 1, .threads = 1};

    cr_assert_eq(run_to_end(&mock, options).rows_read, 100);
}

/* A host's source of one row, with the columns `n` and `s.n`. */
struct nested_host {
    bool has_begun, was_offered_codes[2];
};

static struct data nested_column(int64_t position)
{
    return position ? STRUCT("s", NULL, column("n", "l", "1")) : column("n", "l", "1");
}

static int open_nested(void *source, int64_t position, void **fragment, tamis_error *error)
{
    (void)position, (void)error;
    *fragment = source;
    return 0;
}

static int next_nested(void *fragment, void **chunk, int64_t *rows, tamis_error *error)
{
    struct nested_host *host = fragment;

    (void)error;
    *chunk = host->has_begun ? NULL : host;
    *rows = host->has_begun = true;
    return 0;
}

static int read_nested(void *chunk, const tamis_read_request *request, struct ArrowArray *out,
                       tamis_error *error)
{
    struct data data = nested_column(request->column);

    (void)error;
    ((struct nested_host *)chunk)->was_offered_codes[request->column] = request->accepts_codes;
    *out = data.array;
    data.schema.release(&data.schema);
    return 0;
}

Test(reader, a_host_is_offered_codes_only_for_a_plain_column)
{
    const tamis_source_callbacks callbacks = {.size = sizeof callbacks,
                                              .open_fragment = open_nested,
                                              .next_chunk = next_nested,
                                              .read = read_nested};
    const tamis_scan_options options = {.size = sizeof options, .where = "n = 1 AND s.n = 1"};
    struct data batch = BATCH(nested_column(0), nested_column(1));
    struct nested_host host = {0};
    tamis_source *source;
    tamis_scan *scan;
    tamis_error error;

    OK(tamis_source_new(&batch.schema, 1, &callbacks, &host, &source, &error));
    OK(tamis_scan_new(source, &options, &scan, &error));
    expect_count(scan, 1);
    cr_assert(host.was_offered_codes[0] && !host.was_offered_codes[1]);
    tamis_source_free(source);
    data_free(&batch);
}

Test(prefetch, uncached_morsels_are_announced_ahead_of_their_reads)
{
    for (int threads = 1; threads <= 3; threads += 2) {
        struct table table = {.is_uncached = true};

        expect_count(scan_of(&table, (tamis_scan_options){.where = range, .threads = threads}),
                     74000);
        cr_assert_eq(table.rows_announced[0], ROWS - GROUP); /* all but the first */
        cr_assert_eq(table.rows_announced[1], 0);
        cr_assert_geq(table.rows_announced_when_read, ROWS - GROUP);
        cr_assert(threads > 1 || table.longest_lead >= 3 * GROUP);
    }
}

Test(prefetch, cached_morsels_are_hardly_announced)
{
    struct table table = {0};

    expect_count(scan_of(&table, (tamis_scan_options){.where = range}), 74000);
    cr_assert_eq(table.reads, 20);
    cr_assert_leq(table.prefetches, 3);
    cr_assert_eq(table.longest_lead, 0);
}

Test(prefetch, only_rows_that_pruning_leaves_are_announced)
{
    struct table table = {.has_group_zones = true, .has_page_zones = true, .is_uncached = true};

    /* The first page to test is read at once. The last needs the filter's column, and the rows
     * between them the output's. */
    expect_ids(scan_of(&table, (tamis_scan_options){.where = range,
                                                    .columns = (const char *[]){"twin"},
                                                    .n_columns = 1}),
               31000, 105000);
    cr_assert_eq(table.rows_announced[0], PAGE);
    cr_assert_eq(table.rows_announced[1], 72000);
}

Test(prefetch, no_morsel_that_a_limit_may_rule_out_is_announced)
{
    for (int64_t limit = 1; limit < ROWS; limit *= 7) {
        for (int threads = 1; threads <= 3; threads += 2) {
            struct table table = {.is_uncached = true};
            const tamis_scan_options options = {
                .where = "twin >= 0", .has_limit = true, .limit = limit, .threads = threads};

            expect_ids(scan_of(&table, options), 0, limit);
            cr_assert_lt(table.announced_end, limit + GROUP);
            cr_assert_eq(table.announced_end >= limit, limit > GROUP);
        }
    }
}

struct sum {
    struct tam_morsel_result head;
    int64_t value;
};

static int add_up(const struct tam_sink *sink, struct tam_worker *worker, struct tam_rows passing,
                  struct tam_morsel_result *result, tamis_error *error)
{
    struct tam_held *held;
    struct tam_rows rows;

    (void)sink;
    TAM_TRY(
        tam_worker_column(worker, worker->scan->projection.children, passing, &held, &rows, error));

    const int64_t *values = (const int64_t *)held->array.buffers[1] + held->array.offset;

    for (size_t row = 0; row < rows.length; row++)
        ((struct sum *)result)->value += !rows.mask || tam_bit(rows.mask, row) ? values[row] : 0;
    tam_release(&held->ref);
    return 0;
}

Test(sink, one_that_sums_a_column_sees_each_row_that_passes)
{
    const struct tam_sink sink = {.consume = add_up, .result_size = sizeof(struct sum)};
    struct table table = {.has_group_zones = true};
    tamis_scan *scan = scan_of(&table, (tamis_scan_options){.where = range, .threads = 3});
    struct tam_morsel_result *result;
    struct tam_run run;
    tamis_error error;
    int64_t total = 0;

    OK(tam_run_prepare(scan, &sink, &error));
    OK(tam_run_begin(&run, scan, &sink, &error));
    do {
        OK(tam_run_next(&run, &result, &error));
        total += result ? ((struct sum *)result)->value : 0;
    } while (result);
    tam_run_finish(&run);
    tamis_scan_free(scan);
    cr_assert_eq(total, INT64_C(74000) * (31000 + 104999) / 2);
}
