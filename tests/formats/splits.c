/* Running the splits of a descriptor from C, and how much each of them costs. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tamis/descriptor.h>

#include "tests/formats/samples.h"
#include "tests/support/scarcity.h"

enum { FEW = 4, MANY = 200 };

static char folder[] = "/tmp/tamis-splits-XXXXXX";
static int n_files;

static const char *file_path(int i)
{
    return text("%s/%03d.arrow", folder, i);
}

/* In file i, `n` is i, i and -1. A run must look through `t` before its first row. */
static void add_files(int total)
{
    for (; n_files < total; n_files++) {
        struct data batch = BATCH(column("n", "l", text("%d %d -1", n_files, n_files)),
                                  column("t", "tsm:", "1 _ 3"));
        const struct blob blob = encode(&batch, 1, TAMIS_OUTPUT_IPC_FILE);
        const int fd = open(file_path(n_files), O_WRONLY | O_CREAT, 0600);

        cr_assert_eq(write(fd, blob.data, blob.size), (ssize_t)blob.size);
        close(fd);
        free(blob.data);
    }
}

static void make_folder(void)
{
    cr_assert_not_null(mkdtemp(folder));
    add_files(FEW);
}

static void remove_folder(void)
{
    while (n_files)
        unlink(file_path(--n_files));
    rmdir(folder);
}

TestSuite(splits, .init = make_folder, .fini = remove_folder);

static tamis_descriptor *plan(int64_t limit)
{
    const tamis_scan_options query = {
        .size = sizeof query, .where = "n >= 0", .has_limit = true, .limit = limit};
    tamis_descriptor *descriptor;
    tamis_error error;

    OK(tamis_descriptor_plan(folder, NULL, &query, &descriptor, &error));
    return descriptor;
}

static int count_rows(const tamis_descriptor *descriptor, tamis_run_options options, int64_t *count)
{
    tamis_scan *scan;

    options.size = sizeof options;
    options.threads = 1;

    int status = tamis_descriptor_scan(descriptor, &options, &scan, NULL);

    if (!status)
        status = tamis_scan_count(scan, count, NULL);
    tamis_scan_free(scan);
    return status;
}

Test(splits, share_one_limit_in_a_run_of_all)
{
    tamis_descriptor *descriptor = plan(3);
    int64_t count;

    cr_assert_eq(count_rows(descriptor, (tamis_run_options){0}, &count), 0);
    cr_assert_eq(count, 3);
    cr_assert_eq(count_rows(descriptor, (tamis_run_options){.has_split = true, .split = 3}, &count),
                 0);
    cr_assert_eq(count, 2);
    tamis_descriptor_free(descriptor);
}

/* What a task does, given the plan and a cache. */
static int run_task(const tamis_descriptor *whole, int64_t split, tamis_dataset_cache *cache,
                    int64_t *count)
{
    tamis_descriptor *part;
    int status = tamis_descriptor_extract_split(whole, split, &part, NULL);

    if (!status)
        status = count_rows(part, (tamis_run_options){.cache = cache}, count);
    tamis_descriptor_free(part);
    return status;
}

static struct usage cost_of_a_later_split(void)
{
    const tamis_run_options third = {.has_split = true, .split = 2};
    tamis_descriptor *descriptor = plan(1000);
    int64_t counts[2];

    cr_assert_eq(count_rows(descriptor, third, counts), 0);
    scarcity_begin(NO_FAILURE, false);

    const int status =
        count_rows(descriptor, third, counts) | run_task(descriptor, 3, NULL, counts + 1);
    const struct usage usage = scarcity_end();

    cr_assert(!status && counts[0] == 2 && counts[1] == 2);
    tamis_descriptor_free(descriptor);
    return usage;
}

Test(splits, cost_the_same_however_many_there_are)
{
    const struct usage few = cost_of_a_later_split();

    add_files(MANY);

    const struct usage many = cost_of_a_later_split();

    cr_assert_leq(many.allocations, few.allocations);
    cr_assert_leq(many.malloc_bytes, few.malloc_bytes);
}

Test(splits, survive_each_failure_to_allocate)
{
    tamis_descriptor *descriptor = plan(1000);
    bool ran_out = true;

    for (size_t failing = 0; ran_out; failing++) {
        tamis_dataset_cache *cache;
        int64_t count = 0;

        scarcity_begin(failing, false);

        int status = tamis_dataset_cache_new(2, &cache, NULL);

        for (int64_t split = 1; !status && split < 3; split++)
            status = run_task(descriptor, split, cache, &count);
        tamis_dataset_cache_free(cache);
        ran_out = scarcity_end().ran_out;
        cr_assert(status ? status == ENOMEM && ran_out : count == 2, "allocation %zu", failing);
    }
    tamis_descriptor_free(descriptor);
}

