#include "scan/source.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "arrow/name.h"
#include "arrow/view.h"

static void destroy_source(struct tam_ref *ref)
{
    tamis_source *source = (tamis_source *)ref;

    tam_release(source->stored_zonemaps);
    tam_release(source->own_indexes);
    if (source->callbacks.close_source)
        source->callbacks.close_source(source->state);
    free(source->by_id);
    tam_arena_free(&source->arena);
    free(source);
}

/* Zonemaps are sent to other processes and kept, so the identity tells the time and the process,
 * beside a count of this process's sources. */
static void make_up_identity(uint64_t identity[2])
{
    static _Atomic uint32_t n_sources;
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    identity[0] = (uint64_t)now.tv_sec << 30 | (uint64_t)now.tv_nsec;
    identity[1] = (uint64_t)getpid() << 32 | ++n_sources;
}

static int init_source(tamis_source *source, const struct ArrowSchema *schema,
                       const tamis_source_callbacks *given, tamis_error *error)
{
    const tamis_source_callbacks *callbacks = &source->callbacks;

    TAM_TRY(tam_options_copy(&source->callbacks, sizeof *callbacks, given, error));
    if (!callbacks->open_fragment || !callbacks->next_chunk || !callbacks->read)
        return TAM_FAIL(error, EINVAL, "a source needs open_fragment, next_chunk and read");
    if (source->n_fragments < TAMIS_UNKNOWN)
        return TAM_FAIL(error, EINVAL, "a source cannot have %" PRId64 " fragments",
                        source->n_fragments);
    make_up_identity(source->identity);
    TAM_TRY(tam_schema_import(&source->arena, schema, &source->schema, error));
    return tam_index_names(&source->arena, source->schema, error);
}

int tamis_source_new(const struct ArrowSchema *schema, int64_t n_fragments,
                     const tamis_source_callbacks *callbacks, void *state, tamis_source **out,
                     tamis_error *error)
{
    tamis_source *source = calloc(1, sizeof *source);
    int status;

    if (source) {
        tam_ref_init(&source->ref, destroy_source);
        source->n_fragments = n_fragments;
        status = init_source(source, schema, callbacks, error);
    } else {
        status = tam_out_of_memory(error);
    }

    *out = status ? NULL : source;
    if (!status) {
        source->state = state;
        return 0;
    }
    if (callbacks && callbacks->size > offsetof(tamis_source_callbacks, close_source) &&
        callbacks->close_source)
        callbacks->close_source(state);
    if (source)
        tam_arena_free(&source->arena);
    free(source);
    return status;
}

int tamis_source_schema(const tamis_source *source, struct ArrowSchema *out, tamis_error *error)
{
    return tam_field_export(source->schema, out, error);
}

int tamis_source_fragment_ids(const tamis_source *source, int64_t **ids, size_t *n_ids,
                              tamis_error *error)
{
    *ids = NULL;
    *n_ids = 0;
    if (source->n_fragments == TAMIS_UNKNOWN)
        return TAM_FAIL(error, EINVAL, "only reading this source can tell its fragments");

    int64_t *found = calloc((size_t)source->n_fragments + 1, sizeof *found);

    if (!found)
        return tam_out_of_memory(error);
    for (int64_t i = 0; i < source->n_fragments; i++) {
        tamis_fragment_info info;
        const int status = tam_source_describe(source, i, &info, error);

        if (status) {
            free(found);
            return status;
        }
        found[i] = info.id;
    }
    *ids = found;
    *n_ids = (size_t)source->n_fragments;
    return 0;
}

void tamis_source_free(tamis_source *source)
{
    if (source)
        tam_release(&source->ref);
}

int tam_findings_add(struct tam_findings *findings, const tamis_zonemap *zonemap,
                     tamis_error *error)
{
    const tamis_zonemap **zonemaps =
        tam_arena_grow(findings->arena, findings->zonemaps, findings->n_zonemaps, sizeof(void *));

    if (!zonemaps) {
        tamis_zonemap_free((tamis_zonemap *)zonemap);
        return tam_out_of_memory(error);
    }
    findings->zonemaps = zonemaps;
    zonemaps[findings->n_zonemaps++] = zonemap;
    return 0;
}

int tam_findings_warn(struct tam_findings *findings, const char *warning, tamis_error *error)
{
    const char **warnings =
        tam_arena_grow(findings->arena, findings->warnings, findings->n_warnings, sizeof(void *));

    if (!warnings || !(warning = tam_arena_copy(findings->arena, warning, strlen(warning))))
        return tam_out_of_memory(error);
    findings->warnings = warnings;
    warnings[findings->n_warnings++] = warning;
    return 0;
}

void tam_fragment_blame(const tamis_fragment_info *info, tamis_error *error)
{
    if (info->name)
        tam_error_prefix(error, "%s", info->name);
    else
        tam_error_prefix(error, "fragment %" PRId64, info->id);
}

/* Where a callback writes its message. */
static tamis_error *blank(tamis_error *said)
{
    said->message[0] = '\0';
    return said;
}

