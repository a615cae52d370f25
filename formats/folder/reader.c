#include "formats/folder/reader.h"

#include <stdlib.h>

#include "arrow/column.h"
#include "encoding/block.h"
#include "formats/folder/adapt.h"
#include "formats/folder/unify.h"
#include "kernels/value.h"
#include "zonemap/zone.h"

/* Where one file's values of a column come from. */
struct origin {
    enum { UNKNOWN, CONSTANT, SAME_TYPE, OTHER_TYPE } kind;
    const struct tam_field *stored; /* the file's column, unless it is a constant */
    struct tam_bytes constant;      /* its `data` is NULL for nulls */
    uint8_t room[8];
};

struct fragment {
    const struct tam_folder *folder;
    size_t position;
    tamis_source *member;
    struct tam_fragment *inner;
    uint64_t *deleted; /* a mask of all its rows, or NULL */
};

/* NULL unless the files are a snapshot's. */
static const struct tam_fills *fills_of(const struct tam_folder *folder, size_t position)
{
    const struct tam_manifest *manifest = folder->members->manifest;

    return manifest ? &manifest->entries[position].fills : NULL;
}

static struct tam_bytes fill_of(const struct tam_folder *folder, size_t position,
                                const struct tam_field *field)
{
    const struct tam_fills *fills = fills_of(folder, position);

    return fills ? tam_fill_of(*fills, field) : (struct tam_bytes){0};
}

/* Whether the name of a file's partition gives the column. It then outranks the file's own. */
static bool is_key(const struct tam_folder *folder, size_t position, const struct tam_field *column,
                   struct origin *out)
{
    const struct tam_partition *partition =
        tam_partition_of(folder->members->partitions[position], column->name);

    *out = (struct origin){.kind = CONSTANT};
    return partition && tam_partition_value(partition, column, out->room, &out->constant);
}

static int find_origin(const struct tam_folder *folder, size_t position, const tamis_source *member,
                       size_t column, struct origin *out, tamis_error *error)
{
    const struct tam_field *ours = &folder->schema->children[column];

    if (is_key(folder, position, ours, out))
        return 0;
    out->constant = (struct tam_bytes){0};

    const char *spelling = folder->has_every_schema
                               ? NULL
                               : tam_other_spelling(folder->schema, column, member->schema);

    if (spelling)
        return TAM_FAIL(error, EINVAL, "this file spells a name in another case, as \"%s\"",
                        spelling);
    TAM_TRY(tam_counterpart(folder->schema, column, member->schema, &out->stored, error));
    if (out->stored) {
        out->kind = tam_is_same_type(out->stored, ours) ? SAME_TYPE : OTHER_TYPE;
        return tam_check_extensions(ours, out->stored, error);
    }
    out->constant = fill_of(folder, position, ours);

    const struct tam_partition *unfit =
        tam_partition_of(folder->members->partitions[position], ours->name);

    if (unfit && unfit->value)
        return TAM_FAIL(error, EINVAL, "its partition gives it '%s', which is not read as %s",
                        unfit->value, tam_type_name(ours).text);
    return 0;
}

static int blame(const struct tam_folder *folder, size_t position, size_t column, int status,
                 tamis_error *error)
{
    if (!status)
        return 0;
    tam_error_prefix(error, "%s: column \"%s\"", folder->members->listing->files[position].path,
                     folder->schema->children[column].name);
    if (status == EINVAL && !folder->has_every_schema)
        tam_error_advise(error,
                         "; the scan took its types from other files: ask for all columns, which "
                         "takes them from every file");
    return status;
}

static int origin_of(const struct fragment *fragment, size_t column, struct origin *out,
                     tamis_error *error)
{
    return blame(
        fragment->folder, fragment->position, column,
        find_origin(fragment->folder, fragment->position, fragment->member, column, out, error),
        error);
}

