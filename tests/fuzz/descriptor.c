/* The input is the JSON of a descriptor. The sample is the only file that it can name, and an
 * identity of zeros stands for the sample's. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

#define ZEROS "00000000000000000000000000000000"

static const char *sample_identity(void)
{
    static char identity[sizeof ZEROS];
    const char *column = "a";
    const tamis_scan_options query = {sizeof query, .columns = &column, .n_columns = 1};
    tamis_descriptor *descriptor;
    char *json;

    if (*identity)
        return identity;
    REQUIRE(!tamis_descriptor_plan(ROOT "/" SAMPLE_NAME, NULL, &query, &descriptor, &failure));
    REQUIRE(!tamis_descriptor_to_json(descriptor, &json, &failure));
    REQUIRE(sscanf(strstr(json, "\"identity\""), "\"identity\": \"%32s", identity) == 1);
    tamis_descriptor_free(descriptor);
    tamis_free(json);
    return identity;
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

static bool run(const tamis_descriptor *descriptor)
{
    const tamis_run_options options = {sizeof options, .threads = 1};
    struct ArrowArrayStream stream;
    tamis_scan *scan;
    const bool is_whole = runs(tamis_descriptor_scan(descriptor, &options, &scan, &failure)) &&
                          runs(tamis_scan_stream(scan, &stream, &failure)) &&
                          read_rows(&stream).is_whole;

    tamis_scan_free(scan);
    return is_whole;
}

bool fuzz_descriptor(struct tam_bytes input)
{
    char *json = copy_bytes(input), *zeros = memmem(json, input.size, ZEROS, strlen(ZEROS));
    tamis_descriptor *descriptor;

    mount_file(SAMPLE_NAME, the_sample()->file);
    if (zeros)
        memcpy(zeros, sample_identity(), strlen(ZEROS));

    bool is_whole = runs(tamis_descriptor_from_json(json, input.size, &descriptor, &failure));

    free(json);
    if (is_whole) {
        check_round_trip(descriptor);
        is_whole = run(descriptor);
    }
    tamis_descriptor_free(descriptor);
    return is_whole;
}
