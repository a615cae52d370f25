#include "scan/source.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "arrow/name.h"
#include "base/bits.h"

static void destroy_source(struct tam_ref *ref)
{
    tamis_source *source = (tamis_source *)ref;

    tam_source_set_store(source, NULL);
    if (source->reader.close_source)
        source->reader.close_source(source->state);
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

int tam_source_new(const struct ArrowSchema *schema, int64_t n_fragments,
                   const struct tam_source_reader *reader, void *state, tamis_source **out,
                   tamis_error *error)
{
    tamis_source *source = malloc(sizeof *source);
    int status;

    *out = NULL;
    if (!source) {
        if (reader->close_source)
            reader->close_source(state);
        return tam_out_of_memory(error);
    }
    *source = (tamis_source){.n_fragments = n_fragments, .reader = *reader, .state = state};
    tam_ref_init(&source->ref, destroy_source);
    if (!reader->rows_may_change)
        make_up_identity(source->identity);
    if ((status = tam_schema_import(&source->arena, schema, &source->schema, error)) ||
        (status = tam_index_names(&source->arena, source->schema, error)))
        tamis_source_free(source);
    else
        *out = source;
    return status;
}

int tam_source_unify(const tamis_source *source, tamis_source **out, tamis_error *error)
{
    *out = NULL;
    if (source->reader.unify)
        return source->reader.unify(source->state, NULL, out, error);
    tam_retain(&(*out = (tamis_source *)source)->ref);
    return 0;
}

int tamis_source_schema(const tamis_source *source, struct ArrowSchema *out, tamis_error *error)
{
    tamis_source *unified;

    TAM_TRY(tam_source_unify(source, &unified, error));

    const int status = tam_field_export(unified->schema, out, error);

    tamis_source_free(unified);
    return status;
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

int tam_zonemap_list_add(struct tam_zonemap_list *list, const tamis_zonemap *zonemap,
                         tamis_error *error)
{
    const tamis_zonemap **zonemaps =
        tam_arena_grow(list->arena, list->items, list->count, sizeof(void *));

    if (!zonemaps) {
        tamis_zonemap_free((tamis_zonemap *)zonemap);
        return tam_out_of_memory(error);
    }
    list->items = zonemaps;
    zonemaps[list->count++] = zonemap;
    return 0;
}

int tam_zonemap_list_warn(struct tam_zonemap_list *list, const char *warning, tamis_error *error)
{
    const char **warnings =
        tam_arena_grow(list->arena, list->warnings, list->n_warnings, sizeof(void *));

    if (!warnings || !(warning = tam_arena_copy(list->arena, warning, strlen(warning))))
        return tam_out_of_memory(error);
    list->warnings = warnings;
    warnings[list->n_warnings++] = warning;
    return 0;
}

void tam_fragment_blame(const tamis_fragment_info *info, tamis_error *error)
{
    if (info->name)
        tam_error_prefix(error, "%s", info->name);
    else
        tam_error_prefix(error, "fragment %" PRId64, info->id);
}

int tam_source_describe(const tamis_source *source, int64_t position, tamis_fragment_info *info,
                        tamis_error *error)
{
    *info = (tamis_fragment_info){.size = sizeof *info,
                                  .id = position,
                                  .rows = TAMIS_UNKNOWN,
                                  .deleted_rows = source->reader.live_rows ? TAMIS_UNKNOWN : 0};
    if (source->reader.describe)
        TAM_TRY(source->reader.describe(source->state, position, info, error));
    if (!info->identity[0] && !info->identity[1]) {
        memcpy(info->identity, source->identity, sizeof info->identity);
        info->identity_is_unique = false;
    }
    return 0;
}

static void close_fragment(struct tam_ref *ref)
{
    struct tam_fragment *fragment = (struct tam_fragment *)ref;

    if (fragment->source->reader.close_fragment)
        fragment->source->reader.close_fragment(fragment->state);
    free(fragment);
}

int tam_fragment_open(const tamis_source *source, int64_t position, const tamis_fragment_info *info,
                      struct tam_fragment **out, tamis_error *error)
{
    struct tam_fragment *fragment = malloc(sizeof *fragment);

    *out = NULL;
    if (!fragment)
        return tam_out_of_memory(error);
    *fragment = (struct tam_fragment){.source = source, .position = position, .info = *info};

    const int status = source->reader.open_fragment(source->state, fragment, error);

    if (status || !fragment->state) {
        free(fragment);
        return status;
    }
    tam_ref_init(&fragment->ref, close_fragment);
    *out = fragment;
    return 0;
}

static void close_chunk(struct tam_ref *ref)
{
    struct tam_chunk *chunk = (struct tam_chunk *)ref;
    const struct tam_source_reader *reader = &chunk->fragment->source->reader;

    if (reader->close_chunk)
        reader->close_chunk(chunk->state);
    tam_release(&chunk->fragment->ref);
    free(chunk);
}

int tam_chunk_open(struct tam_fragment *fragment, int64_t first_row, struct tam_chunk **out,
                   tamis_error *error)
{
    const size_t n_columns = fragment->source->schema->n_children + TAM_MOST_VIRTUAL_COLUMNS;
    struct tam_chunk *chunk = calloc(1, sizeof *chunk + n_columns * sizeof *chunk->load_state);

    *out = NULL;
    if (!chunk)
        return tam_out_of_memory(error);
    chunk->fragment = fragment;
    chunk->first_row = first_row;

    const int status = fragment->source->reader.next_chunk(chunk, error);

    if (status || !chunk->state) {
        free(chunk);
        return status;
    }
    tam_ref_init(&chunk->ref, close_chunk);
    tam_retain(&fragment->ref);
    *out = chunk;
    return 0;
}

int tam_chunk_skip(struct tam_fragment *fragment, int64_t first_row, int64_t *rows,
                   tamis_error *error)
{
    struct tam_chunk *chunk;

    TAM_TRY(tam_chunk_open(fragment, first_row, &chunk, error));
    *rows = chunk ? chunk->rows : TAMIS_UNKNOWN;
    if (chunk)
        tam_release(&chunk->ref);
    return 0;
}

int tam_chunk_read(struct tam_chunk *chunk, const struct tam_field *field,
                   const tamis_read_request *request, struct tam_held **out, tamis_error *error)
{
    struct ArrowArray array = {0};
    const int status = chunk->fragment->source->reader.read(chunk, field, request, &array, error);

    if (chunk->load_state[request->column] != TAM_LOADED)
        chunk->load_state[request->column] = TAM_LOADED;
    return status ? status : tam_array_hold(&array, out, error);
}

int tam_chunk_live_rows(const struct tam_chunk *chunk, int64_t start, size_t rows, uint64_t *mask,
                        tamis_error *error)
{
    const struct tam_fragment *fragment = chunk->fragment;

    tam_mask_fill(mask, rows);
    if (!fragment->info.deleted_rows)
        return 0;
    return fragment->source->reader.live_rows(chunk, start, rows, mask, error);
}