/* Sets *out to a flag for each field of a member, from those of the source. The caller frees it. */
static int map_wanted(const struct tam_folder *folder, size_t position, const tamis_source *member,
                      const uint8_t *wanted, uint8_t **out, tamis_error *error)
{
    if (!(*out = calloc(member->schema->n_ids, 1)))
        return tam_out_of_memory(error);
    **out = *wanted;
    for (size_t i = 0; i < folder->schema->n_children; i++) {
        const struct tam_field *ours = &folder->schema->children[i];
        struct origin origin = {.kind = CONSTANT};
        int status =
            wanted[ours->id] ? find_origin(folder, position, member, i, &origin, error) : 0;

        if (!status && origin.kind != CONSTANT)
            status = tam_adapt_wanted(origin.stored, ours, wanted + ours->id,
                                      *out + origin.stored->id, error);
        TAM_TRY(blame(folder, position, i, status, error));
    }
    return 0;
}

static int describe(void *state, int64_t position, tamis_fragment_info *info, tamis_error *error)
{
    const struct tam_folder *folder = state;
    const struct tam_manifest *manifest = folder->members->manifest;

    (void)error;
    tam_data_file_describe(&folder->members->listing->files[position], info);
    if (manifest) {
        /* A file's name does not tell what its columns mean in this version of the table. */
        info->identity[0] = info->identity[1] = 0;
        info->rows = manifest->entries[position].rows;
        info->deleted_rows = manifest->entries[position].has_deletions ? TAMIS_UNKNOWN : 0;
    }
    return 0;
}

static void foresee(void *state, int64_t position)
{
    tam_member_expect(((const struct tam_folder *)state)->members, (size_t)position);
}

/* A scan that did not read every schema does not do so here. */
static int check(void *state, int64_t position, const tamis_fragment_info *info,
                 const uint8_t *wanted, tamis_error *error)
{
    const struct tam_folder *folder = state;
    tamis_source *member;
    uint8_t *stored;

    if (!folder->has_every_schema && !folder->members->kept[position])
        return 0;
    TAM_TRY(tam_member_open(folder->members, (size_t)position, &member, NULL, error));

    int status = map_wanted(folder, (size_t)position, member, wanted, &stored, error);

    if (!status)
        status = member->reader.check(member->state, 0, info, stored, error);
    free(stored);
    tamis_source_free(member);
    return status;
}

static void close_fragment(void *state)
{
    struct fragment *fragment = state;

    if (fragment->inner)
        tam_release(&fragment->inner->ref);
    tamis_source_free(fragment->member);
    free(fragment->deleted);
    free(fragment);
}

/* The member gets the file that was opened for its metadata, which spares opening it twice. */
static int open_member(struct fragment *fragment, struct tam_data_file *passing, tamis_error *error)
{
    tamis_fragment_info info;

    TAM_TRY(tam_member_open(fragment->folder->members, fragment->position, &fragment->member,
                            &passing->opened, error));
    TAM_TRY(tam_source_describe(fragment->member, 0, &info, error));
    info.context = passing;
    TAM_TRY(tam_fragment_open(fragment->member, 0, &info, &fragment->inner, error));
    fragment->inner->info.context = NULL;
    return 0;
}

static int find_deletions(struct fragment *fragment, const char *path, tamis_error *error)
{
    const struct tam_manifest *manifest = fragment->folder->members->manifest;
    const int status =
        manifest ? tam_manifest_deletions(manifest, fragment->position, &fragment->deleted, error)
                 : 0;

    if (status)
        tam_error_prefix(error, "%s", path);
    return status;
}

static int open_fragment(void *state, struct tam_fragment *out, tamis_error *error)
{
    const struct tam_data_file *listed = out->info.context;
    struct tam_data_file passing = {.storage = listed->storage,
                                    .path = listed->path,
                                    .place = listed->place,
                                    .info = listed->info,
                                    .first_seen = listed->first_seen};
    struct fragment *fragment = malloc(sizeof *fragment);

    if (!fragment)
        return tam_out_of_memory(error);
    *fragment = (struct fragment){.folder = state, .position = (size_t)out->position};

    int status = open_member(fragment, &passing, error);

    tam_file_close(passing.opened);
    if (!status)
        status = find_deletions(fragment, listed->path, error);
    if (status) {
        close_fragment(fragment);
        return status;
    }
    out->state = fragment;
    out->info.rows = fragment->inner->info.rows;
    out->info.bytes = fragment->inner->info.bytes;
    return 0;
}

