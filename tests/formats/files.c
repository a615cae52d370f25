/* What only a host of the library can bring about: a producer that fails, arrays that outlive their
 * source, and files that change under an open one. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/format.h"
#include "formats/io/local.h"
#include "formats/io/path.h"
#include "tests/formats/samples.h"

static char folder[] = "/tmp/tamis-test-XXXXXX", path[sizeof folder + 16];
static struct tam_arena arena;
static tamis_error error;

static void set_up(void)
{
    cr_assert(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/data.arrow", folder);
}

static size_t count_files(bool remove)
{
    char **names;
    size_t n;

    OK(tam_storage_list(tam_local_storage(false), &arena, folder, &names, &n, &error));
    for (size_t i = 0; remove && i < n; i++)
        unlink(tam_path_join(&arena, folder, names[i]));
    return n;
}

static void tear_down(void)
{
    count_files(true);
    rmdir(folder);
    tam_arena_free(&arena);
}

TestSuite(files, .init = set_up, .fini = tear_down);

/* Writes into the file as it is, and puts its time of modification back. */
static void overwrite(const char *name, const char *values)
{
    /* Long enough for the file to be read in ranges. */
    static char column_name[1 << 16];

    memset(column_name, 'n', sizeof column_name - 1);

    struct data batch = BATCH(column(column_name, "i", values));
    const struct blob blob = encode(&batch, 1, TAMIS_OUTPUT_IPC_FILE);
    const int fd = open(name, O_WRONLY | O_CREAT, 0600);

    cr_assert_eq(write(fd, blob.data, blob.size), (ssize_t)blob.size);
    cr_assert_eq(futimens(fd, (struct timespec[]){{1, 0}, {1, 0}}), 0);
    close(fd);
    free(blob.data);
}

/* Takes the source. The rows are looked at once all else is freed. */
static const char *rows_of(tamis_source *source, int expected_status)
{
    struct ArrowArrayStream stream;
    struct data batches[3] = {0};
    tamis_scan *scan;
    const char *rows = "";
    int status = 0;

    OK(tamis_scan_new(source, NULL, &scan, &error));
    OK(tamis_scan_stream(scan, &stream, &error));
    OK(tamis_scan_schema(scan, &batches[0].schema, &error));
    for (size_t i = 0; !status && i < TAM_COUNT(batches); i++)
        status = stream.get_next(&stream, &batches[i].array);
    cr_assert_eq(status, expected_status);
    stream.release(&stream);
    tamis_scan_free(scan);
    tamis_source_free(source);
    for (size_t i = 0; i < TAM_COUNT(batches) && batches[i].array.release; i++)
        rows = text("%s%s%s", rows, i ? " " : "", show(&batches[0].schema, &batches[i].array));
    for (size_t i = 0; i < TAM_COUNT(batches); i++)
        data_free(&batches[i]);
    return rows;
}

static tamis_source *open_path(const char *name)
{
    tamis_source *source;

    OK(tamis_source_open(name, NULL, &source, &error));
    return source;
}

static int write_and_fail(int fd, tamis_output_format format)
{
    struct data batch = BATCH(column("n", "i", "7 8"));
    struct batches state = {.next = &batch, .end = &batch + 1, .failure = EIO};
    struct ArrowArrayStream stream = stream_of(&state);
    const tamis_write_options options = {sizeof options, format};
    const int status = fd < 0 ? tamis_write(&stream, path, &options, &error)
                              : tamis_write_fd(&stream, fd, "pipe", &options, &error);

    cr_assert_null(stream.release);
    data_free(&batch);
    return status;
}

Test(files, a_failed_write_leaves_what_was_there)
{
    cr_assert_eq(write_and_fail(-1, TAMIS_OUTPUT_IPC_FILE), EIO);
    cr_assert_str_eq(error.message, "the producer gave up");
    cr_assert_eq(count_files(false), 0);

    overwrite(path, "1 2");
    cr_assert_eq(write_and_fail(-1, TAMIS_OUTPUT_IPC_STREAM), EIO);
    cr_assert_eq(count_files(false), 1);
    cr_assert_str_eq(rows_of(open_path(path), 0), "{1} {2}");
}

