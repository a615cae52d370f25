/* tamis_source_from_snapshot(), as a host of a table format uses it. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tamis/formats.h>

#include "tests/core/data.h"

/* A Parquet file with the int32 column "old", of field id 7, which holds 1, 2, 3 and 4. */
static const char pages[] = "PAR1\x15\0\x15\x20\x15\x20\x2c\x15\x08\x15\0\x15\6\x15\6\0\0"
                            "\1\0\0\0\2\0\0\0\3\0\0\0\4\0\0\0";
static const char footer[] = "\x15\2\x19\x2c\x48\1r\x15\2\0\x15\2\x25\0\x18\3old\x55\x0e\0\x16\x08"
                             "\x19\x1c\x19\x1c\x26\x08\x1c\x15\2\x19\x15\0\x19\x18\3old\x15\0"
                             "\x16\x08\x16\x42\x16\x42\x26\x08\0\0\x16\x42\x16\x08\0\0";

/* Metadata with a field id of one digit. */
#define ID(digit) "\1\0\0\0\x10\0\0\0PARQUET:field_id\1\0\0\0" #digit

static char path[] = "/tmp/tamis-snapshot-XXXXXX";
static struct data table;
static tamis_error error;
static int n_closed;

static void set_up(void)
{
    FILE *file = fdopen(mkstemp(path), "w");
    const uint32_t size = sizeof footer - 1;

    cr_assert_not_null(file);
    fwrite(pages, 1, sizeof pages - 1, file);
    fwrite(footer, 1, size, file);
    fwrite(&size, 1, sizeof size, file);
    fputs("PAR1", file);
    cr_assert_eq(fclose(file), 0);
    table = BATCH(column("old", "u", ""), column("n", "l", ""));
    table.schema.children[0]->metadata = ID(8);
    table.schema.children[1]->metadata = ID(7);
}

static void tear_down(void)
{
    unlink(path);
    data_free(&table);
}

TestSuite(snapshot, .init = set_up, .fini = tear_down);

/* `state` has the bitmap, or is NULL for a failure. */
static int mark_deleted(void *state, size_t file, uint64_t *bitmap, tamis_error *said)
{
    (void)file;
    (void)said;
    if (state)
        *bitmap = *(uint64_t *)state;
    return state ? 0 : EIO;
}

static void count_close(void *state)
{
    (void)state;
    n_closed++;
}

static int open_files(const tamis_snapshot_file *files, size_t n, uint64_t *deleted,
                      tamis_source **out)
{
    const tamis_snapshot snapshot = {sizeof snapshot,
                                     &table.schema,
                                     files,
                                     n,
                                     .version = 42,
                                     .mark_deleted = mark_deleted,
                                     .state = deleted,
                                     .close = count_close};

    return tamis_source_from_snapshot(&snapshot, NULL, out, &error);
}

/* The rows that pass, or the message of the failure. */
static const char *rows_of(tamis_source *source, const char *where)
{
    const tamis_scan_options options = {sizeof options, .where = where};
    struct ArrowArrayStream stream;
    struct ArrowArray batch;
    const char *rows = "";
    tamis_scan *scan;
    int status;

    OK(tamis_scan_new(source, &options, &scan, &error));
    if (tamis_scan_stream(scan, &stream, &error)) {
        tamis_scan_free(scan);
        return error.message;
    }
    while (!(status = stream.get_next(&stream, &batch)) && batch.release) {
        rows = text("%s%s%s", rows, *rows ? " " : "", show(&table.schema, &batch));
        batch.release(&batch);
    }
    rows = status ? text("%s", stream.get_last_error(&stream)) : rows;
    stream.release(&stream);
    tamis_scan_free(scan);
    return rows;
}

Test(snapshot, matches_by_id_and_has_constants_and_deletions)
{
    const tamis_file_field partition = {8, .constant = {"oak", 3}};
    const tamis_snapshot_file files[] = {{path, 4, true, &partition, 1}, {path, .rows = 4}};
    uint64_t second_and_third = 6;
    tamis_source *source;

    OK(open_files(files, 2, &second_and_third, &source));
    cr_assert_eq(tamis_source_version(source), 42);
    cr_assert_str_eq(rows_of(source, NULL), "{oak,1} {oak,4} {_,1} {_,2} {_,3} {_,4}");
    cr_assert_str_eq(rows_of(source, "n > 1 AND old = 'oak'"), "{oak,4}");
    cr_assert_eq(n_closed, 0);
    tamis_source_free(source);
    cr_assert_eq(n_closed, 1);
}

