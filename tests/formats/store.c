/* The store as a scheduler uses it, and zonemap bytes that are wrong under a right checksum. */
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <tamis/formats.h>

#include "tests/core/data.h"
#include "zonemap/envelope.h"

static char folder[] = "/tmp/tamis-store-XXXXXX";
static const char *const columns[] = {"n", "s", "f", "b"};

static void write_part(int number, const char *values)
{
    struct data batch = BATCH(column("n", "d:38,0", values), column("s", "u", "oak _ oat"),
                              column("f", "f", "nan 1.5 -2"), column("b", "b", "T F _"));
    const tamis_write_options options = {.size = sizeof options};
    tamis_source *source;
    tamis_scan *scan;
    struct ArrowArrayStream stream;
    tamis_error error;

    OK(tamis_source_from_batches(&batch.schema, &batch.array, 1, NULL, &source, &error));
    OK(tamis_scan_new(source, NULL, &scan, &error));
    OK(tamis_scan_stream(scan, &stream, &error));
    OK(tamis_write(&stream, text("%s/%d", folder, number), &options, &error));
    tamis_scan_free(scan);
    tamis_source_free(source);
    data_free(&batch);
}

static void make_folder(void)
{
    cr_assert_not_null(mkdtemp(folder));
    write_part(0, "1 2 3");
    write_part(1, "4 _ 6");
    write_part(2, "7 8 -9");
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    cr_assert_eq(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

TestSuite(store, .init = make_folder, .fini = remove_folder);

static tamis_source *open_folder(void)
{
    tamis_source *source;
    tamis_error error;

    OK(tamis_source_open(folder, NULL, &source, &error));
    return source;
}

/* What a task does, with a source of its own. */
static tamis_zonemap *build_part(int64_t first, size_t count)
{
    const int64_t ids[] = {first, first + 1, first + 2};
    const tamis_zonemap_options options = {
        .size = sizeof options, .rows_per_zone = 2, .fragment_ids = ids, .n_fragment_ids = count};
    tamis_source *source = open_folder();
    tamis_zonemap *zonemap;
    tamis_error error;

    OK(tamis_zonemap_build(source, columns, TAM_COUNT(columns), &options, &zonemap, &error));
    tamis_source_free(source);
    return zonemap;
}

struct segment {
    char name[TAMIS_SEGMENT_NAME_SIZE];
};

static struct segment write_segment(int64_t first, size_t count)
{
    tamis_source *source = open_folder();
    tamis_zonemap *zonemap = build_part(first, count);
    struct segment segment;
    tamis_error error;

    OK(tamis_store_write_segment(source, zonemap, segment.name, &error));
    tamis_zonemap_free(zonemap);
    tamis_source_free(source);
    return segment;
}

static bool exists(const struct segment *segment)
{
    return !access(text("%s/_tamis/zonemaps/%s", folder, segment->name), F_OK);
}

static void expect_refusal(tamis_store_change *change, const char *a, const char *b,
                           const char *part)
{
    tamis_error error;

    cr_assert_neq(tamis_store_commit_segments(change, (const char *[]){a, b}, b ? 2 : 1, &error),
                  0);
    cr_assert_not_null(strstr(error.message, part), "%s", error.message);
}

/* As a worker leaves a file that it found too new. */
Test(store, commits_a_fragment_without_an_identity_and_never_reuses_it)
{
    const tamis_zonemap_options options = {.size = sizeof options, .rows_per_zone = 2};
    const tamis_fragment_info nameless = {.size = sizeof nameless, .id = 1};
    tamis_store_report report = {.size = sizeof report};
    tamis_source *source = open_folder();
    tamis_zonemap *zonemap = build_part(0, 3);
    tamis_store_change *change;
    tamis_error error;

    OK(tamis_zonemap_identify(zonemap, &nameless, &error));
    OK(tamis_store_begin(source, NULL, &change, &error));
    OK(tamis_store_commit(change, &(const tamis_zonemap *){zonemap}, 1, &error));
    tamis_store_change_free(change);
    OK(tamis_store_build(source, NULL, columns, TAM_COUNT(columns), TAMIS_STORE_CONSOLIDATED,
                         &options, &report, &error));
    cr_assert(report.fragments_reused == 2 && report.rows_read == 3);
    tamis_zonemap_free(zonemap);
    tamis_source_free(source);
}

Test(store, commits_only_segments_that_cover_each_fragment_once)
{
    tamis_source *source = open_folder();
    tamis_store_change *change;
    tamis_zonemap *loaded;
    tamis_error error;

    OK(tamis_store_begin(source, "all", &change, &error));

    const struct segment head = write_segment(0, 2), tail = write_segment(2, 1),
                         overlap = write_segment(1, 2);

    write_part(2, "0 0 0");
    write_part(3, "0 0 0");

    const struct segment stale = write_segment(2, 1), extra = write_segment(3, 1);

    expect_refusal(change, head.name, NULL, "/2: the zones of 'n' are missing");
    expect_refusal(change, head.name, overlap.name, "fragment 1 is covered twice");
    expect_refusal(change, head.name, stale.name, "/2: the zones of 'n' are of other data");
    expect_refusal(change, head.name, "../0", "'../0' is not the name of a segment");
    cr_assert_eq(tamis_store_commit_segments(
                     change, (const char *[]){head.name, tail.name, extra.name}, 3, &error),
                 EINVAL);
    cr_assert_str_eq(error.message, "the zones of 'n' cover 4 fragments, but there are 3");
    cr_assert_eq(tamis_store_load(source, "all", &loaded, NULL), ENOENT);

    OK(tamis_store_commit_segments(change, (const char *[]){tail.name, head.name}, 2, &error));
    tamis_store_change_free(change);
    cr_assert(exists(&head) && exists(&tail) && !exists(&overlap) && !exists(&stale));
    OK(tamis_store_load(source, "all", &loaded, &error));
    tamis_zonemap_free(loaded);
    tamis_source_free(source);
}

Test(store, names_a_change_after_its_columns)
{
    tamis_source *source = open_folder();
    tamis_store_change *change;
    tamis_zonemap *loaded;
    tamis_error error;
    int64_t *ids;
    size_t n_ids;

    OK(tamis_source_fragment_ids(source, &ids, &n_ids, &error));
    cr_assert(n_ids == 3 && ids[0] == 0 && ids[1] == 1 && ids[2] == 2);
    OK(tamis_store_begin(source, NULL, &change, &error));

    const struct segment whole = write_segment(0, n_ids);

    OK(tamis_store_commit_segments(change, (const char *[]){whole.name}, 1, &error));
    tamis_store_change_free(change);
    OK(tamis_store_load(source, "n,s,f,b", &loaded, &error));
    tamis_zonemap_free(loaded);
    tamis_free(ids);
    tamis_source_free(source);
}

Test(store, leaves_the_segments_of_a_running_build_alone)
{
    tamis_source *source = open_folder();
    tamis_zonemap *parts[] = {build_part(1, 2), build_part(0, 1)};
    tamis_store_change *slow, *quick;
    tamis_error error;

    OK(tamis_store_begin(source, "slow", &slow, &error));

    const struct segment segment = write_segment(0, 3);

    OK(tamis_store_begin(source, "quick", &quick, &error));
    cr_assert_eq(tamis_store_commit(quick, (const tamis_zonemap *const *)parts, 1, NULL), EINVAL);
    OK(tamis_store_commit(quick, (const tamis_zonemap *const *)parts, 2, &error));
    tamis_store_change_free(quick);
    OK(tamis_store_drop(source, "quick", &error));
    cr_assert(exists(&segment));
    tamis_store_change_free(slow);
    cr_assert_not(exists(&segment));
    tamis_zonemap_free(parts[0]);
    tamis_zonemap_free(parts[1]);
    tamis_source_free(source);
}

/* Whether it loads. If so, all that reads a zonemap must cope with it. */
static bool try_body(tamis_source *source, struct tam_text *bytes)
{
    tamis_scan_options options = {.size = sizeof options,
                                  .where = "n > 5 OR s < 'p' AND f = 1 OR b"};
    tamis_zonemap *zonemap;
    struct ArrowArrayStream zones;
    tamis_scan *scan;
    tamis_error error;
    char *chart;
    int64_t count;

    tam_envelope_end(bytes);

    const int status = tamis_zonemap_from_bytes(bytes->data, bytes->size, &zonemap, NULL);

    tam_text_free(bytes);
    if (status)
        return false;
    options.zonemap = zonemap;
    OK(tamis_zonemap_chart(zonemap, NULL, 0, &chart, &error));
    OK(tamis_scan_new(source, &options, &scan, &error));
    OK(tamis_scan_count(scan, &count, &error));
    for (size_t i = 0; i < TAM_COUNT(columns); i++)
        if (!tamis_zonemap_zones(zonemap, columns[i], &zones, NULL))
            zones.release(&zones);
    tamis_scan_free(scan);
    tamis_free(chart);
    tamis_zonemap_free(zonemap);
    return true;
}

Test(store, survives_any_byte_under_a_right_checksum)
{
    static const uint8_t junk[] = {0, 1, 0x0f, 0x41, 0x7f, 0xff};
    tamis_source *source = open_folder();
    tamis_zonemap *zonemap = build_part(0, 2);
    size_t size, refused = 0;
    tamis_error error;
    void *whole;

    OK(tamis_zonemap_to_bytes(zonemap, &whole, &size, &error));
    for (size_t at = 12; at < size - 8; at++) {
        struct tam_text bytes = {0};

        tam_text_append(&bytes, whole, at);
        cr_assert_not(try_body(source, &bytes), "cut at %zu", at);
        for (size_t i = 0; i < sizeof junk; i++) {
            tam_text_append(&bytes, whole, size - 8);
            bytes.data[at] = (char)junk[i];
            refused += !try_body(source, &bytes);
        }
    }
    cr_assert_gt(refused, size);
    tamis_free(whole);
    tamis_zonemap_free(zonemap);
    tamis_source_free(source);
}

/* Newer kernels take a finer time after a stat(), so a rewritten file would show even without. */
Test(store, a_build_begins_after_the_tick_in_which_its_files_were_seen)
{
    tamis_source *source = open_folder();
    tamis_error error;

    for (int i = 0; i < 10; i++) {
        struct timespec before, after;
        tamis_store_change *change;

        clock_gettime(CLOCK_REALTIME_COARSE, &before);
        OK(tamis_store_begin(source, "n", &change, &error));
        clock_gettime(CLOCK_REALTIME_COARSE, &after);
        cr_expect(after.tv_sec != before.tv_sec || after.tv_nsec != before.tv_nsec);
        tamis_store_change_free(change);
    }
    tamis_source_free(source);
}
