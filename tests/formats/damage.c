/* Every truncation, and changes to every byte, of files of every layout. Each is either refused by
 * name or gives arrays that are safe to read, which is for the sanitizers to tell. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "arrow/view.h"
#include "tests/formats/samples.h"

/* Nulls and runs take no room, so a damaged length may be vast and yet valid. */
enum { MOST_ROWS = 100 };

static volatile uint8_t sink;

static void require(bool holds, const char *what)
{
    /* An assertion that passes is a message to the runner, and there would be millions. */
    if (!holds)
        cr_assert_fail("%s", what);
}

/* Reads each row of each node, as a consumer may: also rows that no parent refers to. */
static void touch(const struct tam_field *field, const struct ArrowArray *array)
{
    for (size_t row = 0; row < TAM_MIN((size_t)array->length, MOST_ROWS); row++) {
        struct tam_cell cell;

        if (!tam_cell_find(field, array, row, &cell))
            continue;
        require(cell.slot < (size_t)(cell.array->offset + cell.array->length), "a stray row");
        if (cell.field->type == TAM_TYPE_BOOL) {
            sink = tam_bit(cell.array->buffers[1], cell.slot);
        } else if (cell.field->type == TAM_TYPE_LIST || cell.field->type == TAM_TYPE_MAP) {
            const struct tam_span items = tam_items_at(cell.field, cell.array, cell.slot);
            const size_t limit = (size_t)cell.array->children[0]->length;

            require(items.start <= limit && items.length <= limit - items.start, "a stray list");
        } else if (cell.field->type != TAM_TYPE_STRUCT) {
            const struct tam_bytes bytes = tam_bytes_at(cell.field, cell.array, cell.slot);

            for (size_t i = 0; i < bytes.size; i++)
                sink = bytes.data[i];
        }
    }
    for (size_t i = 0; i < field->n_children; i++)
        touch(&field->children[i], array->children[i]);
    if (field->dictionary)
        touch(field->dictionary, array->dictionary);
}

static int pull(struct ArrowArrayStream *stream, int64_t *rows, tamis_error *error)
{
    struct tam_arena arena = {0};
    struct ArrowSchema schema;
    struct ArrowArray batch;
    struct tam_field *root;
    int status;

    require(!stream->get_schema(stream, &schema), "no schema");
    require(!tam_schema_import(&arena, &schema, &root, error), error->message);
    while (!(status = stream->get_next(stream, &batch)) && batch.release) {
        require(!tam_array_check(root, &batch, (size_t)batch.length, error), error->message);
        touch(root, &batch);
        *rows += batch.length;
        batch.release(&batch);
    }
    if (status)
        tam_error_set(error, "%s", stream->get_last_error(stream));
    schema.release(&schema);
    stream->release(stream);
    tam_arena_free(&arena);
    return status;
}

/* Reads the rows in slices, or with a descriptor filters them and writes them there. */
static int scan(tamis_source *source, int fd, int64_t *rows, tamis_error *error)
{
    const tamis_scan_options options = {.size = sizeof options,
                                        .where = fd < 0 ? NULL : "keep",
                                        .has_limit = true,
                                        .limit = MOST_ROWS,
                                        .batch_size = 3,
                                        .threads = 1};
    struct ArrowArrayStream stream;
    tamis_scan *plan;

    TAM_TRY(tamis_scan_new(source, &options, &plan, error));
    require(!tamis_scan_stream(plan, &stream, error), error->message);
    tamis_scan_free(plan);
    return fd < 0 ? pull(&stream, rows, error) : tamis_write_fd(&stream, fd, "output", NULL, error);
}

/* The number of rows, or -1 for a refusal. */
static int64_t read_bytes(const uint8_t *bytes, size_t size, bool is_mapped, int null_fd)
{
    tamis_error error;
    tamis_source *source;
    int64_t rows = 0;
    int status = open_bytes(bytes, size, is_mapped, &source, &error);

    if (!status)
        status = scan(source, -1, &rows, &error);
    if (status) {
        require(status == EINVAL || status == ENOTSUP || status == EOVERFLOW, error.message);
        require(!strncmp(error.message, "sample: ", strlen("sample: ")), error.message);
    }
    /* Either may happen: the damage may lie in rows that are dropped, or in the name `keep`. */
    if (source)
        scan(source, null_fd, &(int64_t){0}, &error);
    tamis_source_free(source);
    return status ? -1 : rows;
}

/* Takes the blob. A stream may end after any message, but a file only after its footer. */
static void truncate_everywhere(struct blob blob, size_t n_messages)
{
    const int null_fd = open("/dev/null", O_WRONLY);
    size_t accepted = 0;

    for (size_t size = 0; size < blob.size; size++) {
        const int64_t rows = read_bytes(blob.data, size, size / 8 % 2, null_fd);

        require(rows < 0 || rows % 5 == 0, "a part of a batch");
        accepted += rows >= 0;
    }
    cr_assert_eq(accepted, n_messages);
    close(null_fd);
    free(blob.data);
}

/* Takes the blob. */
static void mutate_everywhere(struct blob blob, int64_t rows)
{
    const int null_fd = open("/dev/null", O_WRONLY);
    size_t refused = 0;

    cr_assert_eq(read_bytes(blob.data, blob.size, false, null_fd), rows);
    cr_assert_eq(read_bytes(blob.data, blob.size, true, null_fd), rows);
    for (size_t i = 0; i < blob.size; i++) {
        const uint8_t byte = blob.data[i], others[] = {byte + 1, byte - 1, byte ^ 0x40};

        /* Zeros are most of a small file: one change tells whether such a byte matters at all. */
        for (size_t k = 0; k < TAM_COUNT(others); k++) {
            blob.data[i] = others[(k + 1) % TAM_COUNT(others)];

            const int64_t result = read_bytes(blob.data, blob.size, k == 1, null_fd);

            refused += result < 0;
            if (!byte && result == rows)
                break;
        }
        blob.data[i] = byte;
    }
    cr_assert_gt(refused, blob.size / 10);
    close(null_fd);
    free(blob.data);
}

Test(damage, truncated_files)
{
    truncate_everywhere(sample(N_SAMPLES - 1, TAMIS_OUTPUT_IPC_FILE), 0);
}

Test(damage, truncated_streams)
{
    /* A schema and two batches, each after its dictionaries. */
    for (size_t i = 0; i < N_SAMPLES; i++)
        truncate_everywhere(sample(i, TAMIS_OUTPUT_IPC_STREAM), i < 12 ? 3 : i < 14 ? 5 : 7);
}

Test(damage, mutated_streams)
{
    for (size_t i = 0; i < N_SAMPLES; i++)
        mutate_everywhere(sample(i, TAMIS_OUTPUT_IPC_STREAM), 10);
}

/* Files differ from streams only in their footers and the order of their dictionaries. */
Test(damage, mutated_files)
{
    mutate_everywhere(sample(0, TAMIS_OUTPUT_IPC_FILE), 10);
    mutate_everywhere(sample(N_SAMPLES - 1, TAMIS_OUTPUT_IPC_FILE), 10);
}

Test(damage, compressed_streams)
{
    for (enum tam_codec codec = TAM_CODEC_LZ4_FRAME; codec <= TAM_CODEC_ZSTD; codec++) {
        truncate_everywhere(compressed_sample(codec), 1);
        mutate_everywhere(compressed_sample(codec), 5);
    }
}
