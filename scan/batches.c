#include "scan/batches.h"

#include <inttypes.h>
#include <stdlib.h>

#include "arrow/validate.h"

struct slot {
    struct tam_held *held;
    struct tam_batch batch; /* `held`, in the form from which zonemaps take its identity */
    uint64_t first_row;     /* among all the batches */
};

struct batches {
    const struct tam_field *schema; /* the source's */
    struct ArrowArrayStream stream; /* released unless they come from one */
    int64_t first;                  /* the fragment that is in slots[0] */
    tamis_batches_options options;
    size_t count;
    struct slot slots[];
};

/* Both the fragment and its chunk. */
struct open_batch {
    const struct tam_field *schema;
    struct tam_held *held;
    bool handed_out;
};

static int blame_batch(int status, int64_t position, tamis_error *error)
{
    if (status)
        tam_error_prefix(error, "batch %" PRId64, position);
    return status;
}

static int check_in_full(const struct tam_field *schema, const struct ArrowArray *batch,
                         tamis_error *error)
{
    struct tamis_kernels kernels;

    TAM_TRY(tam_kernels_init(&kernels, TAMIS_ISA_BEST, error));
    TAM_TRY(tam_batch_check(schema, batch, error));
    TAM_TRY(tam_columns_check(schema, batch, error));
    return tam_validate_columns(&kernels, schema, batch, error);
}

/* Validates the batches in the slots, if the options ask for it. */
static int validate(const struct batches *batches, tamis_error *error)
{
    for (size_t i = 0; batches->options.validate && i < batches->count && batches->slots[i].held;
         i++)
        TAM_TRY(blame_batch(check_in_full(batches->schema, &batches->slots[i].held->array, error),
                            batches->first + (int64_t)i, error));
    return 0;
}

/* Replaces the batch at hand by the stream's next, or by NULL at its end. */
static int pull(struct batches *batches, tamis_error *error)
{
    struct slot *slot = batches->slots;
    struct ArrowArray batch = {0};

    if (slot->held) {
        slot->first_row += (uint64_t)slot->held->array.length;
        tam_release(&slot->held->ref);
    }
    slot->held = NULL;
    batches->first++;

    TAM_TRY(tam_stream_status(&batches->stream, batches->stream.get_next(&batches->stream, &batch),
                              error));
    if (batch.release) {
        TAM_TRY(tam_array_hold(&batch, &slot->held, error));
        slot->batch.array = &slot->held->array;
    }
    return validate(batches, error);
}

/* A scan asks for the fragments of a stream in order, and for none after the end. */
static int find(struct batches *batches, int64_t position, struct tam_held **out,
                tamis_error *error)
{
    if (batches->stream.release && position > batches->first)
        TAM_TRY(pull(batches, error));
    *out = batches->slots[position - batches->first].held;
    return 0;
}

static int describe(void *source, int64_t position, tamis_fragment_info *info, tamis_error *error)
{
    struct batches *batches = source;
    struct tam_held *held;

    TAM_TRY(find(batches, position, &held, error));
    if (!held)
        return 0;

    const struct slot *slot = &batches->slots[position - batches->first];
    const uint64_t *identity = batches->options.identity;

    if (held->array.length < 0)
        return blame_batch(tam_batch_check(batches->schema, &held->array, error), position, error);
    info->rows = held->array.length;
    if (!identity[0] && !identity[1]) {
        info->internal = &slot->batch;
        return 0;
    }
    /* The same rows may come in other batches, so the identity also tells where this one starts:
     * as the distance from where it would if all were of its length. */
    info->identity[0] =
        identity[0] + (slot->first_row - (uint64_t)position * (uint64_t)info->rows) *
                          UINT64_C(0xc2b2ae3d27d4eb4f);
    info->identity[1] = identity[1];
    return 0;
}

bool tam_stream_may_be_covered(const tamis_source *source, const tamis_zonemap *zonemap)
{
    struct tam_identity given = {0};

    if (source->reader.describe == describe)
        memcpy(&given, ((const struct batches *)source->state)->options.identity, sizeof given);
    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        for (size_t j = 0; j < zonemap->indexes[i].n_fragments; j++) {
            const struct tam_fragment_zones *zones = &zonemap->indexes[i].fragments[j];

            /* The other word depends on the batches before. */
            if (tam_identity_is_zero(given)
                    ? tam_identity_is_known(zones->identity)
                    : zones->identity.words[1] == tam_identity_with_id(given, zones->id).words[1])
                return true;
        }
    }
    return false;
}

static int open_fragment(void *source, struct tam_fragment *fragment, tamis_error *error)
{
    const int64_t position = fragment->position;
    struct batches *batches = source;
    struct tam_held *held;

    TAM_TRY(find(batches, position, &held, error));
    if (!held)
        return 0;
    TAM_TRY(blame_batch(tam_batch_check(batches->schema, &held->array, error), position, error));

    struct open_batch *batch = malloc(sizeof *batch);

    if (!batch)
        return tam_out_of_memory(error);
    tam_retain(&held->ref);
    *batch = (struct open_batch){batches->schema, held, false};
    fragment->state = batch;
    return 0;
}