static int next_chunk(struct tam_chunk *out, tamis_error *error)
{
    const struct fragment *fragment = out->fragment->state;
    struct tam_chunk *inner;

    TAM_TRY(tam_chunk_open(fragment->inner, out->first_row, &inner, error));
    out->state = inner;
    out->rows = inner ? inner->rows : 0;
    return 0;
}

static void close_chunk(void *state)
{
    tam_release(&((struct tam_chunk *)state)->ref);
}

static bool find_part(const struct tam_fragment *from, size_t part, struct tam_span *out)
{
    const struct fragment *fragment = from->state;

    return fragment->member->reader.find_part(fragment->inner, part, out);
}

static struct tam_selector selector_of(const struct fragment *fragment, tamis_error *error)
{
    const struct tam_members *members = fragment->folder->members;

    return (struct tam_selector){
        .kernels = &members->kernels, .pool = members->listing->pool, .error = error};
}

static int read_adapted(const struct tam_chunk *chunk, const struct tam_field *stored,
                        const tamis_read_request *request, struct ArrowArray *out,
                        tamis_error *error)
{
    const struct fragment *fragment = chunk->fragment->state;
    const size_t column = (size_t)request->column;
    const struct tam_field *ours = &fragment->folder->schema->children[column];
    struct tam_selector selector = selector_of(fragment, error);
    tamis_read_request inner = *request;
    uint8_t *wanted = calloc(stored->n_ids, 1);
    struct tam_held *held;

    if (!wanted)
        return tam_out_of_memory(error);
    inner.column = (int64_t)stored->position;
    inner.wanted = wanted;
    inner.accepts_codes = false;

    int status = blame(fragment->folder, fragment->position, column,
                       tam_adapt_wanted(stored, ours, request->wanted, wanted, error), error);

    if (!status && !(status = tam_chunk_read(chunk->state, stored, &inner, &held, error))) {
        selector.owner = &held->ref;
        status = blame(fragment->folder, fragment->position, column,
                       tam_adapt(&selector, stored, ours, request->wanted,
                                 fills_of(fragment->folder, fragment->position), &held->array, out),
                       error);
        tam_release(&held->ref);
    }
    free(wanted);
    return status;
}

static int read_column(const struct tam_chunk *chunk, const struct tam_field *field,
                       const tamis_read_request *request, struct ArrowArray *out,
                       tamis_error *error)
{
    const struct fragment *fragment = chunk->fragment->state;
    const struct tam_selector selector = selector_of(fragment, error);
    const size_t column = (size_t)request->column;
    tamis_read_request inner = *request;
    struct origin origin;
    int status;

    TAM_TRY(origin_of(fragment, column, &origin, error));
    if (origin.kind == SAME_TYPE) {
        inner.column = (int64_t)origin.stored->position;
        return fragment->member->reader.read(chunk->state, field, &inner, out, error);
    }
    if (origin.kind == OTHER_TYPE)
        status = read_adapted(chunk, origin.stored, request, out, error);
    else
        status = blame(fragment->folder, fragment->position, column,
                       tam_repeat(&selector, &fragment->folder->schema->children[column],
                                  origin.constant, (size_t)request->selected, out),
                       error);
    if (status)
        tam_array_release(out);
    return status;
}

/* The field of `stored` that has the place of `field` in `ours`, which is of the same type. */
static const struct tam_field *same_place(const struct tam_field *stored,
                                          const struct tam_field *ours,
                                          const struct tam_field *field)
{
    const size_t id = stored->id + (field->id - ours->id);

    while (stored->id != id)
        for (stored = stored->children; stored->id + stored->n_ids <= id;)
            stored++;
    return stored;
}

static int read_blocks(const struct tam_chunk *chunk, const tamis_read_request *request,
                       struct tam_block_request *blocks, tamis_error *error)
{
    const struct fragment *fragment = chunk->fragment->state;
    const struct tam_field *leaf = blocks->leaf;
    tamis_read_request inner = *request;
    struct origin origin;

