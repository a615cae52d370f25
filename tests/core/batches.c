/* Scans of a host's batches. */
#include <errno.h>
#include <string.h>

#include "tests/core/data.h"

static struct data people(void)
{
    return BATCH(column("n", "i", "1 2 _ 4 5"), column("s", "u", "ash _ elm fir oak"),
                 STRUCT("m", "T T _ T T", column("a", "l", "10 20 30 40 50"),
                        column("b", "vu", "v w x y z")));
}

/* Takes the source. The batches are parted by bars. */
static const char *scanned(tamis_source *source, tamis_scan_options options)
{
    static char rows[512];
    struct ArrowArrayStream stream;
    struct data batch;
    tamis_scan *scan;
    tamis_error error;

    options.size = sizeof options;
    OK(tamis_scan_new(source, &options, &scan, &error));
    OK(tamis_scan_stream(scan, &stream, &error));
    tamis_source_free(source);
    tamis_scan_free(scan);
    cr_assert_eq(stream.get_schema(&stream, &batch.schema), 0);
    for (*rows = '\0'; !stream.get_next(&stream, &batch.array) && batch.array.release;) {
        strncat(rows, text("%s%s", *rows ? " | " : "", show(&batch.schema, &batch.array)), 200);
        batch.array.release(&batch.array);
    }
    if (stream.get_last_error(&stream))
        strncat(rows, text("! %s", stream.get_last_error(&stream)), 200);
    data_free(&batch);
    stream.release(&stream);
    return rows;
}

static tamis_source *source_of(struct data first, struct data second)
{
    struct ArrowArray batches[] = {first.array, second.array};
    tamis_source *source;
    tamis_error error;

    OK(tamis_source_from_batches(&first.schema, batches, 2, NULL, &source, &error));
    cr_assert(!batches[0].release && !batches[1].release);
    first.schema.release(&first.schema);
    second.schema.release(&second.schema);
    return source;
}

Test(batches, are_filtered_and_projected)
{
    const char *const columns[] = {"m.b", "s"};
    const tamis_scan_options options = {.where = "m.a <> 40", .columns = columns, .n_columns = 2};

    cr_assert_str_eq(scanned(source_of(people(), slice(people(), 3, 2)), options),
                     "{{v},ash} {{w},_} {{z},oak} | {{z},oak}");
}

Test(batches, keep_their_projection_when_cut)
{
    const char *const columns[] = {"m.b", "n"};
    const tamis_scan_options options = {.columns = columns,
                                        .n_columns = 2,
                                        .batch_size = 2,
                                        .offset = 1,
                                        .has_limit = true,
                                        .limit = 5};

    cr_assert_str_eq(scanned(source_of(people(), people()), options),
                     "{{w},2} {_,_} | {{y},4} {{z},5} | {{v},1}");
}

static tamis_source *identified(const char *numbers, uint64_t identity)
{
    const tamis_batches_options options = {.size = sizeof options, .identity = {0, identity}};
    struct data batch = BATCH(column("n", "i", numbers));
    tamis_source *source;
    tamis_error error;

    OK(tamis_source_from_batches(&batch.schema, &batch.array, 1, &options, &source, &error));
    batch.schema.release(&batch.schema);
    return source;
}

Test(batches, use_only_a_zonemap_of_their_identity)
{
    const char *const columns[] = {"n"};
    tamis_source *source = identified("1 2", 7);
    tamis_zonemap *zonemap;
    tamis_error error;

    OK(tamis_zonemap_build(source, columns, 1, NULL, &zonemap, &error));
    tamis_source_free(source);

    const tamis_scan_options options = {.where = "n > 4", .zonemap = zonemap};

    cr_assert_str_eq(scanned(identified("3 5", 8), options), "{5}");
    /* Under the same identity the zones are believed, which shows that they are used. */
    cr_assert_str_eq(scanned(identified("3 5", 7), options), "");
    tamis_zonemap_free(zonemap);
}

Test(batches, are_handed_on_without_a_copy_when_all_rows_pass)
{
    const struct data first = people();
    const void *values = first.array.children[0]->buffers[1];
    tamis_source *source = source_of(first, people());
    const tamis_scan_options options = {.size = sizeof options, .where = "s IS NULL OR s < 'p'"};
    struct ArrowArrayStream stream;
    struct ArrowArray batch;
    tamis_scan *scan;
    tamis_error error;

    OK(tamis_scan_new(source, &options, &scan, &error));
    OK(tamis_scan_stream(scan, &stream, &error));
    cr_assert_eq(stream.get_next(&stream, &batch), 0);
    stream.release(&stream);
    tamis_scan_free(scan);
    tamis_source_free(source);
    cr_assert_eq(batch.children[0]->buffers[1], values);
    cr_assert_eq(((const int32_t *)values)[4], 5, "the batch keeps its buffers alive");
    batch.release(&batch);
}

Test(batches, of_another_shape_are_refused_by_number)
{
    cr_assert_str_eq(scanned(source_of(slice(people(), 0, 0), BATCH(column("n", "i", "1"))),
                             (tamis_scan_options){0}),
                     "! batch 1: the batch has 1 columns, but the schema has 3");
}

/* Gives two batches of people, an empty one between them, and then ends as told. */
struct feed {
    int given, last_status;
    bool released;
};

static int feed_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    struct data data = people();

    (void)stream;
    *out = data.schema;
    data.array.release(&data.array);
    return 0;
}

static int feed_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    struct feed *feed = stream->private_data;

    out->release = NULL;
    cr_assert_leq(feed->given, 3, "pulled after its end");
    if (feed->given++ == 3)
        return feed->last_status;

    struct data data = slice(people(), 0, feed->given == 2 ? 0 : 5);

    *out = data.array;
    data.schema.release(&data.schema);
    return 0;
}

static const char *feed_error(struct ArrowArrayStream *stream)
{
    (void)stream;
    return "cable cut";
}

static void feed_release(struct ArrowArrayStream *stream)
{
    ((struct feed *)stream->private_data)->released = true;
    stream->release = NULL;
}

static const char *scanned_feed(struct feed *feed, tamis_scan_options options)
{
    struct ArrowArrayStream stream = {feed_schema, feed_next, feed_error, feed_release, feed};
    const char *const columns[] = {"s"};
    tamis_source *source;
    tamis_error error;

    OK(tamis_source_from_stream(&stream, NULL, &source, &error));
    options.columns = columns;
    options.n_columns = 1;
    return scanned(source, options);
}

Test(batches, come_from_a_stream)
{
    struct feed whole = {0}, broken = {.last_status = EPIPE}, cut = {.last_status = EPIPE};

    cr_assert_str_eq(scanned_feed(&whole, (tamis_scan_options){.where = "n > 4"}), "{oak} | {oak}");
    cr_assert_str_eq(scanned_feed(&broken, (tamis_scan_options){.where = "n = 1"}),
                     "{ash} | {ash}! the input stream failed: cable cut");
    cr_assert_str_eq(
        scanned_feed(&cut, (tamis_scan_options){.offset = 7, .has_limit = true, .limit = 1}),
        "{elm}");
    cr_assert(whole.released && broken.released && cut.released);
}