static int next_chunk(struct tam_chunk *chunk, tamis_error *error)
{
    struct open_batch *batch = chunk->fragment->state;

    (void)error;
    chunk->state = batch->handed_out ? NULL : batch;
    chunk->rows = batch->held->array.length;
    batch->handed_out = true;
    return 0;
}

/* The slice is checked as well as the whole column, since its offsets end elsewhere. */
static int share_column(const struct open_batch *batch, const struct tam_field *projected,
                        const tamis_read_request *request, struct ArrowArray *out,
                        tamis_error *error)
{
    const struct ArrowArray *whole = &batch->held->array;
    const struct ArrowArray *column = whole->children[request->column];
    const struct tam_field *field = &batch->schema->children[request->column];

    TAM_TRY(tam_array_check(field, column, (size_t)(whole->offset + whole->length), error));
    TAM_TRY(tam_array_share(field, column, (size_t)(whole->offset + request->start),
                            (size_t)request->rows, &batch->held->ref, out, error));
    return tam_array_check(projected, out, 0, error);
}

static int read_column(const struct tam_chunk *chunk, const struct tam_field *field,
                       const tamis_read_request *request, struct ArrowArray *out,
                       tamis_error *error)
{
    const int status = share_column(chunk->state, field, request, out, error);

    if (status)
        tam_array_release(out);
    return status == EINVAL ? blame_batch(status, chunk->fragment->position, error) : status;
}

static void close_fragment(void *fragment)
{
    struct open_batch *batch = fragment;

    tam_release(&batch->held->ref);
    free(batch);
}

static void close_source(void *source)
{
    struct batches *batches = source;

    for (size_t i = 0; i < batches->count; i++)
        if (batches->slots[i].held)
            tam_release(&batches->slots[i].held->ref);
    if (batches->stream.release)
        batches->stream.release(&batches->stream);
    free(batches);
}

static struct batches *new_batches(size_t count)
{
    struct batches *batches = calloc(1, sizeof *batches + count * sizeof *batches->slots);

    if (batches)
        batches->count = count;
    return batches;
}

/* A stream's one slot is still empty. */
static void fill_slots(struct batches *batches, struct tam_ref *source)
{
    uint64_t rows = 0;

    for (struct slot *slot = batches->slots; slot < batches->slots + batches->count; slot++) {
        slot->batch.schema = batches->schema;
        slot->first_row = rows;
        if (slot->held) {
            slot->batch.owner = source;
            slot->batch.array = &slot->held->array;
            rows += (uint64_t)slot->held->array.length;
        }
    }
}

/* Takes `batches`. */
static int new_source(const struct ArrowSchema *schema, struct batches *batches,
                      const tamis_batches_options *options, tamis_source **out, tamis_error *error)
{
    const struct tam_source_reader reader = {.describe = describe,
                                             .open_fragment = open_fragment,
                                             .next_chunk = next_chunk,
                                             .read = read_column,
                                             .close_fragment = close_fragment,
                                             .close_source = close_source,
                                             .one_pass = batches->stream.release};

    TAM_TRY(tam_source_new(schema, reader.one_pass ? TAMIS_UNKNOWN : (int64_t)batches->count,
                           &reader, batches, out, error));
    batches->schema = (*out)->schema;
    fill_slots(batches, &(*out)->ref);

    int status = tam_options_copy(&batches->options, sizeof batches->options, options, error);

    if (status || (status = validate(batches, error))) {
        tamis_source_free(*out);
        *out = NULL;
    }
    return status;
}

int tamis_source_from_batches(const struct ArrowSchema *schema, struct ArrowArray *arrays,
                              size_t n_batches, const tamis_batches_options *options,
                              tamis_source **out, tamis_error *error)
{
    struct batches *batches = new_batches(n_batches);
    int status = batches ? 0 : tam_out_of_memory(error);

    *out = NULL;
    for (size_t i = 0; i < n_batches; i++) {
        if (status)
            tam_array_release(&arrays[i]);
        else if (!arrays[i].release)
            status = TAM_FAIL(error, EINVAL, "batch %zu is released", i);
        else
            status = tam_array_hold(&arrays[i], &batches->slots[i].held, error);
    }
    if (!status)
        return new_source(schema, batches, options, out, error);
    if (batches)
        close_source(batches);
    return status;
}

int tamis_source_from_stream(struct ArrowArrayStream *stream, const tamis_batches_options *options,
                             tamis_source **out, tamis_error *error)
{
    *out = NULL;
    if (!stream || !stream->release)
        return TAM_FAIL(error, EINVAL, "the input stream is missing or released");

    struct batches *batches = new_batches(1);
    struct ArrowSchema schema = {0};

    if (!batches) {
        stream->release(stream);
        return tam_out_of_memory(error);
    }
    batches->stream = *stream;
    batches->first = -1;
    stream->release = NULL;

    int status = tam_stream_status(&batches->stream,
                                   batches->stream.get_schema(&batches->stream, &schema), error);

    if (status) {
        close_source(batches);
        return status;
    }
    status = new_source(&schema, batches, options, out, error);
    if (schema.release)
        schema.release(&schema);
    return status;
}