Test(splits, need_a_cache_with_room)
{
    tamis_dataset_cache *cache;

    cr_assert_eq(tamis_dataset_cache_new(0, &cache, NULL), EINVAL);
    cr_assert_eq(tamis_dataset_cache_new(SIZE_MAX, &cache, NULL), EINVAL);
    cr_assert_null(cache);
}

static tamis_descriptor *pin(const char *where)
{
    const tamis_scan_options query = {.size = sizeof query, .where = where};
    tamis_descriptor *descriptor;
    tamis_error error;

    OK(tamis_descriptor_plan(folder, NULL, &query, &descriptor, &error));
    return descriptor;
}

struct narrowed {
    int status;
    size_t n_splits;
    int64_t rows;
};

static struct narrowed narrow(const tamis_descriptor *wide, tamis_narrow_options options)
{
    struct narrowed out = {0};
    tamis_descriptor *descriptor;

    options.size = sizeof options;
    if ((out.status = tamis_descriptor_narrow(wide, &options, NULL, &descriptor, NULL)))
        return out;
    tamis_descriptor_splits(descriptor, &out.n_splits);
    out.status = count_rows(descriptor, (tamis_run_options){0}, &out.rows);
    tamis_descriptor_free(descriptor);
    return out;
}

Test(splits, narrow_to_the_rows_that_pass_both_filters)
{
    tamis_descriptor *wide = pin("n = 1 OR n = 2; -- a comment"), *part;
    const tamis_narrow_options options = {.where = "n = -1 OR n > 1"};
    tamis_error error;

    add_files(2 * FEW); /* which are not pinned */
    cr_assert_eq(narrow(wide, options).rows, 2);
    cr_assert_eq(narrow(wide, (tamis_narrow_options){0}).rows, 4);
    cr_assert_eq(narrow(wide, (tamis_narrow_options){.where = "n > 1) OR (TRUE"}).status, ENOTSUP);

    OK(tamis_descriptor_extract_split(wide, 1, &part, &error));
    cr_assert_eq(narrow(part, (tamis_narrow_options){.where = "n > 0"}).rows, 2);
    tamis_descriptor_free(part);
    tamis_descriptor_free(wide);
}

Test(splits, are_joined_by_bytes_in_whole_rounds)
{
    add_files(12);

    tamis_descriptor *wide = pin(NULL);
    const int64_t bytes = tamis_descriptor_estimate(wide).bytes;
    const struct {
        tamis_narrow_options options;
        size_t n_splits;
    } cases[] = {
        {{0}, 1},
        {{.parallelism = 4}, 4},
        {{.split_bytes = bytes / 3}, 3},
        {{.split_bytes = bytes / 3, .parallelism = 2}, 4},
        {{.split_bytes = 1}, 12},
    };
    struct stat file;

    cr_assert(!stat(file_path(0), &file) && bytes == 12 * file.st_size);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct narrowed result = narrow(wide, cases[i].options);

        cr_assert(result.n_splits == cases[i].n_splits && result.rows == 36, "case %zu", i);
    }
    tamis_descriptor_free(wide);
}

Test(splits, narrow_to_a_limit_only_once)
{
    tamis_descriptor *wide = pin(NULL), *limited = plan(3);
    tamis_narrow_options options = {.has_limit = true, .limit = 4};

    cr_assert_eq(narrow(wide, options).rows, 4);
    options.where = "n = 3";
    cr_assert_eq(narrow(wide, options).rows, 2);
    cr_assert_eq(narrow(limited, options).status, EINVAL);
    tamis_descriptor_free(limited);
    tamis_descriptor_free(wide);
}

Test(splits, narrow_despite_each_failure_to_allocate)
{
    tamis_descriptor *wide = pin("n >= 0");
    bool ran_out = true;

    for (size_t failing = 0; ran_out; failing++) {
        scarcity_begin(failing, false);

        const struct narrowed result =
            narrow(wide, (tamis_narrow_options){.where = "n < 3", .parallelism = 2});

        ran_out = scarcity_end().ran_out;
        cr_assert(result.status ? result.status == ENOMEM && ran_out : result.rows == 6,
                  "allocation %zu", failing);
    }
    tamis_descriptor_free(wide);
}
