/* Scans in the shape that an engine planned: its schema, and its splits. */
#include <errno.h>

#include "tests/core/scan_runs.h"

/* Takes the data and the wanted schema. Gives the rows of the one batch, or the failure. */
static const char *read_as(struct data batch, const char *where, struct data wanted, int status)
{
    const tamis_scan_options options = {
        .size = sizeof options, .where = where, .output_schema = &wanted.schema};
    tamis_source *source;
    tamis_scan *scan;
    tamis_error error;

    OK(tamis_source_from_batches(&batch.schema, &batch.array, 1, NULL, &source, &error));

    const int planned = tamis_scan_new(source, &options, &scan, &error);

    tamis_source_free(source);
    data_free(&batch);
    data_free(&wanted);
    if (planned) {
        cr_assert_eq(planned, status, "%s", error.message);
        return text("%s", error.message);
    }

    struct ArrowArrayStream stream = open_stream(scan);
    struct data out = {0};

    tamis_scan_free(scan);
    cr_assert_eq(stream.get_schema(&stream, &out.schema), 0);
    cr_assert_eq(stream.get_next(&stream, &out.array), status);

    const char *result =
        status ? text("%s", stream.get_last_error(&stream)) : show(&out.schema, &out.array);

    stream.release(&stream);
    data_free(&out);
    return result;
}

static struct data stored(void)
{
    return BATCH(
        column("n", "C", "255 _ 3"),
        STRUCT("m", "T T _", column("s", "u", "oak elm ash"), column("t", "tsn:", "-2000 1001 7")),
        list_of("l", "+l", "2 _ 1", column("item", "S", "65535 _ 4")),
        dictionary_of(column("d", "c", "1 0 _"), column("", "tss:", "5 6")));
}

Test(output_schema, orders_and_converts)
{
    cr_assert_str_eq(
        read_as(stored(), "n > 0",
                BATCH(column("d", "tsm:", ""),
                      STRUCT("m", NULL, column("t", "tsu:", ""), column("s", "u", "")),
                      list_of("l", "+l", "", column("item", "i", "")), column("n", "s", "")),
                0),
        "{6000,{-2,oak},[65535,_],255} {_,_,[4],3}");
}

Test(output_schema, may_name_a_column_twice)
{
    cr_assert_str_eq(read_as(stored(), NULL, BATCH(column("n", "l", ""), column("n", "C", "")), 0),
                     "{255,255} {_,_} {3,3}");
}

Test(output_schema, refuses_what_it_cannot_give)
{
    cr_assert(strstr(read_as(stored(), NULL, BATCH(column("N", "s", "")), EINVAL), "column 'N'"));
    cr_assert(strstr(read_as(stored(), NULL, BATCH(column("n", "c", "")), ENOTSUP),
                     "uint8 cannot be read as int8"));
    cr_assert(
        strstr(read_as(stored(), NULL, BATCH(STRUCT("m", NULL, column("t", "tsu:", ""))), EINVAL),
               "cannot hold this value"));
}

static void expect_ids(tamis_scan_options options, const int64_t *ids, int64_t n_ids)
{
    struct mock mock = {.n_fragments = 4, .fragment_rows = 3, .chunk_rows = 2};
    tamis_scan *scan = new_scan(&mock, options);
    struct ArrowArrayStream stream = open_stream(scan);
    struct ArrowArray batch;
    tamis_error error;
    int64_t n = 0, count;

    for (; !stream.get_next(&stream, &batch) && batch.release; batch.release(&batch))
        for (int64_t row = 0; row < batch.length; row++)
            cr_assert(n < n_ids && id_at(&batch, row) == ids[n++]);
    cr_assert_null(stream.get_last_error(&stream));
    stream.release(&stream);
    OK(tamis_scan_count(scan, &count, &error));
    cr_assert(n == n_ids && count == n_ids);
    tamis_scan_free(scan);
}

static void release_nothing(struct ArrowSchema *schema)
{
    schema->release = NULL;
}

Test(splits, ids_that_are_counted_but_null_are_refused)
{
    const tamis_scan_options mistakes[] = {
        {.size = sizeof *mistakes, .n_fragment_ids = 2},
        {.size = sizeof *mistakes, .splits = &(tamis_split){0, NULL, 2}, .n_splits = 1}};
    const struct ArrowSchema schema = {.format = "+s", .release = release_nothing};
    tamis_source *source;
    tamis_scan *scan;
    tamis_error error;

    cr_assert_eq(tamis_source_from_batches(&schema, NULL, 0, NULL, &source, &error), 0);
    for (size_t i = 0; i < 2; i++) {
        cr_assert_eq(tamis_scan_new(source, &mistakes[i], &scan, &error), EINVAL);
        cr_assert_str_eq(error.message, "the 2 fragment ids are NULL");
    }
    tamis_source_free(source);
}

Test(splits, come_in_turn_and_each_has_the_whole_window)
{
    const tamis_split splits[] = {{0, (int64_t[]){3, 1}, 2}, {1, NULL, 0}, {2, (int64_t[]){0}, 1}};

    for (int threads = 1; threads <= 3; threads += 2) {
        tamis_scan_options options = {.splits = splits, .n_splits = 3, .threads = threads};

        expect_ids(options, (int64_t[]){3, 4, 5, 9, 10, 11, 0, 1, 2}, 9);
        options.offset = 1;
        options.has_limit = true;
        options.limit = 3;
        expect_ids(options, (int64_t[]){4, 5, 9, 1, 2}, 5);
        options.n_splits = 0;
        expect_ids(options, NULL, 0);
    }
}

Test(splits, of_a_source_with_falling_ids_are_each_found_in_few_steps)
{
    struct mock mock = {.n_fragments = 500, .fragment_rows = 3, .has_falling_ids = true};
    tamis_source *source = mock_source(&mock);
    tamis_error error;

    for (int64_t id = 0; id > -mock.n_fragments; id--) {
        const tamis_scan_options options = {
            .size = sizeof options, .splits = &(tamis_split){0, &id, 1}, .n_splits = 1};
        tamis_scan *scan;
        int64_t count;

        OK(tamis_scan_new(source, &options, &scan, &error));
        OK(tamis_scan_count(scan, &count, &error));
        cr_assert_eq(count, 3);
        tamis_scan_free(scan);
    }
    cr_assert_lt(mock.descriptions, 5 * mock.n_fragments);
    tamis_source_free(source);
}
