#include "formats/lance/source.h"

#include <stdlib.h>

#include "arrow/column.h"
#include "formats/io/path.h"
#include "formats/lance/deletions.h"
#include "formats/lance/identity.h"
#include "formats/lance/index/find.h"
#include "formats/lance/lone.h"
#include "formats/lance/prefetch.h"
#include "formats/lance/row_ids.h"
#include "zonemap/zone.h"

struct source {
    struct tam_lance_dataset *dataset;
    struct tam_lance_catalog *catalog; /* NULL unless the dataset has indexes */
    struct tam_listing *listing;       /* NULL unless it is a lone file */
};

/* A fragment is also its only chunk. */
struct fragment {
    struct tam_lance_reader *reader;
    struct tam_lance_deleted deleted;
    struct tam_lance_prefetcher prefetcher;
    bool has_begun;
};

static const struct tam_lance_fragment *listed(const struct source *source, int64_t position)
{
    return &source->dataset->fragments[position];
}

static int describe(void *source, int64_t position, tamis_fragment_info *info, tamis_error *error)
{
    const struct tam_lance_fragment *fragment = listed(source, position);

    (void)error;
    if (fragment->dataset->lone) {
        tam_data_file_describe(fragment->dataset->lone, info);
        return 0;
    }
    info->id = fragment->id;
    info->rows = fragment->rows;
    info->deleted_rows = fragment->deleted_rows;
    info->name = fragment->name;
    info->identity_is_unique = true;
    info->identify_column = tam_lance_identify_column;
    info->context = fragment;
    tam_lance_identify_fragment(fragment, info->identity);
    return 0;
}

static int find_zonemaps(void *source, struct tam_zonemap_list *list, tamis_error *error)
{
    struct tam_lance_catalog *catalog = ((struct source *)source)->catalog;

    return catalog ? tam_lance_find_indexes(catalog, list, error) : 0;
}

static int pin_file(const struct tam_lance_fragment *fragment, size_t file, const char *path,
                    tamis_error *error)
{
    struct tam_file_info info;

    if (!path)
        return tam_out_of_memory(error);
    TAM_TRY(tam_storage_stat(fragment->dataset->context.storage, path, &info, error));
    return tam_lance_pin(fragment, file, path, &info, error);
}

static int pin_data_file(struct tam_arena *arena, const struct tam_lance_fragment *fragment,
                         size_t i)
{
    const struct tam_lance_data_file *file = &fragment->files[i];

    return pin_file(fragment, i, tam_path_join(arena, file->folder, file->name), NULL);
}

static int pin_deletions(const struct tam_lance_fragment *fragment, tamis_error *error)
{
    if (!fragment->deletions || fragment->deletion_kind == TAM_LANCE_DELETED_INLINE)
        return 0;
    return pin_file(fragment, fragment->n_files, fragment->deletions, error);
}

/* A file that is missing or has changed is no failure here, as the run may never read it. */
static int pin(void *source, int64_t position, tamis_error *error)
{
    const struct tam_lance_fragment *fragment = listed(source, position);
    struct tam_arena arena = {0};
    int status = fragment->memo->pins[fragment->n_files] ? 0 : pin_deletions(fragment, NULL);

    for (size_t i = 0; status != ENOMEM && i < fragment->n_files; i++)
        if (!fragment->memo->pins[i])
            status = pin_data_file(&arena, fragment, i);
    tam_arena_free(&arena);
    return status == ENOMEM ? tam_out_of_memory(error) : 0;
}

/* A lone file is its own manifest, so not even its number of rows outlasts a change. */
static int check_lone(const struct tam_lance_fragment *fragment, tamis_error *error)
{
    const struct tam_data_file *lone = fragment->dataset->lone;

    return lone ? pin_file(fragment, 0, lone->place, error) : 0;
}

static int check(void *source, int64_t position, const tamis_fragment_info *info,
                 const uint8_t *wanted, tamis_error *error)
{
    const struct tam_lance_fragment *fragment = listed(source, position);
    const struct tam_field *root = &fragment->dataset->schema.root;
    struct tam_lance_reader *reader = NULL;

    (void)info;
    if (!tam_storage_is_remote(fragment->dataset->context.storage))
        TAM_TRY(pin_deletions(fragment, error));

    int status = tam_lance_reader_open(fragment, &reader, error);

    for (size_t i = 0; !status && i < root->n_children; i++)
        if (wanted[root->children[i].id])
            status = tam_lance_reader_check(reader, i, wanted + root->children[i].id, error);
    tam_lance_reader_close(reader);
    return status;
}

/* An idle reader has the metadata of its files already. */
static void foresee(void *source, int64_t position)
{
    const struct tam_lance_fragment *fragment = listed(source, position);
    const struct tam_storage *storage = fragment->dataset->context.storage;
    struct tam_arena arena = {0};

    for (size_t i = 0; !fragment->memo->idle_reader && i < fragment->n_files; i++)
        tam_storage_expect_open(
            storage, tam_path_join(&arena, fragment->files[i].folder, fragment->files[i].name),
            NULL);
    if (fragment->deletion_kind != TAM_LANCE_DELETED_INLINE)
        tam_storage_expect_open(storage, fragment->deletions, NULL);
    tam_arena_free(&arena);
}

