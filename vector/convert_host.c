/* The public functions that convert the vectors in a host's arrays and streams. */
#include <stdlib.h>

#include "arrow/stream_error.h"
#include "arrow/view.h"
#include "vector/convert.h"

struct conversion {
    tamis_error error; /* first, for tam_stream_last_error() */
    struct tam_arena arena;
    struct tam_recast plan;
    struct tamis_kernels kernels;
    struct tam_pool *pool;
    int64_t rows_done;

    struct ArrowArrayStream input;
};

static int begin(struct conversion *c, const struct ArrowSchema *from, const struct ArrowSchema *to,
                 const tamis_convert_options *given, tamis_error *error)
{
    struct tam_field *source, *target;
    tamis_convert_options options;

    TAM_TRY(tam_options_copy(&options, sizeof options, given, error));
    TAM_TRY(tam_field_import(&c->arena, from, &source, error));
    TAM_TRY(tam_field_import(&c->arena, to, &target, error));
    TAM_TRY(tam_recast_plan(&c->arena, source, target, false, &c->plan, error));
    TAM_TRY(tam_kernels_init(&c->kernels, options.isa, error));
    return tam_pool_new(options.allocator, &c->pool, error);
}

static void end(struct conversion *c)
{
    tam_pool_close(c->pool);
    tam_arena_free(&c->arena);
}

/* Takes the array. */
static int convert(struct conversion *c, struct ArrowArray *array, struct ArrowArray *out,
                   tamis_error *error)
{
    struct tam_recast_fault fault = {0};
    struct tam_held *held;

    TAM_TRY(tam_array_hold(array, &held, error));

    const struct tam_selector selector = {&c->kernels, c->pool, &held->ref, .error = error};
    const int64_t rows = held->array.length;
    int status = tam_array_check(c->plan.from.field, &held->array, 0, error);

    if (!status)
        status = tam_recast(&selector, &c->plan, &held->array, tam_all_rows(0, (size_t)rows), out,
                            &fault);
    if (fault.column)
        tam_error_prefix_column(status, fault.column, c->rows_done + (int64_t)fault.row, error);
    c->rows_done += rows;
    tam_release(&held->ref);
    return status;
}

int tamis_vector_convert(const struct ArrowSchema *from, struct ArrowArray *array,
                         const struct ArrowSchema *to, const tamis_convert_options *options,
                         struct ArrowArray *out, tamis_error *error)
{
    struct conversion c = {0};

    if (!array || !array->release)
        return TAM_FAIL(error, EINVAL, "the array is missing or released");

    /* Moved first, as `out` may be the same struct. */
    struct ArrowArray taken = *array;

    array->release = NULL;

    int status = begin(&c, from, to, options, error);

    if (!status)
        status = convert(&c, &taken, out, error);
    tam_array_release(&taken);
    end(&c);
    return status;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    struct conversion *c = stream->private_data;

    return tam_field_export(c->plan.to, out, &c->error);
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    struct conversion *c = stream->private_data;
    struct ArrowArray batch = {0};

    *out = batch;
    TAM_TRY(tam_stream_status(&c->input, c->input.get_next(&c->input, &batch), &c->error));
    return batch.release ? convert(c, &batch, out, &c->error) : 0;
}

static void release(struct ArrowArrayStream *stream)
{
    struct conversion *c = stream->private_data;

    c->input.release(&c->input);
    end(c);
    free(c);
    stream->release = NULL;
}

int tamis_vector_convert_stream(struct ArrowArrayStream *stream, const struct ArrowSchema *to,
                                const tamis_convert_options *options, struct ArrowArrayStream *out,
                                tamis_error *error)
{
    if (!stream || !stream->release)
        return TAM_FAIL(error, EINVAL, "the input stream is missing or released");

    struct conversion *c = calloc(1, sizeof *c);
    struct ArrowSchema from;

    if (!c) {
        stream->release(stream);
        return tam_out_of_memory(error);
    }
    c->input = *stream;
    stream->release = NULL;
    *out = (struct ArrowArrayStream){get_schema, get_next, tam_stream_last_error, release, c};

    int status = tam_stream_status(&c->input, c->input.get_schema(&c->input, &from), error);

    if (!status) {
        status = begin(c, &from, to, options, error);
        from.release(&from);
    }
    if (status)
        release(out);
    return status;
}