/* Passes on what a callback said, as one clean line. */
static int relay(int status, tamis_error *said, const tamis_fragment_info *info, tamis_error *error)
{
    if (!status)
        return 0;
    said->message[sizeof said->message - 1] = '\0';
    if (*said->message)
        return TAM_FAIL(error, status, "%s", said->message);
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

int tam_source_describe(const tamis_source *source, int64_t index, tamis_fragment_info *info,
                        tamis_error *error)
{
    tamis_error said;

    *info = (tamis_fragment_info){.size = sizeof *info,
                                  .id = index,
                                  .rows = TAMIS_UNKNOWN,
                                  .deleted_rows = source->callbacks.live_rows ? TAMIS_UNKNOWN : 0};
    if (source->callbacks.describe)
        TAM_TRY(relay(source->callbacks.describe(source->state, index, info, blank(&said)), &said,
                      info, error));
    if (!info->identity[0] && !info->identity[1]) {
        memcpy(info->identity, source->identity, sizeof info->identity);
        info->identity_is_unique = false;
    }
    if (info->rows < TAMIS_UNKNOWN || info->deleted_rows < TAMIS_UNKNOWN ||
        (info->rows >= 0 && info->deleted_rows > info->rows))
        return refuse("gave an impossible number of rows", info, error);
    if (info->deleted_rows && !source->callbacks.live_rows)
        return refuse("has deleted rows but no live_rows callback", info, error);
    return 0;
}

int tam_source_check(const tamis_source *source, int64_t index, const tamis_fragment_info *info,
                     const uint8_t *wanted, tamis_error *error)
{
    tamis_error said;

    return relay(source->callbacks.check(source->state, index, wanted, blank(&said)), &said, info,
                 error);
}

static void close_fragment(struct tam_ref *ref)
{
    struct tam_fragment *fragment = (struct tam_fragment *)ref;

    if (fragment->state && fragment->source->callbacks.close_fragment)
        fragment->source->callbacks.close_fragment(fragment->state);
    free(fragment);
}

int tam_fragment_open(const tamis_source *source, int64_t index, const tamis_fragment_info *info,
                      struct tam_fragment **out, tamis_error *error)
{
    struct tam_fragment *fragment = malloc(sizeof *fragment);
    tamis_error said;
    void *state = NULL;

    *out = NULL;
    if (!fragment)
        return tam_out_of_memory(error);

    const int status = source->callbacks.open_fragment(source->state, index, &state, blank(&said));

    if (status || !state) {
        free(fragment);
        if (!status && source->n_fragments != TAMIS_UNKNOWN)
            return refuse("lacks a fragment that it counted", info, error);
        return relay(status, &said, info, error);
    }
    *fragment = (struct tam_fragment){.source = source, .info = *info, .state = state};
    tam_ref_init(&fragment->ref, close_fragment);
    *out = fragment;
    return 0;
}

static void close_chunk(struct tam_ref *ref)
{
    struct tam_chunk *chunk = (struct tam_chunk *)ref;
    const tamis_source_callbacks *callbacks = &chunk->fragment->source->callbacks;

    if (callbacks->close_chunk)
        callbacks->close_chunk(chunk->state);
    tam_release(&chunk->fragment->ref);
    free(chunk);
}

int tam_chunk_open(struct tam_fragment *fragment, struct tam_chunk **out, tamis_error *error)
{
    const size_t n_columns = fragment->source->schema->n_children;
    struct tam_chunk *chunk = calloc(1, sizeof *chunk + n_columns * sizeof *chunk->warmth);
    tamis_error said;

    *out = NULL;
    if (!chunk)
        return tam_out_of_memory(error);

    const int status = fragment->source->callbacks.next_chunk(fragment->state, &chunk->state,
                                                              &chunk->rows, blank(&said));

    if (status || !chunk->state) {
        free(chunk);
        return relay(status, &said, &fragment->info, error);
    }
    tam_ref_init(&chunk->ref, close_chunk);
    tam_retain(&fragment->ref);
    chunk->fragment = fragment;
    if (chunk->rows < 0) {
        tam_release(&chunk->ref);
        return refuse("gave an impossible number of rows", &fragment->info, error);
    }
    *out = chunk;
    return 0;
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

int tam_chunk_read(struct tam_chunk *chunk, const struct tam_field *field,
                   const tamis_read_request *request, struct tam_held **out, tamis_error *error)
{
    const struct tam_fragment *fragment = chunk->fragment;
    struct ArrowArray array = {0};
    tamis_error said;
    int status = fragment->source->callbacks.read(chunk->state, request, &array, blank(&said));

    if (chunk->warmth[request->column] != TAM_WARM)
        chunk->warmth[request->column] = TAM_WARM;
    TAM_TRY(relay(status, &said, &fragment->info, error));
    status = check_answer(field, request, &array, error);
    if (!status)
        return tam_array_hold(&array, out, error);
    tam_array_release(&array);
    tam_fragment_blame(&fragment->info, error);
    return status;
}

int tam_chunk_live_rows(const struct tam_chunk *chunk, int64_t start, size_t rows, uint64_t *mask,
                        tamis_error *error)
{
    const struct tam_fragment *fragment = chunk->fragment;
    tamis_error said;

    tam_mask_fill(mask, rows);
    if (!fragment->info.deleted_rows)
        return 0;
    TAM_TRY(relay(fragment->source->callbacks.live_rows(chunk->state, start, (int64_t)rows, mask,
                                                        blank(&said)),
                  &said, &fragment->info, error));
    if (rows % 64)
        mask[rows / 64] &= tam_low_bits(rows % 64);
    return 0;
}