    TAM_TRY(origin_of(fragment, (size_t)request->column, &origin, error));
    if (origin.kind != SAME_TYPE)
        return 0;
    inner.column = (int64_t)origin.stored->position;
    blocks->leaf =
        same_place(origin.stored, &fragment->folder->schema->children[request->column], leaf);

    const int status = fragment->member->reader.read_blocks(chunk->state, &inner, blocks, error);

    blocks->leaf = leaf;
    return status;
}

/* A column of the filter in one file. */
struct stored_column {
    struct origin origin; /* of the top-level column; a constant null if any step is missing */
    const struct tam_field *steps[TAM_MAX_TYPE_DEPTH + 1];
    struct tam_column column; /* without steps unless its statistics hold for the filter's type */
};

/* What cannot be matched is left for a read to report. */
static void find_column(const struct fragment *fragment, const struct tam_column *column,
                        struct stored_column *out)
{
    const struct tam_field *ours = &fragment->folder->schema->children[column->steps[0]->position];

    out->column = (struct tam_column){0};
    if (origin_of(fragment, ours->position, &out->origin, NULL))
        out->origin.kind = UNKNOWN;
    if (out->origin.kind == UNKNOWN || out->origin.kind == CONSTANT)
        return;
    out->steps[0] = out->origin.stored;
    for (size_t i = 1; i < column->depth; i++) {
        const size_t position = column->steps[i]->position;

        if (ours->layout != TAM_LAYOUT_STRUCT || out->steps[i - 1]->layout != TAM_LAYOUT_STRUCT ||
            tam_counterpart(ours, position, out->steps[i - 1], &out->steps[i], NULL))
            return;
        if (!out->steps[i]) {
            /* A field with a constant still has nulls where its struct does. */
            if (!fill_of(fragment->folder, fragment->position, &ours->children[position]).data)
                out->origin.kind = CONSTANT;
            return;
        }
        ours = &ours->children[position];
    }

    const struct tam_field *values = tam_field_values(out->steps[column->depth - 1]);

    if (tam_is_same_type(values, tam_field_values(ours)) ||
        (values->layout != TAM_LAYOUT_FIXED &&
         tam_can_copy_strings(values, tam_field_values(ours))))
        out->column = (struct tam_column){out->steps, column->depth};
}

static int add_constant_zone(struct tam_bytes value, struct tam_zone_list *out, tamis_error *error)
{
    struct tam_zone zone = {.length = INT64_MAX};

    if (!value.data)
        zone.null_count = INT64_MAX;
    else if (out->type->type == TAM_TYPE_FLOAT &&
             tam_bits_are_nan(tam_load_uint(value.data, 0, value.size), value.size))
        zone.nan_count = INT64_MAX;
    else
        zone.min = zone.max = tam_bound_cut(value);
    return tam_zone_append(out, &zone, error);
}

static int listed_zones(void *state, int64_t position, const struct tam_column *column,
                        struct tam_zone_list *out, tamis_error *error)
{
    struct origin origin;

    return is_key(state, (size_t)position, column->steps[0], &origin)
               ? add_constant_zone(origin.constant, out, error)
               : 0;
}

static int manifest_zones(void *state, int64_t position, const struct tam_column *column,
                          struct tam_zone_list *out, tamis_error *error)
{
    const struct tam_folder *folder = state;
    const struct tam_zone *zone =
        tam_manifest_zone(&folder->members->manifest->entries[position], tam_column_field(column));

    return zone ? tam_zone_append(out, zone, error) : 0;
}

static bool manifest_may_hold(void *state, int64_t position, const struct tam_column *column,
                              const struct tam_bytes *values, size_t n)
{
    const struct tam_folder *folder = state;

    return tam_manifest_may_hold(&folder->members->manifest->entries[position],
                                 tam_column_field(column), values, n);
}

