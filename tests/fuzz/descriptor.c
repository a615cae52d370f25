/* The input is the JSON of a descriptor. It can name only the sample, and a folder of two Parquet
 * files with several row groups. An identity of all 0s, 1s or 2s stands for that of one of them. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

enum { N_FILES = 3, IDENTITY_DIGITS = 32, MOST_SPLITS = 4 };

static char identities[N_FILES][IDENTITY_DIGITS + 1];

static void mount_all(void)
{
    static struct tam_bytes groups;

    if (!groups.data)
        groups = read_beside_sample(".groups");
    mount_file(SAMPLE_NAME, the_sample()->file);
    mount_another((struct file){tam_bytes_of("lake/p=1/a.parquet"), groups});
    mount_another((struct file){tam_bytes_of("lake/p=2/a.parquet"), groups});
}

/* Notes the identities of the files at a path, from number `first` on. */
static void find_identities(const char *path, size_t first)
{
    const char *column = "a";
    const tamis_scan_options query = {sizeof query, .columns = &column, .n_columns = 1};
    tamis_descriptor *descriptor;
    char *json;

    REQUIRE(!tamis_descriptor_plan(path, NULL, &query, &descriptor, &failure));
    REQUIRE(!tamis_descriptor_to_json(descriptor, &json, &failure));
    for (const char *at = json; first < N_FILES && (at = strstr(at + 1, "\"identity\""));)
        REQUIRE(sscanf(at, "\"identity\": \"%32s", identities[first++]) == 1);
    tamis_descriptor_free(descriptor);
    tamis_free(json);
}

static void fill_in_identities(char *json, size_t size)
{
    if (!*identities[0]) {
        find_identities(ROOT "/" SAMPLE_NAME, 0);
        find_identities(ROOT "/lake", 1);
    }
    for (int i = 0; i < N_FILES; i++) {
        char digits[IDENTITY_DIGITS];
        char *place = memmem(json, size, memset(digits, '0' + i, sizeof digits), sizeof digits);

        if (place)
            memcpy(place, identities[i], sizeof digits);
    }
}

static void check_round_trip(const tamis_descriptor *descriptor)
{
    tamis_descriptor *copy;
    char *first, *second;

    REQUIRE(!tamis_descriptor_to_json(descriptor, &first, &failure));
    REQUIRE(!tamis_descriptor_from_json(first, strlen(first), &copy, &failure));
    REQUIRE(!tamis_descriptor_to_json(copy, &second, &failure));
    REQUIRE(!strcmp(first, second));
    tamis_descriptor_free(copy);
    tamis_free(first);
    tamis_free(second);
}

/* Whatever a descriptor asks that Tamis does not do is a fallback, with a reason. */
static bool runs(int status)
{
    REQUIRE(status != ENOTSUP || tamis_fallback_reason(status, &failure));
    return accepted(status);
}

static const tamis_run_options run_options = {sizeof run_options, .threads = 1};

static struct rows run(const tamis_descriptor *descriptor)
{
    struct ArrowArrayStream stream;
    struct rows rows = {0};
    tamis_scan *scan;

    if (runs(tamis_descriptor_scan(descriptor, &run_options, &scan, &failure)) &&
        runs(tamis_scan_stream(scan, &stream, &failure)))
        rows = read_rows(&stream);
    tamis_scan_free(scan);
    return rows;
}

/* Runs each split alone, as an engine's tasks do. */
static struct rows run_apart(const tamis_descriptor *descriptor)
{
    size_t n_splits;
    const tamis_split *splits = tamis_descriptor_splits(descriptor, &n_splits);
    struct rows all = {.is_whole = n_splits <= MOST_SPLITS};

    for (size_t i = 0; all.is_whole && i < n_splits; i++) {
        tamis_descriptor *task;

        REQUIRE(!tamis_descriptor_extract_split(descriptor, splits[i].index, &task, &failure));

        const struct rows rows = run(task);

        all.is_whole = rows.is_whole;
        all.count += rows.count;
        tamis_descriptor_free(task);
    }
    return all;
}

static struct rows run_narrowed(const tamis_descriptor *wide, tamis_narrow_options options)
{
    tamis_descriptor *narrowed;
    struct rows rows = {0};

    options.size = sizeof options;
    if (runs(tamis_descriptor_narrow(wide, &options, &run_options, &narrowed, &failure))) {
        check_round_trip(narrowed);
        rows = run_apart(narrowed);
    }
    tamis_descriptor_free(narrowed);
    return rows;
}

static void check_narrowing(const tamis_descriptor *wide, struct rows all)
{
    const tamis_error first_failure = failure;
    const struct rows same = run_narrowed(wide, (tamis_narrow_options){.parallelism = 3});
    const struct rows some = run_narrowed(wide, (tamis_narrow_options){.where = "a IS NULL;"});
    const struct rows first =
        run_narrowed(wide, (tamis_narrow_options){.has_limit = true, .limit = 9});

    if (all.is_whole) {
        REQUIRE(!same.is_whole || same.count == all.count);
        REQUIRE(!some.is_whole || some.count <= all.count);
        REQUIRE(!first.is_whole || first.count == TAM_MIN(all.count, 9));
    }
    failure = first_failure;
}

bool fuzz_descriptor(struct tam_bytes input)
{
    char *json = copy_bytes(input);
    tamis_descriptor *descriptor;
    struct rows all = {0};

    mount_all();
    fill_in_identities(json, input.size);

    const bool is_parsed =
        runs(tamis_descriptor_from_json(json, input.size, &descriptor, &failure));

    free(json);
    if (is_parsed) {
        check_round_trip(descriptor);
        all = run(descriptor);
        check_narrowing(descriptor, all);
    }
    tamis_descriptor_free(descriptor);
    return all.is_whole;
}
