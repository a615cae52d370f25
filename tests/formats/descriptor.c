/* Descriptors as an engine uses them from C. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include <tamis/descriptor.h>

#include "tests/formats/samples.h"

static char path[] = "/tmp/tamis-descriptor-XXXXXX";

static void make_file(void)
{
    struct data batch = BATCH(
        column("n", "C", "1 200 _ 255 7"),
        STRUCT("m", "T T T _ T", column("s", "u", "a b c d e"), column("t", "tss:", "1 2 3 4 5")));
    const struct blob blob = encode(&batch, 1, TAMIS_OUTPUT_IPC_FILE);
    const int fd = mkstemp(path);

    cr_assert_eq(write(fd, blob.data, blob.size), (ssize_t)blob.size);
    close(fd);
    free(blob.data);
}

static void remove_file(void)
{
    unlink(path);
}

TestSuite(descriptor, .init = make_file, .fini = remove_file);

/* The caller frees it with tamis_free(). */
static char *planned_json(void)
{
    const tamis_scan_options query = {.size = sizeof query,
                                      .where = "n > 1",
                                      .columns = (const char *[]){"m.t", "n"},
                                      .n_columns = 2,
                                      .has_limit = true,
                                      .limit = 2};
    tamis_descriptor *descriptor;
    tamis_error error;
    char *json;

    OK(tamis_descriptor_plan(path, NULL, &query, &descriptor, &error));
    cr_assert_null(tamis_descriptor_warning(descriptor, 0));
    OK(tamis_descriptor_to_json(descriptor, &json, &error));
    tamis_descriptor_free(descriptor);
    return json;
}

Test(descriptor, travels_as_json_and_its_scan_outlives_it)
{
    const tamis_run_options options = {.size = sizeof options, .has_split = true};
    char *json = planned_json();
    tamis_descriptor *descriptor;
    tamis_scan *scan;
    struct ArrowArrayStream stream;
    struct data out;
    tamis_error error;
    size_t n_splits;

    OK(tamis_descriptor_from_json(json, strlen(json), &descriptor, &error));
    tamis_free(json);

    const tamis_split *splits = tamis_descriptor_splits(descriptor, &n_splits);

    cr_assert(n_splits == 1 && splits->n_fragment_ids == 1);
    cr_assert_eq(tamis_descriptor_source_version(descriptor), 0);
    OK(tamis_descriptor_scan(descriptor, &options, &scan, &error));
    tamis_descriptor_free(descriptor);
    OK(tamis_scan_stream(scan, &stream, &error));
    tamis_scan_free(scan);
    cr_assert_eq(stream.get_schema(&stream, &out.schema), 0);
    cr_assert_eq(stream.get_next(&stream, &out.array), 0);
    stream.release(&stream);
    cr_assert_str_eq(out.schema.children[1]->format, "s");
    cr_assert_str_eq(show(&out.schema, &out.array), "{{2000000},200} {_,255}");
    data_free(&out);
}

static int open_scan(const char *json, size_t size, tamis_error *error)
{
    tamis_descriptor *descriptor;
    tamis_scan *scan = NULL;
    int status = tamis_descriptor_from_json(json, size, &descriptor, error);

    if (!status)
        status = tamis_descriptor_scan(descriptor, NULL, &scan, error);
    cr_assert_eq(!status, !!scan);
    tamis_scan_free(scan);
    tamis_descriptor_free(descriptor);
    return status;
}

Test(descriptor, with_any_byte_changed_runs_or_fails_cleanly)
{
    char *json = planned_json();
    const size_t size = strlen(json);
    tamis_error error;

    for (size_t i = 0; i < size; i++) {
        json[i] ^= 1;

        const int status = open_scan(json, size, &error);

        cr_assert_eq(status == ENOTSUP, !!tamis_fallback_reason(status, &error), "%s", json);
        json[i] ^= 1;
    }
    cr_assert_eq(open_scan(json, size - 1, &error), EINVAL);
    tamis_free(json);
}

Test(descriptor, tells_a_fallback_from_a_failure)
{
    const tamis_scan_options query = {.size = sizeof query, .where = "n / 3 > 2"};
    char *json = planned_json();
    tamis_descriptor *descriptor;
    tamis_error error;

    cr_assert_eq(tamis_descriptor_plan(path, NULL, &query, &descriptor, &error), ENOTSUP);
    cr_assert_null(descriptor);
    cr_assert_str_eq(tamis_fallback_reason(ENOTSUP, &error), "UNSUPPORTED_FILTER");

    cr_assert_eq(truncate(path, 8), 0);
    cr_assert_eq(open_scan(json, strlen(json), &error), ESTALE, "%s", error.message);
    cr_assert_null(tamis_fallback_reason(ESTALE, &error));
    tamis_free(json);
}
