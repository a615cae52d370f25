/* The reason of a failure is data: it survives prefixes, copies and streams, and no text can
 * imitate it. */
#include <string.h>

#include <tamis/descriptor.h>

#include "base/error.h"
#include "tests/formats/samples.h"

static tamis_error corrupt(const char *text)
{
    tamis_error error;

    tam_error_set(&error, "%s", text);
    tam_error_set_reason(&error, TAMIS_REASON_CORRUPT_DATA);
    tam_error_advise(&error, "; try again");
    return error;
}

Test(reasons, each_has_a_name_of_its_own)
{
    cr_assert_null(tamis_reason_name(TAMIS_REASON_NONE));
    cr_assert_null(tamis_reason_name((tamis_reason)200));
    for (tamis_reason a = 1; a <= TAMIS_REASON_UNSAFE_V1_STATE; a++)
        for (tamis_reason b = 1; b < a; b++)
            cr_assert_str_neq(tamis_reason_name(a), tamis_reason_name(b));
    cr_assert_eq(tamis_error_reason(NULL), TAMIS_REASON_NONE);
}

Test(reasons, survive_prefixes_and_copies)
{
    tamis_error error = corrupt("bad"), copy;

    tam_error_prefix(&error, "line\n%d", 1);
    tam_error_copy(&copy, &error);
    copy.message[sizeof copy.message - 1] = '\0';
    cr_assert_str_eq(copy.message, "line\\n1: bad; try again");
    cr_assert_eq(tamis_error_reason(&copy), TAMIS_REASON_CORRUPT_DATA);
    cr_assert_eq(tamis_error_length_without_advice(&copy), strlen("line\\n1: bad"));
}

Test(reasons, survive_a_message_of_any_length)
{
    static const char fillers[] = {'x', '\x1b'};
    char text[1100];

    for (size_t i = 0; i < sizeof fillers; i++)
        for (size_t length = 1; length < sizeof text; length++) {
            memset(text, fillers[i], length);
            text[length] = '\0';

            tamis_error error = corrupt(text), copy;

            tam_error_prefix(&error, "%s", text);
            tam_error_copy(&copy, &error);
            cr_assert_eq(tamis_error_reason(&copy), TAMIS_REASON_CORRUPT_DATA);
            cr_assert_leq(tamis_error_length_without_advice(&copy), strlen(copy.message));
        }
}

Test(reasons, leave_room_for_a_thousand_bytes)
{
    char text[1001] = "";

    memset(text, 'x', sizeof text - 1);

    const tamis_error error = corrupt(text);

    cr_assert_eq(strspn(error.message, "x"), 1000);
    cr_assert_eq(tamis_error_length_without_advice(&error), 1000);
}

Test(reasons, end_with_their_message)
{
    tamis_error ours = corrupt("bad"), hosts = ours;

    tam_error_set(&ours, "bad; try again");
    strcpy(hosts.message, "my own words");
    cr_assert_eq(tamis_error_reason(&ours), TAMIS_REASON_NONE);
    cr_assert_eq(tamis_error_reason(&hosts), TAMIS_REASON_NONE);
    cr_assert_eq(tamis_error_length_without_advice(&hosts), strlen("my own words"));
}

Test(reasons, no_text_makes_a_fallback)
{
    tamis_error error = {"UNKNOWN_FIELD: so a host says"};
    tamis_descriptor *descriptor;
    static const char json[] = "{\"descriptorVersion\": 2}";

    cr_assert_null(tamis_fallback_reason(ENOTSUP, &error));
    cr_assert_eq(tamis_descriptor_from_json(json, strlen(json), &descriptor, &error), ENOTSUP);
    cr_assert_eq(tamis_error_reason(&error), TAMIS_REASON_UNSUPPORTED_DESCRIPTOR_VERSION);
    cr_assert_str_eq(tamis_fallback_reason(ENOTSUP, &error), "UNSUPPORTED_DESCRIPTOR_VERSION");
}

/* A host's source of one large chunk, whose reads all fail in one of these ways. */
enum manner { PASSES_ON, REWORDS, FILLS_EVERY_BYTE };

struct host {
    enum manner manner;
    bool gave_chunk;
};

static int open_fragment(void *host, int64_t index, void **fragment, tamis_error *error)
{
    (void)index, (void)error;
    ((struct host *)host)->gave_chunk = false;
    *fragment = host;
    return 0;
}

