#include "formats/parquet/source.h"

#include <stdlib.h>

#include "arrow/column.h"
#include "formats/parquet/bloom.h"
#include "formats/parquet/calendar.h"
#include "formats/parquet/int96.h"
#include "formats/parquet/statistics.h"

struct source {
    struct tam_parquet_context context;
    struct tam_listing *listing;
    const struct tam_data_file *listed;
    struct tam_parquet_footer *footer;
};

struct fragment {
    const struct source *source;
    struct tam_file *file;
    const struct tam_parquet_footer *footer;
    size_t next_group;
};

static int blame(int status, const char *path, tamis_error *error)
{
    return tam_file_status(tam_blame(status, path, error), error);
}

static int describe(void *state, int64_t position, tamis_fragment_info *info, tamis_error *error)
{
    const struct source *source = state;

    (void)position;
    (void)error;
    tam_data_file_describe(source->listed, info);
    info->rows = source->footer->rows;
    return 0;
}

/* Looks at the first row group, as writers encrypt and compress all alike. */
static int check(void *state, int64_t position, const tamis_fragment_info *info,
                 const uint8_t *wanted, tamis_error *error)
{
    const struct tam_parquet_footer *footer = ((const struct source *)state)->footer;
    struct tam_parquet_chunk chunk;

    (void)position;
    for (size_t i = 0; footer->n_groups && i < footer->schema.n_leaves; i++) {
        const struct tam_parquet_leaf *leaf = &footer->schema.leaves[i];

        if (!wanted[leaf->nesting.path[leaf->nesting.depth - 1]->id])
            continue;
        TAM_TRY(blame(tam_parquet_check_calendar(footer, leaf, error), info->name, error));
        if (tam_parquet_chunk_of(footer, footer->groups, leaf, &chunk, error) == ENOTSUP)
            return blame(tam_parquet_blame(ENOTSUP, footer->groups, leaf, error), info->name,
                         error);
    }
    return 0;
}

static void close_fragment(void *state)
{
    struct fragment *fragment = state;

    tam_file_close(fragment->file);
    free(fragment);
}

static int open_fragment(void *state, struct tam_fragment *out, tamis_error *error)
{
    const struct source *source = state;
    struct fragment *fragment = malloc(sizeof *fragment);

    if (!fragment)
        return tam_out_of_memory(error);
    *fragment = (struct fragment){.source = source, .footer = source->footer};

    const int status = tam_data_file_open(out->info.context, &fragment->file, error);

    if (status)
        close_fragment(fragment);
    else
        out->state = fragment;
    return status;
}

/* A part is one row group, or as few as the bound on their number allows. */
static bool find_part(const struct tam_fragment *fragment, size_t part, struct tam_span *out)
{
    const struct tam_parquet_footer *footer = ((const struct fragment *)fragment->state)->footer;
    const size_t each = (footer->n_groups + TAM_MOST_PARTS - 1) / TAM_MOST_PARTS;

    if (part * each >= footer->n_groups)
        return false;

    const struct tam_parquet_row_group *first = &footer->groups[part * each];
    const struct tam_parquet_row_group *last =
        &footer->groups[TAM_MIN((part + 1) * each, footer->n_groups) - 1];

    *out = (struct tam_span){(size_t)first->first_row,
                             (size_t)(last->first_row + last->rows - first->first_row)};
    return true;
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

    if (source->footer)
        tam_release(&source->footer->ref);
    tam_listing_release(source->listing);
    free(source);
}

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
    .find_part = find_part,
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

static int read_schema(struct source *source, struct tam_file *file, struct ArrowSchema *out,
                       tamis_error *error)
{
    TAM_TRY(tam_kernels_init(&source->context.kernels, TAMIS_ISA_BEST, error));
    TAM_TRY(blame(tam_parquet_footer_read(file, source->context.pool,
                                          !source->listing->ignores_arrow_types, &source->footer,
                                          error),
                  source->listed->path, error));
    TAM_TRY(blame(tam_parquet_choose_units(&source->context, file, source->footer, error),
                  source->listed->path, error));
    if (source->context.spark_times)
        tam_parquet_mark_old_calendar(&source->footer->schema);
    return tam_field_export(&source->footer->schema.presented, out, error);
}

static int open_file(struct tam_listing *listing, const struct tam_data_file *listed,
                     struct tam_file *file, tamis_source **out, tamis_error *error)
{
    struct source *source = calloc(1, sizeof *source);
    struct ArrowSchema schema;

    if (!source)
        return tam_out_of_memory(error);
    tam_retain(&listing->ref);
    source->listing = listing;
    source->listed = listed;
    source->context.pool = listing->pool;
    source->context.max_buffer_size = (size_t)listing->options.max_buffer_size;
    source->context.spark_times = listing->options.spark_times;

    int status = read_schema(source, file, &schema, error);

    if (status) {
        close_source(source);
        return status;
    }

    /* The footer of a file that is all in memory keeps that alive. */
    const size_t bytes = sizeof *source + source->footer->arena.total +
                         (file->memory ? file->size : source->footer->stored.bytes.size);

    if (!(status = tam_source_new(&schema, 1, &reader, source, out, error))) {
        (*out)->state_bytes = bytes;
        (*out)->reader.is_remote = file->is_remote;
    }
    schema.release(&schema);
    return status;
}

static int has_magic(struct tam_file *file, uint64_t start, bool *out, tamis_error *error)
{
    uint8_t magic[PARQUET_MAGIC_SIZE] = {0};

    TAM_TRY(tam_file_copy(
        file, &(struct tam_transfer){{start, TAM_MIN(file->size, sizeof magic)}, magic}, 1, error));
    *out = !memcmp(magic, PARQUET_MAGIC, sizeof magic) ||
           !memcmp(magic, PARQUET_ENCRYPTED_MAGIC, sizeof magic);
    return 0;
}

/* By its start, so that a file which is cut short is reported as such. The end of a remote file is
 * needed anyway, so that is tried first. */
static int is_file(struct tam_file *file, bool *out, tamis_error *error)
{
    *out = false;
    if (file->is_remote && file->size >= PARQUET_MAGIC_SIZE)
        TAM_TRY(has_magic(file, file->size - PARQUET_MAGIC_SIZE, out, error));
    return *out ? 0 : has_magic(file, 0, out, error);
}

const struct tam_format tam_parquet_format = {
    .name = "Parquet",
    .is_file = is_file,
    .open_file = open_file,
    .reader = &reader,
};
