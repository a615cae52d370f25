/* Which rows a scan takes a zonemap to be of. */
#include <errno.h>

#include "tests/core/mock_source.h"

enum { ROWS = 1000, ZONE_ROWS = 100 };

/* A host's column `n`, which it lends as batches. */
struct lender {
    int32_t values[ROWS];
    const void *buffers[2];
    struct ArrowArray column, *children[1];
    int lent;
    bool has_streamed;
};

static void fill(struct lender *lender, bool is_rising)
{
    for (int32_t i = 0; i < ROWS; i++)
        lender->values[i] = is_rising ? i : ROWS - 1 - i;
}

static void release_column(struct ArrowArray *column)
{
    column->release = NULL;
}

static void take_back(struct ArrowArray *batch)
{
    ((struct lender *)batch->private_data)->lent--;
    batch->release = NULL;
}

static struct ArrowArray lend(struct lender *lender, int64_t start, int64_t rows)
{
    static const void *no_validity[1];

    lender->buffers[1] = lender->values;
    lender->column = (struct ArrowArray){
        .length = ROWS, .n_buffers = 2, .buffers = lender->buffers, .release = release_column};
    lender->children[0] = &lender->column;
    lender->lent++;
    return (struct ArrowArray){.length = rows,
                               .offset = start,
                               .n_buffers = 1,
                               .buffers = no_validity,
                               .n_children = 1,
                               .children = lender->children,
                               .release = take_back,
                               .private_data = lender};
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    struct data batch = BATCH(column("n", "i", "0"));

    (void)stream;
    batch.array.release(&batch.array);
    *out = batch.schema;
    return 0;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    struct lender *lender = stream->private_data;

    *out = lender->has_streamed ? (struct ArrowArray){0} : lend(lender, 0, ROWS);
    lender->has_streamed = true;
    return 0;
}

static void release_stream(struct ArrowArrayStream *stream)
{
    stream->release = NULL;
}

static tamis_source *list_of_two(struct ArrowArray first, struct ArrowArray second,
                                 uint64_t identity)
{
    const tamis_batches_options options = {.size = sizeof options, .identity = {identity}};
    struct ArrowArray batches[] = {first, second};
    struct ArrowSchema schema;
    tamis_source *source;
    tamis_error error;

    get_schema(NULL, &schema);
    OK(tamis_source_from_batches(&schema, batches, second.release ? 2 : 1, &options, &source,
                                 &error));
    schema.release(&schema);
    return source;
}

static tamis_source *batch_of(struct lender *lender, int64_t start, int64_t rows)
{
    return list_of_two(lend(lender, start, rows), (struct ArrowArray){0}, 0);
}

static tamis_source *stream_of(struct lender *lender, uint64_t identity)
{
    const tamis_batches_options options = {.size = sizeof options, .identity = {identity}};
    struct ArrowArrayStream stream = {get_schema, get_next, NULL, release_stream, lender};
    tamis_source *source;
    tamis_error error;

    lender->has_streamed = false;
    OK(tamis_source_from_stream(&stream, &options, &source, &error));
    return source;
}

static tamis_zonemap *build(tamis_source *source, const char *name, const tamis_zonemap *previous)
{
    const tamis_zonemap_options options = {
        .size = sizeof options, .rows_per_zone = ZONE_ROWS, .previous = previous};
    tamis_zonemap *zonemap;
    tamis_error error;

    OK(tamis_zonemap_build(source, &name, 1, &options, &zonemap, &error));
    return zonemap;
}

/* Takes the source. */
static tamis_zonemap *zonemap_of(tamis_source *source)
{
    tamis_zonemap *zonemap = build(source, "n", NULL);

    tamis_source_free(source);
    return zonemap;
}

/* Checks the count, and returns how many rows the zonemap settled. */
static int64_t settled_in(tamis_source *source, const tamis_zonemap *zonemap, const char *where,
                          int64_t expected)
{
    const tamis_scan_options options = {.size = sizeof options, .where = where, .zonemap = zonemap};
    tamis_scan_stats stats = {.size = sizeof stats};
    tamis_scan *scan;
    tamis_error error;
    int64_t count;

    OK(tamis_scan_new(source, &options, &scan, &error));
    OK(tamis_scan_count(scan, &count, &error));
    OK(tamis_scan_get_stats(scan, &stats, &error));
    cr_assert_eq(count, expected);
    tamis_scan_free(scan);
    return stats.rows_skipped + stats.rows_accepted;
}

/* The same for `n < 250`. Takes the source. */
static int64_t settled(tamis_source *source, const tamis_zonemap *zonemap, int64_t expected)
{
    const int64_t rows = settled_in(source, zonemap, "n < 250", expected);

    tamis_source_free(source);
    return rows;
}

Test(zone_identity, is_that_of_the_buffers)
{
    struct lender rising = {0}, falling = {0};

    fill(&rising, true);
    fill(&falling, false);

    tamis_zonemap *zonemap = zonemap_of(batch_of(&rising, 0, 900));

    cr_assert_eq(settled(batch_of(&rising, 0, 900), zonemap, 250), 800);
    cr_assert_eq(settled(batch_of(&falling, 0, 900), zonemap, 150), 0);
    cr_assert_eq(settled(batch_of(&rising, 100, 900), zonemap, 150), 0, "another slice");
    cr_assert_eq(
        settled(list_of_two(lend(&falling, 0, 900), lend(&rising, 0, 900), 0), zonemap, 400), 800,
        "the batch at another position");
    fill(&rising, false);
    cr_assert_eq(settled(batch_of(&rising, 0, 900), zonemap, 150), 0, "the buffer refilled");
    tamis_zonemap_free(zonemap);
}

