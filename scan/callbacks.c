/* The reader of a host's own source. It calls the host's tamis_source_callbacks, checks what they
 * answer, and passes their messages on. */
#include <inttypes.h>
#include <stdlib.h>

#include "arrow/view.h"
#include "filter/value/key.h"
#include "scan/source.h"

struct host {
    tamis_source_callbacks callbacks;
    void *state;
};

static const struct host *host_of(const struct tam_fragment *fragment)
{
    return fragment->source->state;
}

/* Prepares the place where a callback writes its message. */
static tamis_error *blank(tamis_error *said)
{
    tam_error_clear(said);
    return said;
}

/* Passes on a callback's status, with its message as one clean line. */
static int relay(int status, tamis_error *said, const tamis_fragment_info *info, tamis_error *error)
{
    if (!status)
        return 0;
    if (*said->message)
        return TAM_FAIL_AS(error, status, said);
    tam_error_set(error, "the source failed with error %d", status);
    tam_fragment_blame(info, error);
    return status;
}

static int refuse(const char *fault, const tamis_fragment_info *info, tamis_error *error)
{
    tam_error_set(error, "the source %s", fault);
    tam_fragment_blame(info, error);
    return EINVAL;
}

static int describe(void *source, int64_t position, tamis_fragment_info *info, tamis_error *error)
{
    const struct host *host = source;
    tamis_error said;

    TAM_TRY(relay(host->callbacks.describe(host->state, position, info, blank(&said)), &said, info,
                  error));
    if (info->rows < TAMIS_UNKNOWN || info->deleted_rows < TAMIS_UNKNOWN ||
        (info->rows >= 0 && info->deleted_rows > info->rows))
        return refuse("gave an impossible number of rows", info, error);
    if (info->deleted_rows && !host->callbacks.live_rows)
        return refuse("has deleted rows but no live_rows callback", info, error);
    return 0;
}

static int check(void *source, int64_t position, const tamis_fragment_info *info,
                 const uint8_t *wanted, tamis_error *error)
{
    const struct host *host = source;
    tamis_error said;

    return relay(host->callbacks.check(host->state, position, wanted, blank(&said)), &said, info,
                 error);
}

static int open_fragment(void *source, struct tam_fragment *fragment, tamis_error *error)
{
    const struct host *host = source;
    tamis_error said;
    const int status = host->callbacks.open_fragment(host->state, fragment->position,
                                                     &fragment->state, blank(&said));

    if (!status && !fragment->state && fragment->source->n_fragments != TAMIS_UNKNOWN)
        return refuse("lacks a fragment that it counted: open_fragment gave a NULL handle",
                      &fragment->info, error);
    return relay(status, &said, &fragment->info, error);
}

static int next_chunk(struct tam_chunk *chunk, tamis_error *error)
{
    const struct tam_fragment *fragment = chunk->fragment;
    const tamis_source_callbacks *callbacks = &host_of(fragment)->callbacks;
    tamis_error said;

    TAM_TRY(relay(callbacks->next_chunk(fragment->state, &chunk->state, &chunk->rows, blank(&said)),
                  &said, &fragment->info, error));
    if (!chunk->state || chunk->rows >= 0)
        return 0;
    if (callbacks->close_chunk)
        callbacks->close_chunk(chunk->state);
    return refuse("gave an impossible number of rows", &fragment->info, error);
}

static int check_answer(const struct tam_field *field, const tamis_read_request *request,
                        const struct ArrowArray *array, tamis_error *error)
{
    if (!array->release)
        return TAM_FAIL(error, EINVAL, "the source gave no array for '%s'", field->name);
    if (array->length != request->rows &&
        (!request->selection || array->length != request->selected))
        return TAM_FAIL(error, EINVAL,
                        "the source gave %" PRId64 " rows of '%s' when asked for %" PRId64,
                        array->length, field->name, request->rows);
    if (!request->accepts_codes || !array->dictionary)
        return tam_array_check(field, array, 0, error);

    const struct tam_field coded = tam_field_coded(field);

    return tam_array_check(&coded, array, 0, error);
}

static int read_column(const struct tam_chunk *chunk, const struct tam_field *field,
                       const tamis_read_request *request, struct ArrowArray *out,
                       tamis_error *error)
{
    const struct tam_fragment *fragment = chunk->fragment;
    tamis_read_request offered = *request;
    tamis_error said;

    /* A host may answer with codes for a whole column, but not for the fields of a struct. */
    offered.accepts_codes &= tam_type_has_order(field->type) && !field->dictionary;
    TAM_TRY(relay(host_of(fragment)->callbacks.read(chunk->state, &offered, out, blank(&said)),
                  &said, &fragment->info, error));

    const int status = check_answer(field, &offered, out, error);

    if (status) {
        tam_array_release(out);
        tam_fragment_blame(&fragment->info, error);
    }
    return status;
}

static int live_rows(const struct tam_chunk *chunk, int64_t start, size_t rows, uint64_t *mask,
                     tamis_error *error)
{
    const struct tam_fragment *fragment = chunk->fragment;
    tamis_error said;

    TAM_TRY(relay(host_of(fragment)->callbacks.live_rows(chunk->state, start, (int64_t)rows, mask,
                                                         blank(&said)),
                  &said, &fragment->info, error));
    if (rows % 64)
        mask[rows / 64] &= tam_low_bits(rows % 64);
    return 0;
}

static void close_source(void *source)
{
    struct host *host = source;

    if (host->callbacks.close_source)
        host->callbacks.close_source(host->state);
    free(host);
}

static int copy_callbacks(tamis_source_callbacks *ours, const tamis_source_callbacks *theirs,
                          int64_t n_fragments, tamis_error *error)
{
    TAM_TRY(tam_options_copy(ours, sizeof *ours, theirs, error));
    if (!ours->open_fragment || !ours->next_chunk || !ours->read)
        return TAM_FAIL(error, EINVAL, "a source needs open_fragment, next_chunk and read");
    if (n_fragments < TAMIS_UNKNOWN)
        return TAM_FAIL(error, EINVAL, "a source cannot have %" PRId64 " fragments", n_fragments);
    return 0;
}

int tamis_source_new(const struct ArrowSchema *schema, int64_t n_fragments,
                     const tamis_source_callbacks *callbacks, void *state, tamis_source **out,
                     tamis_error *error)
{
    struct host *host = malloc(sizeof *host);
    const int status = host ? copy_callbacks(&host->callbacks, callbacks, n_fragments, error)
                            : tam_out_of_memory(error);

    if (status) {
        *out = NULL;
        free(host);
        if (callbacks && callbacks->size > offsetof(tamis_source_callbacks, close_source) &&
            callbacks->close_source)
            callbacks->close_source(state);
        return status;
    }
    host->state = state;

    const tamis_source_callbacks *given = &host->callbacks;
    const struct tam_source_reader reader = {.one_pass = given->one_pass,
                                             .decodes = given->decodes,
                                             .batch_size_bounds_reads = given->decodes,
                                             .describe = given->describe ? describe : NULL,
                                             .check = given->check ? check : NULL,
                                             .open_fragment = open_fragment,
                                             .next_chunk = next_chunk,
                                             .read = read_column,
                                             .live_rows = given->live_rows ? live_rows : NULL,
                                             .close_chunk = given->close_chunk,
                                             .close_fragment = given->close_fragment,
                                             .close_source = close_source};

    return tam_source_new(schema, n_fragments, &reader, host, out, error);
}