static int live_rows(const struct tam_chunk *chunk, int64_t start, size_t rows, uint64_t *mask,
                     tamis_error *error)
{
    const struct fragment *fragment = chunk->fragment->state;

    (void)error;
    fragment->folder->members->kernels.bitmap.logic[TAM_AND_NOT](
        mask, fragment->deleted, (size_t)(chunk->first_row + start), rows);
    return 0;
}

static int fragment_zones(const struct tam_fragment *from, const struct tam_column *column,
                          struct tam_zone_list *out, tamis_error *error)
{
    const struct fragment *fragment = from->state;
    const struct tam_source_reader *reader = &fragment->member->reader;
    struct stored_column stored;

    find_column(fragment, column, &stored);
    if (stored.origin.kind == CONSTANT)
        return add_constant_zone(stored.origin.constant, out, error);
    return stored.column.depth && reader->fragment_zones
               ? reader->fragment_zones(fragment->inner, &stored.column, out, error)
               : 0;
}

static int chunk_zones(const struct tam_chunk *chunk, const struct tam_column *column,
                       struct tam_zone_list *out, tamis_error *error)
{
    const struct fragment *fragment = chunk->fragment->state;
    struct stored_column stored;

    find_column(fragment, column, &stored);
    return stored.column.depth
               ? fragment->member->reader.chunk_zones(chunk->state, &stored.column, out, error)
               : 0;
}

static int may_hold(const struct tam_chunk *chunk, const struct tam_column *column,
                    const struct tam_bytes *values, size_t n, bool *out, tamis_error *error)
{
    const struct fragment *fragment = chunk->fragment->state;
    struct stored_column stored;

    *out = true;
    find_column(fragment, column, &stored);
    return stored.column.depth ? fragment->member->reader.may_hold(chunk->state, &stored.column,
                                                                   values, n, out, error)
                               : 0;
}

static enum tam_prefetch_outcome prefetch(const struct tam_chunk *chunk, int64_t start, size_t rows,
                                          const uint8_t *wanted)
{
    const struct fragment *fragment = chunk->fragment->state;
    enum tam_prefetch_outcome outcome = TAM_PREFETCH_COVERED;
    uint8_t *stored;

    if (!map_wanted(fragment->folder, fragment->position, fragment->member, wanted, &stored, NULL))
        outcome = fragment->member->reader.prefetch(chunk->state, start, rows, stored);
    free(stored);
    return outcome;
}

static void retire(const struct tam_chunk *chunk, int64_t end)
{
    const struct fragment *fragment = chunk->fragment->state;

    fragment->member->reader.retire(chunk->state, end);
}

struct tam_source_reader tam_folder_reader(const struct tam_members *members)
{
    const tamis_source *first = members->manifest ? NULL : members->kept[0];
    const struct tam_source_reader *inner = first ? &first->reader : members->format->reader;
    struct tam_source_reader reader = {
        .format = members->format,
        .copies = true,
        .decodes = inner->decodes,
        .rows_may_change = true,
        .is_remote = tam_storage_is_remote(members->listing->storage),
        .fetches_rows = inner->fetches_rows,
        .describe = describe,
        .foresee = foresee,
        .check = inner->check ? check : NULL,
        .open_fragment = open_fragment,
        .next_chunk = next_chunk,
        .find_part = inner->find_part ? find_part : NULL,
        .read = read_column,
        .read_blocks = inner->read_blocks ? read_blocks : NULL,
        .fragment_zones = fragment_zones,
        .chunk_zones = inner->chunk_zones ? chunk_zones : NULL,
        .listed_zones = members->keys.n_children ? listed_zones : NULL,
        .may_hold = inner->may_hold ? may_hold : NULL,
        .prefetch = inner->prefetch ? prefetch : NULL,
        .retire = inner->retire ? retire : NULL,
        .close_chunk = close_chunk,
        .close_fragment = close_fragment,
    };

    if (members->manifest) {
        reader.format = NULL; /* as no path leads to it */
        reader.rows_may_change = false;
        reader.lists_statistics = true;
        reader.listed_zones = manifest_zones;
        reader.listed_may_hold = manifest_may_hold;
        reader.live_rows = live_rows;
    }
    return reader;
}