static int end_elsewhere(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    (void)stream;
    out->release = NULL;
    return chdir("elsewhere");
}

Test(files, an_output_stays_where_its_relative_path_led)
{
    struct data batch = BATCH(column("n", "i", "7 8"));
    struct batches state = {.next = &batch, .end = &batch + 1};
    struct ArrowArrayStream stream = stream_of(&state);

    stream.get_next = end_elsewhere;
    cr_assert_eq(chdir(folder), 0);
    cr_assert_eq(mkdir("elsewhere", 0700), 0);
    OK(tamis_write(&stream, "data.arrow", NULL, &error));
    cr_assert_eq(rmdir("../elsewhere"), 0);
    cr_assert_eq(access(path, R_OK), 0);
    data_free(&batch);
}

Test(files, a_failed_stream_does_not_pass_for_a_short_one)
{
    tamis_source *source;
    int ends[2];

    cr_assert_eq(pipe(ends), 0);
    cr_assert_eq(write_and_fail(ends[1], TAMIS_OUTPUT_IPC_STREAM), EIO);
    close(ends[1]);
    OK(tamis_source_open_fd(ends[0], "pipe", NULL, &source, &error));
    close(ends[0]);
    cr_assert_str_eq(rows_of(source, EINVAL), "{7} {8}");
}

Test(files, slices_at_every_level_are_written_as_their_rows)
{
    struct data items = slice(column("item", "u", "a b _ d e f g"), 1, 6);
    struct data batch = slice(BATCH(slice(list_of("l", "+l", "1 1 2 _ 2", items), 1, 4),
                                    slice(column("b", "b", "T T T T T T T F _ T F"), 7, 4),
                                    slice(runs_of("r", "2 4 9", column("v", "i", "1 2 _")), 2, 4)),
                              1, 3);
    const struct blob blob = encode(&batch, 1, TAMIS_OUTPUT_IPC_FILE);
    tamis_source *source;

    OK(open_bytes(blob.data, blob.size, false, &source, &error));
    cr_assert_str_eq(rows_of(source, 0), "{[d,e],_,2} {_,T,_} {[f,g],F,_}");
    free(blob.data);
}

static uint64_t identity_of_only_file(void)
{
    tamis_source *source = open_path(folder);
    tamis_fragment_info info;
    uint64_t identity[2];

    OK(tam_source_describe(source, 0, &info, &error));
    OK(tam_data_file_identity(info.context, identity, &error));
    tamis_source_free(source);
    return identity[0] ^ identity[1];
}

Test(files, the_identity_changes_with_any_write_after_a_read)
{
    for (int i = 0; i < 20; i++) {
        overwrite(path, "1 2");
        tamis_source_free(open_path(folder));

        const uint64_t before = identity_of_only_file();

        cr_assert_eq(identity_of_only_file(), before);
        overwrite(path, "3 4");
        cr_assert_neq(identity_of_only_file(), before);
    }
}

Test(files, a_file_rewritten_under_its_source_is_refused)
{
    const char *second = tam_path_join(&arena, folder, "more.arrow");

    overwrite(path, "1 2");
    overwrite(second, "3");

    tamis_source *alone = open_path(path), *both = open_path(folder);

    tamis_source_free(open_path(second));
    overwrite(second, "4");
    cr_assert_eq(tamis_scan_new(both, NULL, &(tamis_scan *){NULL}, &error), ESTALE);
    tamis_source_free(both);
    overwrite(path, "5 6");
    cr_assert_str_eq(rows_of(alone, ESTALE), "");
}

Test(files, a_descriptor_keeps_its_rows_when_its_file_is_replaced)
{
    tamis_source *source;

    overwrite(path, "1 2");

    const int fd = open(path, O_RDONLY);

    OK(tamis_source_open_fd(fd, NULL, NULL, &source, &error));
    close(fd);
    unlink(path);
    overwrite(path, "3 4 5");
    cr_assert_str_eq(rows_of(source, 0), "{1} {2}");
}