static void close_fragment(void *state)
{
    struct fragment *fragment = state;

    tam_lance_reader_close(fragment->reader);
    tam_arena_free(&fragment->deleted.arena);
    tam_arena_free(&fragment->prefetcher.arena);
    free(fragment);
}

static int open_fragment(void *source, struct tam_fragment *out, tamis_error *error)
{
    const struct tam_lance_fragment *stored = listed(source, out->position);

    TAM_TRY(check_lone(stored, error));

    struct fragment *fragment = calloc(1, sizeof *fragment);

    if (!fragment)
        return tam_out_of_memory(error);

    int status = tam_lance_reader_open(stored, &fragment->reader, error);

    fragment->prefetcher.schema = &stored->dataset->schema.root;
    fragment->prefetcher.reader = fragment->reader;
    if (!status && stored->deletions)
        status = tam_lance_deletions_read(stored, (uint64_t)tam_lance_reader_rows(fragment->reader),
                                          &fragment->deleted, error);
    if (status)
        close_fragment(fragment);
    else
        out->state = fragment;
    return status;
}

/* Lance's files hold no statistics. But a column that was added after a fragment was written is in
 * none of its files, and so is null in all its rows. */
static int fragment_zones(const struct tam_fragment *fragment, const struct tam_column *column,
                          struct tam_zone_list *out, tamis_error *error)
{
    const struct tam_lance_fragment *stored = listed(fragment->source->state, fragment->position);
    const struct tam_field *top = column->steps[0];
    const struct tam_lance_field *fields = &stored->dataset->schema.fields[top->id];
    const int64_t rows = tam_lance_reader_rows(((const struct fragment *)fragment->state)->reader);

    /* A column that cannot be read is left for the read to refuse. */
    for (size_t i = 0; i < top->n_ids; i++)
        if (fields[i].refusal || tam_lance_holding_of(stored, fields[i].id))
            return 0;
    if (!rows || !(top->flags & ARROW_FLAG_NULLABLE))
        return 0;
    return tam_zone_append(out, &(struct tam_zone){.length = rows, .null_count = rows}, error);
}

static int next_chunk(struct tam_chunk *chunk, tamis_error *error)
{
    struct fragment *fragment = chunk->fragment->state;

    (void)error;
    chunk->state = fragment->has_begun ? NULL : fragment;
    chunk->rows = tam_lance_reader_rows(fragment->reader);
    fragment->has_begun = true;
    return 0;
}

static int read_column(const struct tam_chunk *chunk, const struct tam_field *field,
                       const tamis_read_request *request, struct ArrowArray *out,
                       tamis_error *error)
{
    const struct fragment *fragment = chunk->state;

    (void)field;
    return tam_lance_reader_read(fragment->reader, request, out, error);
}

static int read_blocks(const struct tam_chunk *chunk, const tamis_read_request *request,
                       struct tam_block_request *blocks, tamis_error *error)
{
    const struct fragment *fragment = chunk->state;

    return tam_lance_reader_read_blocks(fragment->reader, request, blocks, error);
}

static bool has_row_ids_in_file(const struct tam_lance_fragment *fragment)
{
    return !fragment->row_ids.data && tam_lance_holding_of(fragment, TAM_LANCE_ROW_IDS);
}

static int read_row_ids(const struct tam_chunk *chunk, const tamis_read_request *request,
                        struct ArrowArray *out, tamis_error *error)
{
    const struct tam_lance_fragment *stored =
        listed(chunk->fragment->source->state, chunk->fragment->position);
    tamis_read_request of_column = *request;

    if (!has_row_ids_in_file(stored))
        return tam_lance_row_ids_read(stored, request, out, error);
    of_column.column = (int64_t)stored->dataset->schema.row_ids.position;
    return read_column(chunk, NULL, &of_column, out, error);
}

static int row_id_zones(void *source, int64_t position, struct tam_zone_list *out,
                        tamis_error *error)
{
    const struct tam_lance_fragment *fragment = listed(source, position);

    return fragment->row_ids.data ? tam_lance_row_id_zones(fragment, out, error) : 0;
}

static int live_rows(const struct tam_chunk *chunk, int64_t start, size_t rows, uint64_t *mask,
                     tamis_error *error)
{
    const struct fragment *fragment = chunk->state;

    (void)error;
    if (fragment->deleted.blocks)
        tam_lance_deletions_apply(&fragment->deleted, (size_t)start, rows, mask);
    return 0;
}

static enum tam_prefetch_outcome prefetch(const struct tam_chunk *chunk, int64_t start, size_t rows,
                                          const uint8_t *wanted)
{
    struct fragment *fragment = chunk->state;

    return tam_lance_prefetch(&fragment->prefetcher, start, rows, wanted) ? TAM_PREFETCH_STARTED
                                                                          : TAM_PREFETCH_AT_HAND;
}

