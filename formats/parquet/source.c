#include "formats/parquet/source.h"

#include <stdlib.h>

#include "arrow/column.h"
#include "arrow/match.h"
#include "formats/parquet/bloom.h"
#include "formats/parquet/int96.h"
#include "formats/parquet/statistics.h"

struct source {
    struct tam_parquet_context context;
    struct tam_listing listing;
    struct tam_parquet_footer *first; /* of the first file */
};

struct fragment {
    const struct source *source;
    struct tam_file *file;
    struct tam_parquet_footer *footer;
    size_t next_group;
};

static int blame(int status, const char *path, tamis_error *error)
{
    if (status)
        tam_error_prefix(error, "%s", path);
    return tam_file_status(status, error);
}

static int describe(void *state, int64_t position, tamis_fragment_info *info, tamis_error *error)
{
    const struct source *source = state;

    (void)error;
    tam_data_file_describe(&source->listing.data.files[position], info);
    if (!position)
        info->rows = source->first->rows;
    return 0;
}

/* Only the first file is checked, as its footer is at hand. */
static int check(void *state, int64_t position, const tamis_fragment_info *info,
                 const uint8_t *wanted, tamis_error *error)
{
    const struct tam_parquet_footer *footer = ((const struct source *)state)->first;
    struct tam_parquet_chunk chunk;

    for (size_t i = 0; !position && footer->n_groups && i < footer->schema.n_leaves; i++) {
        const struct tam_parquet_leaf *leaf = &footer->schema.leaves[i];

        if (wanted[leaf->nesting.path[leaf->nesting.depth - 1]->id] &&
            tam_parquet_chunk_of(footer, footer->groups, leaf, &chunk, error) == ENOTSUP)
            return blame(tam_parquet_blame(ENOTSUP, footer->groups, leaf, error), info->name,
                         error);
    }
    return 0;
}

static int open_file(struct fragment *fragment, size_t position, tamis_error *error)
{
    const struct source *source = fragment->source;
    const struct tam_data_file *files = source->listing.data.files;
    tamis_error difference;

    TAM_TRY(tam_data_file_open(&files[position], &fragment->file, error));
    if (!position) {
        tam_retain(&(fragment->footer = source->first)->ref);
        return 0;
    }
    TAM_TRY(blame(
        tam_parquet_footer_read(fragment->file, source->context.pool, &fragment->footer, error),
        files[position].path, error));
    TAM_TRY(blame(tam_parquet_choose_units(&source->context, fragment->file, fragment->footer,
                                           &source->first->schema.presented, error),
                  files[position].path, error));
    if (tam_match_schemas(&source->first->schema.presented, &fragment->footer->schema.presented,
                          &difference))
        return TAM_FAIL(error, EINVAL,
                        "%s: the schema differs from that of %s: %s; scan the files apart, or "
                        "write them with one schema",
                        files[position].path, files->name, difference.message);
    return 0;
}

static void close_fragment(void *state)
{
    struct fragment *fragment = state;

    if (fragment->footer)
        tam_release(&fragment->footer->ref);
    tam_file_close(fragment->file);
    free(fragment);
}

static int open_fragment(void *source, struct tam_fragment *out, tamis_error *error)
{
    struct fragment *fragment = malloc(sizeof *fragment);

    if (!fragment)
        return tam_out_of_memory(error);
    *fragment = (struct fragment){.source = source};

    const int status = open_file(fragment, (size_t)out->position, error);

    if (status) {
        close_fragment(fragment);
        return status;
    }
    out->state = fragment;
    out->info.rows = fragment->footer->rows;
    return 0;
}

static int next_chunk(struct tam_chunk *out, tamis_error *error)
{
    struct fragment *fragment = out->fragment->state;
    const struct tam_parquet_footer *footer = fragment->footer;
    struct tam_parquet_group *group;

    if (fragment->next_group == footer->n_groups)
        return 0;
    TAM_TRY(tam_parquet_group_new(&fragment->source->context, fragment->file, footer,
                                  &footer->groups[fragment->next_group++], &group, error));
    out->state = group;
    out->rows = group->rows->rows;
    return 0;
}

static int read_column(const struct tam_chunk *chunk, const struct tam_field *field,
                       const tamis_read_request *request, struct ArrowArray *out,
                       tamis_error *error)
{
    (void)field;
    return blame(tam_parquet_read(chunk->state, request, out, error), chunk->fragment->info.name,
                 error);
}

static int read_blocks(const struct tam_chunk *chunk, const tamis_read_request *request,
                       struct tam_block_request *blocks, tamis_error *error)
{
    return blame(tam_parquet_read_blocks(chunk->state, request, blocks, error),
                 chunk->fragment->info.name, error);
}

static const struct tam_parquet_leaf *leaf_of(const struct tam_fragment *fragment,
                                              const struct tam_column *column)
{
    return tam_parquet_flat_leaf(&((const struct fragment *)fragment->state)->footer->schema,
                                 tam_column_field(column));
}