static int next_chunk(void *state, void **chunk, int64_t *rows, tamis_error *error)
{
    struct host *host = state;

    (void)error;
    *chunk = host->gave_chunk ? NULL : host;
    *rows = 1 << 20;
    host->gave_chunk = true;
    return 0;
}

static int read_column(void *chunk, const tamis_read_request *request, struct ArrowArray *out,
                       tamis_error *error)
{
    const struct host *host = chunk;
    tamis_source *none;
    const int status = tamis_source_open("other://place", NULL, &none, error);

    (void)request, (void)out;
    if (host->manner == REWORDS)
        strcpy(error->message, "UNSUPPORTED_STORAGE: in my own words");
    if (host->manner == FILLS_EVERY_BYTE)
        memset(error->message, TAMIS_REASON_CORRUPT_DATA, sizeof error->message);
    return status;
}

static struct ArrowArrayStream failing_stream(struct host *host, int threads)
{
    const tamis_source_callbacks callbacks = {.size = sizeof callbacks,
                                              .open_fragment = open_fragment,
                                              .next_chunk = next_chunk,
                                              .read = read_column};
    const tamis_scan_options options = {.size = sizeof options, .threads = threads};
    struct data batch = STRUCT("", NULL, column("n", "l", "1"));
    struct ArrowArrayStream stream;
    tamis_source *source;
    tamis_scan *scan;

    cr_assert(!tamis_source_new(&batch.schema, 1, &callbacks, host, &source, NULL));
    cr_assert(!tamis_scan_new(source, &options, &scan, NULL));
    cr_assert(!tamis_scan_stream(scan, &stream, NULL));
    tamis_scan_free(scan);
    tamis_source_free(source);
    data_free(&batch);
    return stream;
}

Test(reasons, reach_the_caller_from_a_callback_on_any_thread)
{
    for (enum manner manner = PASSES_ON; manner <= FILLS_EVERY_BYTE; manner++)
        for (int threads = 1; threads <= 4; threads += 3) {
            struct host host = {.manner = manner};
            struct ArrowArrayStream stream = failing_stream(&host, threads);
            struct ArrowArray batch;

            cr_assert_null(tamis_stream_error(&stream));
            cr_assert_eq(stream.get_next(&stream, &batch), ENOTSUP);

            const tamis_error *error = tamis_stream_error(&stream);

            cr_assert_str_eq(error->message, stream.get_last_error(&stream));
            cr_assert_eq(tamis_error_reason(error), manner == PASSES_ON
                                                        ? TAMIS_REASON_UNSUPPORTED_STORAGE
                                                        : TAMIS_REASON_NONE);
            cr_assert_null(tamis_fallback_reason(ENOTSUP, error));
            stream.release(&stream);
            cr_assert_null(tamis_stream_error(&stream));
        }
}

Test(reasons, pass_through_a_scan_of_a_scan_and_a_writer)
{
    struct host host = {.manner = PASSES_ON};
    struct ArrowArrayStream inner = failing_stream(&host, 2), outer;
    tamis_source *source;
    tamis_scan *scan;
    tamis_error error;

    cr_assert(!tamis_source_from_stream(&inner, NULL, &source, NULL));
    cr_assert(!tamis_scan_new(source, NULL, &scan, NULL));
    cr_assert(!tamis_scan_stream(scan, &outer, NULL));
    cr_assert_eq(tamis_write(&outer, "/dev/null", NULL, &error), ENOTSUP);
    cr_assert_not_null(strstr(error.message, "the input stream failed: remote URIs"));
    cr_assert_eq(tamis_error_reason(&error), TAMIS_REASON_UNSUPPORTED_STORAGE);
    tamis_scan_free(scan);
    tamis_source_free(source);
}

Test(reasons, a_foreign_stream_has_none)
{
    struct data batch = STRUCT("", NULL, column("n", "l", "1"));
    struct batches batches = {&batch, &batch + 1, &batch.schema, EIO};
    struct ArrowArrayStream stream = stream_of(&batches);
    struct ArrowArray array;

    cr_assert(!stream.get_next(&stream, &array));
    array.release(&array);
    cr_assert_eq(stream.get_next(&stream, &array), EIO);
    cr_assert_null(tamis_stream_error(&stream));
    stream.release(&stream);
    data_free(&batch);
}
