#include "formats/parquet/group.h"

#include <stdlib.h>

int tam_parquet_group_new(const struct tam_parquet_context *context, struct tam_file *file,
                          const struct tam_parquet_footer *footer,
                          const struct tam_parquet_row_group *rows, struct tam_parquet_group **out,
                          tamis_error *error)
{
    if (!(*out = calloc(1, sizeof **out + footer->schema.n_leaves * sizeof(void *))))
        return tam_out_of_memory(error);
    **out =
        (struct tam_parquet_group){context, file, footer, rows, .lock = PTHREAD_MUTEX_INITIALIZER};
    return 0;
}

void tam_parquet_group_free(struct tam_parquet_group *group)
{
    for (struct tam_parquet_column *column = group->opened, *next; column; column = next) {
        next = column->next;
        tam_parquet_column_free(column);
    }
    tam_parquet_inflaters_free(&group->inflaters);
    pthread_mutex_destroy(&group->lock);
    free(group);
}

/* On remote storage, an index or a Bloom filter takes a round trip, and a chunk then takes several.
 * That pays only for at least this many bytes that they might spare. */
#define WORTH_A_ROUND_TRIP ((uint64_t)4 << 20)

static void forget_costly_metadata(struct tam_parquet_origin *origin)
{
    struct tam_parquet_chunk *chunk = &origin->chunk;

    if (chunk->pages.size < WORTH_A_ROUND_TRIP)
        chunk->offset_index = chunk->column_index = (struct tam_extent){0};
    if (origin->file->size / origin->footer->n_groups < WORTH_A_ROUND_TRIP)
        chunk->bloom_filter = 0;
}

static int open_column(struct tam_parquet_group *group, const struct tam_parquet_leaf *leaf,
                       struct tam_parquet_column **out, tamis_error *error)
{
    struct tam_parquet_origin origin = {group->file, group->footer, group->rows, &group->inflaters,
                                        .leaf = leaf};

    TAM_TRY(tam_parquet_chunk_of(group->footer, group->rows, leaf, &origin.chunk, error));
    if (group->file->is_remote)
        forget_costly_metadata(&origin);
    TAM_TRY(tam_parquet_column_new(&origin, out, error));
    (*out)->next = group->opened;
    group->opened = *out;
    return 0;
}

int tam_parquet_group_column(struct tam_parquet_group *group, const struct tam_parquet_leaf *leaf,
                             struct tam_parquet_column **out, tamis_error *error)
{
    struct tam_parquet_column **slot = &group->columns[leaf - group->footer->schema.leaves];

    pthread_mutex_lock(&group->lock);

    const int status = *slot ? 0 : open_column(group, leaf, slot, error);

    *out = *slot;
    pthread_mutex_unlock(&group->lock);
    return status;
}

int tam_parquet_group_walk(struct tam_parquet_group *group, const struct tam_parquet_leaf *leaf,
                           struct tam_parquet_pass *pass)
{
    struct tam_parquet_column *column;

    TAM_TRY(tam_parquet_group_column(group, leaf, &column, pass->decoder->error));
    return tam_parquet_column_walk(column, pass);
}

void tam_parquet_group_retire(struct tam_parquet_group *group, uint64_t end)
{
    pthread_mutex_lock(&group->lock);

    struct tam_parquet_column *column = group->opened;

    pthread_mutex_unlock(&group->lock);
    for (; column; column = column->next)
        tam_parquet_column_retire(column, end);
}

/* Hints at the dictionary and the pages that hold some rows, or without an index at all pages. */
static bool hint_pages(const struct tam_parquet_group *group, struct tam_parquet_column *column,
                       struct tam_span rows)
{
    const struct tam_parquet_chunk *chunk = &column->origin.chunk;
    struct tam_parquet_directory *directory = &column->directory;
    struct tam_decoder decoder = tam_parquet_decoder(group, NULL);

    if (!chunk->offset_index.size)
        return tam_file_hint(group->file, chunk->pages);
    pthread_mutex_lock(&column->lock);
    if (!tam_parquet_directory_reach(directory, &decoder, &column->origin, 0, 0) &&
        directory->is_indexed) {
        const uint64_t start = chunk->pages.start;

        tam_file_hint(group->file,
                      (struct tam_extent){start, directory->places->extent.start - start});
        for (size_t i = tam_parquet_directory_seek(directory, rows.start);
             i < directory->count && directory->places[i].first_row < rows.start + rows.length; i++)
            tam_file_hint(group->file, directory->places[i].extent);
    }
    pthread_mutex_unlock(&column->lock);
    return true;
}

bool tam_parquet_group_hint(struct tam_parquet_group *group, struct tam_span rows,
                            const uint8_t *wanted)
{
    const struct tam_parquet_schema *schema = &group->footer->schema;
    struct tam_parquet_column *column;
    bool is_fetching = false;

    for (size_t i = 0; i < schema->n_leaves; i++) {
        const struct tam_nesting *nesting = &schema->leaves[i].nesting;

        if (wanted[nesting->path[nesting->depth - 1]->id] &&
            !tam_parquet_group_column(group, &schema->leaves[i], &column, NULL))
            is_fetching |= group->file->is_remote
                               ? hint_pages(group, column, rows)
                               : tam_file_hint_rows(group->file, column->origin.chunk.pages,
                                                    (uint64_t)group->rows->rows, rows.start,
                                                    rows.start + rows.length);
    }
    return is_fetching;
}

int tam_parquet_blame(int status, const struct tam_parquet_row_group *rows,
                      const struct tam_parquet_leaf *leaf, tamis_error *error)
{
    struct tam_text name = {0};

    if (!status)
        return 0;
    for (size_t i = 0; i < leaf->nesting.depth; i++)
        tam_text_printf(&name, "%s%s", i ? "." : "", leaf->nesting.path[i]->name);
    tam_error_prefix(error, "row group %zu, column \"%s\"", rows->number, tam_text_string(&name));
    tam_text_free(&name);
    return status;
}
