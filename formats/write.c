/* tamis_write() and tamis_write_fd(): pull the batches of a stream, and pass each to the writer of
 * the chosen format. */
#include <tamis/formats.h>

#include "arrow/view.h"
#include "formats/writer.h"

static int choose_writer(const tamis_write_options *theirs, const struct tam_writer **out,
                         tamis_error *error)
{
    static const struct tam_writer *const writers[] = {
        [TAMIS_OUTPUT_IPC_FILE] = &tam_ipc_file_writer,
        [TAMIS_OUTPUT_IPC_STREAM] = &tam_ipc_stream_writer,
        [TAMIS_OUTPUT_JSONL] = &tam_jsonl_writer,
        [TAMIS_OUTPUT_TABLE] = &tam_table_writer,
    };
    tamis_write_options options;

    TAM_TRY(tam_options_copy(&options, sizeof options, theirs, error));
    if ((size_t)options.format >= TAM_COUNT(writers))
        return TAM_FAIL(error, EINVAL, "unknown output format %d", (int)options.format);
    *out = writers[options.format];
    return 0;
}

static int stream_failed(struct ArrowArrayStream *stream, int status, tamis_error *error)
{
    const tamis_error *cause = tamis_stream_error(stream);

    if (cause)
        return TAM_FAIL_AS(error, status, cause);

    const char *message = stream->get_last_error(stream);

    return TAM_FAIL(error, status, "%s", message ? message : "the stream failed");
}

static int import_schema(struct tam_arena *arena, struct ArrowArrayStream *stream,
                         struct tam_field **out, tamis_error *error)
{
    struct ArrowSchema schema;
    int status = stream->get_schema(stream, &schema);

    if (status)
        return stream_failed(stream, status, error);
    status = tam_schema_import(arena, &schema, out, error);
    if (schema.release)
        schema.release(&schema);
    return status;
}

static int write_batches(struct ArrowArrayStream *stream, const struct tam_field *schema,
                         const struct tam_writer *writer, void *state, struct tam_output *output,
                         tamis_error *error)
{
    for (;;) {
        struct ArrowArray array;
        struct tam_held *batch;

        tam_output_deliver(output);
        TAM_TRY(tam_output_status(output, error));

        int status = stream->get_next(stream, &array);

        if (status)
            return stream_failed(stream, status, error);
        if (!array.release)
            return 0;
        TAM_TRY(tam_array_hold(&array, &batch, error));
        status = tam_batch_check(schema, &batch->array, error);
        if (!status)
            status = tam_array_check(schema, &batch->array, (size_t)batch->array.length, error);
        if (!status)
            status = writer->batch(state, batch, error);
        tam_release(&batch->ref);
        TAM_TRY(status);
    }
}

/* Writes to `fd`, or with a negative one to the path `name`. */
static int write_stream(struct ArrowArrayStream *stream, int fd, const char *name,
                        const tamis_write_options *options, tamis_error *error)
{
    const struct tam_writer *writer = NULL;
    struct tam_output *output = NULL;
    struct tam_arena arena = {0};
    struct tam_field *schema;
    void *state = NULL;
    int status;

    if (!stream || !stream->release)
        return TAM_FAIL(error, EINVAL, "the stream is missing or released");
    if (!name) {
        status = TAM_FAIL(error, EINVAL, "there is neither a path nor a descriptor to write to");
        goto done;
    }
    if ((status = choose_writer(options, &writer, error)) ||
        (status = import_schema(&arena, stream, &schema, error)) ||
        (status = fd < 0 ? tam_output_create(name, &output, error)
                         : tam_output_open_fd(fd, name, &output, error)))
        goto done;
    if (!(state = tam_arena_alloc(&arena, 1, writer->state_size))) {
        status = tam_out_of_memory(error);
        goto done;
    }
    if ((status = writer->begin(state, schema, output, error)) ||
        (status = write_batches(stream, schema, writer, state, output, error)) ||
        (status = writer->finish(state, error)))
        goto done;
    status = tam_output_commit(output, error);
done:
    if (state)
        writer->close(state);
    tam_output_close(output);
    tam_arena_free(&arena);
    stream->release(stream);
    return status;
}

int tamis_write(struct ArrowArrayStream *stream, const char *path,
                const tamis_write_options *options, tamis_error *error)
{
    return write_stream(stream, -1, path, options, error);
}

int tamis_write_fd(struct ArrowArrayStream *stream, int fd, const char *name,
                   const tamis_write_options *options, tamis_error *error)
{
    return write_stream(stream, fd, fd < 0 ? NULL : name ? name : "the output", options, error);
}