Test(zone_identity, keeps_the_buffers_from_being_reused)
{
    struct lender lender = {0};
    tamis_zonemap *merged, *zonemap = zonemap_of(batch_of(&lender, 0, ROWS));
    tamis_error error;

    OK(tamis_zonemap_merge(&(const tamis_zonemap *){zonemap}, 1, &merged, &error));
    tamis_zonemap_free(zonemap);
    cr_assert_eq(lender.lent, 1);
    tamis_zonemap_free(merged);
    cr_assert_eq(lender.lent, 0);
}

Test(zone_identity, is_that_of_the_values_after_bytes)
{
    struct lender lender = {0}, copy = {0};
    tamis_error error;
    void *bytes;
    size_t size;

    fill(&lender, true);
    fill(&copy, true);

    tamis_zonemap *zonemap = zonemap_of(batch_of(&lender, 0, ROWS));

    OK(tamis_zonemap_to_bytes(zonemap, &bytes, &size, &error));
    tamis_zonemap_free(zonemap);
    OK(tamis_zonemap_from_bytes(bytes, size, &zonemap, &error));
    cr_assert_eq(lender.lent, 0);
    cr_assert_eq(settled(batch_of(&copy, 0, ROWS), zonemap, 250), 900);
    for (size_t row = 250; row < ROWS; row++) {
        fill(&lender, true);
        lender.values[row] = 0;
        cr_assert_eq(settled(batch_of(&lender, 0, ROWS), zonemap, 251), 0, "row %zu", row);
    }
    tamis_zonemap_free(zonemap);
    tamis_free(bytes);
}

Test(zone_identity, of_a_stream_is_the_callers)
{
    struct lender lender = {0};

    fill(&lender, true);

    tamis_zonemap *nameless = zonemap_of(stream_of(&lender, 0));
    tamis_zonemap *named = zonemap_of(stream_of(&lender, 7));

    cr_assert_eq(lender.lent, 0);
    cr_assert_eq(settled(stream_of(&lender, 0), nameless, 250), 0);
    cr_assert_eq(settled(stream_of(&lender, 7), nameless, 250), 0);
    cr_assert_eq(settled(stream_of(&lender, 0), named, 250), 0);
    cr_assert_eq(settled(stream_of(&lender, 8), named, 250), 0);
    cr_assert_eq(settled(stream_of(&lender, 7), named, 250), 900);
    tamis_zonemap_free(nameless);
    tamis_zonemap_free(named);
}

Test(zone_identity, tells_the_same_rows_in_other_batches_apart)
{
    struct lender lender = {0};

    fill(&lender, true);

    tamis_zonemap *zonemap =
        zonemap_of(list_of_two(lend(&lender, 0, 400), lend(&lender, 400, 400), 7));

    cr_assert_eq(
        settled(list_of_two(lend(&lender, 0, 100), lend(&lender, 100, 400), 7), zonemap, 250), 0);
    tamis_zonemap_free(zonemap);
}

Test(zone_identity, of_a_hosts_source_is_that_very_source)
{
    struct mock mock = {.n_fragments = 4, .fragment_rows = 1000}, other = mock;

    other.first_fragment = 2;
    other.n_fragments = 6;

    tamis_source *source = mock_source(&mock), *shifted = mock_source(&other);
    tamis_zonemap *zonemap = build(source, "day", NULL);

    cr_assert_eq(settled_in(source, zonemap, "day < 3", 3000), 4000);
    cr_assert_eq(settled_in(shifted, zonemap, "day < 3", 1000), 0);

    tamis_zonemap *again = build(source, "day", zonemap), *anew = build(shifted, "day", zonemap);

    cr_assert_eq(mock.rows_read[DAY], 4000, "it is read once");
    cr_assert_eq(settled_in(shifted, anew, "day < 3", 1000), 4000);
    tamis_zonemap_free(anew);
    tamis_zonemap_free(again);
    tamis_zonemap_free(zonemap);
    tamis_source_free(shifted);
    tamis_source_free(source);
}

Test(zone_identity, of_added_batches_is_what_the_caller_says)
{
    struct mock mock = {.n_fragments = 1, .fragment_rows = 3, .identity = 40};
    struct data batch = BATCH(column("day", "l", "0 0 0"));
    tamis_fragment_info info = {
        .size = sizeof info, .identity = {0, 40}, .identity_is_unique = true};
    tamis_source *source = mock_source(&mock);
    tamis_zonemap *zonemap;
    tamis_error error;

    OK(tamis_zonemap_new(&batch.schema, (const char *[]){"day"}, 1, NULL, &zonemap, &error));
    OK(tamis_zonemap_add(zonemap, 0, &batch.array, &error));
    cr_assert_eq(settled_in(source, zonemap, "day = 0", 3), 0);
    OK(tamis_zonemap_identify(zonemap, &info, &error));
    cr_assert_eq(settled_in(source, zonemap, "day = 0", 3), 3);
    info.identity[1]++;
    OK(tamis_zonemap_identify(zonemap, &info, &error));
    cr_assert_eq(settled_in(source, zonemap, "day = 0", 3), 0);
    info.id = 1;
    cr_assert_eq(tamis_zonemap_identify(zonemap, &info, &error), EINVAL);
    cr_assert_str_eq(error.message, "the zonemap has no fragment 1");
    tamis_zonemap_free(zonemap);
    tamis_source_free(source);
    data_free(&batch);
}