static void close_source(void *state)
{
    struct source *source = state;

    tam_lance_catalog_free(source->catalog);
    tam_lance_free_idle_readers(source->dataset);
    tam_lance_free_row_ids(source->dataset);
    tam_lance_dataset_close(source->dataset);
    tam_listing_release(source->listing);
    free(source);
}

/* Takes the dataset, even on failure. */
static int publish(struct tam_lance_dataset *dataset, struct tam_listing *listing,
                   tamis_source **out, tamis_error *error)
{
    /* A request for each file would be too slow. Remote ones are pinned when they are first opened,
     * which for a stream is before its first row. */
    const bool is_remote = tam_storage_is_remote(dataset->context.storage);
    const struct tam_source_reader reader = {
        .format = dataset->lone ? &tam_lance_file_format : &tam_lance_dataset_format,
        .decodes = true,
        .rows_may_change = dataset->lone,
        .has_row_ids = !dataset->lone,
        .is_remote = is_remote,
        .fetches_rows = true,
        .describe = describe,
        .find_zonemaps = find_zonemaps,
        .pin = is_remote ? NULL : pin,
        .check = check,
        .foresee = dataset->lone ? NULL : foresee,
        .open_fragment = open_fragment,
        .next_chunk = next_chunk,
        .read = read_column,
        .read_blocks = read_blocks,
        .read_row_ids = dataset->has_stable_row_ids ? read_row_ids : NULL,
        .live_rows = live_rows,
        .fragment_zones = fragment_zones,
        .row_id_zones = row_id_zones,
        .prefetch = prefetch,
        .close_fragment = close_fragment,
        .close_source = close_source,
    };
    struct source *source = malloc(sizeof *source);
    struct ArrowSchema schema;
    int status;

    if (!source) {
        tam_lance_dataset_close(dataset);
        return tam_out_of_memory(error);
    }
    if (listing)
        tam_retain(&listing->ref);
    *source = (struct source){.dataset = dataset, .listing = listing};
    if ((dataset->has_indexes &&
         (status = tam_lance_catalog_new(dataset, &source->catalog, error))) ||
        (status = tam_field_export(&dataset->schema.root, &schema, error))) {
        close_source(source);
        return status;
    }
    status = tam_source_new(&schema, (int64_t)dataset->n_fragments, &reader, source, out, error);
    schema.release(&schema);
    return status;
}

static int open_lone_file(struct tam_listing *listing, const struct tam_data_file *lone,
                          struct tam_file *file, tamis_source **out, tamis_error *error)
{
    struct tam_lance_dataset *dataset;

    tam_retain(&file->ref);
    TAM_TRY(tam_lance_lone_open(file, lone, &listing->options, &dataset, error));
    TAM_TRY(publish(dataset, listing, out, error));
    /* It comes to keep idle readers and their pages, which is too much for each file of a folder.
     */
    (*out)->state_bytes = SIZE_MAX;
    return 0;
}

const struct tam_format tam_lance_file_format = {
    .name = "Lance",
    .is_file = tam_lance_is_file,
    .open_file = open_lone_file,
};

static int open_dataset(const char *folder, const tamis_open_options *options, tamis_source **out,
                        tamis_error *error)
{
    struct tam_lance_dataset *dataset;

    TAM_TRY(tam_lance_dataset_open(folder, options, &dataset, error));
    return publish(dataset, NULL, out, error);
}

static struct tam_dataset_version version(const void *source)
{
    const struct tam_lance_checkout *checkout = &((const struct source *)source)->dataset->checkout;

    return (struct tam_dataset_version){checkout->version, checkout->folder, checkout->manifest,
                                        checkout->manifest_info};
}

static void identify_version(const void *source, uint64_t identity[2])
{
    tam_lance_identify_version(((const struct source *)source)->dataset, identity);
}

static uint64_t stored_bytes(const void *source, int64_t position)
{
    const struct tam_lance_fragment *fragment = listed(source, position);
    uint64_t total = 0;

    for (size_t i = 0; i < fragment->n_files; i++)
        total += fragment->files[i].size;
    return total;
}

/* Only a file that a run has pinned can differ from what the source remembers. */
static bool is_stale(const void *source, int64_t position)
{
    const struct tam_lance_fragment *fragment = listed(source, position);
    struct tam_arena arena = {0};
    int status = fragment->memo->pins[fragment->n_files] ? pin_deletions(fragment, NULL) : 0;

    for (size_t i = 0; !status && i < fragment->n_files; i++)
        if (fragment->memo->pins[i])
            status = pin_data_file(&arena, fragment, i);
    tam_arena_free(&arena);
    return status;
}

const struct tam_format tam_lance_dataset_format = {
    .name = "Lance",
    .is_dataset = tam_lance_is_dataset,
    .open_dataset = open_dataset,
    .version = version,
    .identify_version = identify_version,
    .is_stale = is_stale,
    .stored_bytes = stored_bytes,
};
