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

static int open_column(struct tam_parquet_group *group, const struct tam_parquet_leaf *leaf,
                       struct tam_parquet_column **out, tamis_error *error)
{
    struct tam_parquet_origin origin = {group->file, group->footer, group->rows, &group->inflaters,
                                        .leaf = leaf};

    TAM_TRY(tam_parquet_chunk_of(group->footer, group->rows, leaf, &origin.chunk, error));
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
            is_fetching |= tam_file_hint_rows(group->file, column->origin.chunk.pages,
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