static int fragment_zones(const struct tam_fragment *fragment, const struct tam_column *column,
                          struct tam_zone_list *out, tamis_error *error)
{
    const struct tam_parquet_leaf *leaf = leaf_of(fragment, column);

    return leaf ? tam_parquet_group_zones(((const struct fragment *)fragment->state)->footer, leaf,
                                          out, error)
                : 0;
}

static int chunk_zones(const struct tam_chunk *chunk, const struct tam_column *column,
                       struct tam_zone_list *out, tamis_error *error)
{
    const struct tam_parquet_leaf *leaf = leaf_of(chunk->fragment, column);

    return leaf ? blame(tam_parquet_page_zones(chunk->state, leaf, out, error),
                        chunk->fragment->info.name, error)
                : 0;
}

static int may_hold(const struct tam_chunk *chunk, const struct tam_column *column,
                    const struct tam_bytes *values, size_t n, bool *out, tamis_error *error)
{
    const struct tam_parquet_leaf *leaf = leaf_of(chunk->fragment, column);

    *out = true;
    return leaf ? blame(tam_parquet_may_hold(chunk->state, leaf, values, n, out, error),
                        chunk->fragment->info.name, error)
                : 0;
}

static enum tam_prefetch_outcome prefetch(const struct tam_chunk *chunk, int64_t start, size_t rows,
                                          const uint8_t *wanted)
{
    return tam_parquet_group_hint(chunk->state, (struct tam_span){(size_t)start, rows}, wanted)
               ? TAM_PREFETCH_STARTED
               : TAM_PREFETCH_AT_HAND;
}

static void retire(const struct tam_chunk *chunk, int64_t end)
{
    tam_parquet_group_retire(chunk->state, (uint64_t)end);
}

static void close_chunk(void *state)
{
    tam_parquet_group_free(state);
}

static void close_source(void *state)
{
    struct source *source = state;

    if (source->first)
        tam_release(&source->first->ref);
    tam_pool_close(source->context.pool);
    tam_arena_free(&source->listing.arena);
    free(source);
}

static int read_schema(struct source *source, struct tam_file *first, struct ArrowSchema *out,
                       tamis_error *error)
{
    TAM_TRY(tam_kernels_init(&source->context.kernels, TAMIS_ISA_BEST, error));
    TAM_TRY(tam_pool_new(NULL, &source->context.pool, error));
    TAM_TRY(blame(tam_parquet_footer_read(first, source->context.pool, &source->first, error),
                  source->listing.data.files->path, error));
    TAM_TRY(blame(tam_parquet_choose_units(&source->context, first, source->first, NULL, error),
                  source->listing.data.files->path, error));
    return tam_field_export(&source->first->schema.presented, out, error);
}

static int open_files(struct tam_listing listing, struct tam_file *first,
                      const tamis_open_options *options, tamis_source **out, tamis_error *error)
{
    /* It does not say that it decodes: morsels of the full size have enough pages to decompress
     * several together. */
    static const struct tam_source_reader reader = {
        .format = &tam_parquet_format,
        .copies = true,
        .rows_may_change = true,
        .describe = describe,
        .check = check,
        .open_fragment = open_fragment,
        .next_chunk = next_chunk,
        .read = read_column,
        .read_blocks = read_blocks,
        .fragment_zones = fragment_zones,
        .chunk_zones = chunk_zones,
        .may_hold = may_hold,
        .prefetch = prefetch,
        .retire = retire,
        .close_chunk = close_chunk,
        .close_fragment = close_fragment,
        .close_source = close_source,
    };
    struct source *source = calloc(1, sizeof *source);
    struct ArrowSchema schema;

    if (!source) {
        tam_file_close(first);
        tam_arena_free(&listing.arena);
        return tam_out_of_memory(error);
    }
    source->listing = listing;
    source->context.max_buffer_size = (size_t)options->max_buffer_size;

    int status = read_schema(source, first, &schema, error);

    tam_file_close(first);
    if (status) {
        close_source(source);
        return status;
    }
    status = tam_source_new(&schema, (int64_t)listing.data.count, &reader, source, out, error);
    schema.release(&schema);
    return status;
}

/* By its start, so that a file which is cut short is reported as such. */
static int is_file(struct tam_file *file, bool *out, tamis_error *error)
{
    uint8_t head[PARQUET_MAGIC_SIZE] = {0};

    TAM_TRY(tam_file_copy(file, &(struct tam_transfer){{0, TAM_MIN(file->size, sizeof head)}, head},
                          1, error));
    *out = !memcmp(head, PARQUET_MAGIC, sizeof head) ||
           !memcmp(head, PARQUET_ENCRYPTED_MAGIC, sizeof head);
    return 0;
}

const struct tam_format tam_parquet_format = {
    .name = "Parquet",
    .is_file = is_file,
    .open_files = open_files,
    .reads_folders = true,
};