Test(snapshot, only_sound_bounds_spare_opening_a_file)
{
    const tamis_value_bytes ten = {&(int64_t){10}, 8}, twenty = {&(int64_t){20}, 8};
    const tamis_file_field fields[] = {{7, .min = ten, .max = twenty},
                                       {7, .has_only_nulls = true},
                                       {7, .min = twenty, .max = ten},
                                       {7, .min = ten},
                                       {7, .min = {ten.data, 4}, .max = twenty}};

    for (size_t i = 0; i < TAM_COUNT(fields); i++) {
        const tamis_snapshot_file files[] = {{text("%s.gone", path), 4, false, &fields[i], 1},
                                             {path, .rows = 4}};
        tamis_source *source;

        OK(open_files(files, 2, NULL, &source));
        cr_assert_not_null(strstr(rows_of(source, "n = 2"), i < 2 ? "{_,2}" : ".gone"), "%zu", i);
        tamis_source_free(source);
    }
}

/* The hashes are examples in Iceberg's specification. With so many buckets, each is its own. */
Test(snapshot, a_bucket_spares_opening_a_file)
{
    const tamis_file_field fields[] = {{7, .bucket = 2017239379, .n_buckets = INT32_MAX},
                                       {8, .bucket = 1210000089, .n_buckets = INT32_MAX}};
    const tamis_snapshot_file gone = {text("%s.gone", path), 4, false, fields, 2};
    const char *ruled_out[] = {"n = 35", "n IN (1, 2, 3)", "old = 'icebergs' AND n = 34"};
    const char *opened[] = {"n IN (1, 34)", "old = 'iceberg'", "n <> 34", "n = 35 OR n IS NULL"};
    tamis_source *source;

    OK(open_files(&gone, 1, NULL, &source));
    for (size_t i = 0; i < TAM_COUNT(ruled_out); i++)
        cr_assert_str_eq(rows_of(source, ruled_out[i]), "", "%s", ruled_out[i]);
    for (size_t i = 0; i < TAM_COUNT(opened); i++)
        cr_assert_not_null(strstr(rows_of(source, opened[i]), ".gone"), "%s", opened[i]);
    tamis_source_free(source);
}

Test(snapshot, names_the_file_whose_deletions_fail)
{
    tamis_source *source;

    OK(open_files(&(tamis_snapshot_file){path, 4, .has_deletions = true}, 1, NULL, &source));
    cr_assert_str_eq(rows_of(source, NULL), text("%s: its deleted rows cannot be read", path));
    tamis_source_free(source);
}

static void expect_refusal(tamis_snapshot_file file, const char *words)
{
    tamis_source *source;

    n_closed = 0;
    cr_assert_eq(open_files(&file, 1, NULL, &source), EINVAL);
    cr_assert_not_null(strstr(error.message, words), "%s", error.message);
    cr_assert_null(source);
    cr_assert_eq(n_closed, 1);
}

Test(snapshot, refuses_what_makes_no_sense)
{
    const tamis_file_field fields[] = {
        {.id = 9}, {7, .constant = {"four", 4}}, {8, .constant = {"\xff", 1}}};
    const tamis_snapshot_file plain = {path, .rows = 4};

    expect_refusal((tamis_snapshot_file){.rows = 4}, "the path of file 0 is NULL");
    expect_refusal((tamis_snapshot_file){path, .rows = -1}, "negative");
    expect_refusal((tamis_snapshot_file){path, 4, false, &fields[0], 1}, "no field with the id 9");
    expect_refusal((tamis_snapshot_file){path, 4, false, &fields[1], 1}, "no value of int64");
    expect_refusal((tamis_snapshot_file){path, 4, false, &fields[2], 1}, "\"old\" is no value");
    table.schema.children[0]->metadata = ID(7);
    expect_refusal(plain, "several fields have the id 7");
    table.schema.children[0]->metadata = NULL;
    expect_refusal(plain, "\"old\" has no id");
}
