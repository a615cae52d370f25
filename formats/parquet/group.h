/* An open row group, which is a chunk to a scan. It opens each column when that is first needed.
 * The functions that take a group may be called from several threads at once. Their messages name
 * the row group and the column, but not the file. */
#ifndef TAMIS_FORMATS_PARQUET_GROUP_H
#define TAMIS_FORMATS_PARQUET_GROUP_H

#include "formats/parquet/column.h"

/* What all files of a source share. */
struct tam_parquet_context {
    struct tamis_kernels kernels;
    struct tam_pool *pool;
    size_t max_buffer_size;
    bool spark_times; /* as in tamis_open_options */
};

struct tam_parquet_group {
    const struct tam_parquet_context *context;
    struct tam_file *file;
    const struct tam_parquet_footer *footer;
    const struct tam_parquet_row_group *rows;

    struct tam_parquet_inflaters inflaters;
    pthread_mutex_t lock;
    struct tam_parquet_column *opened;    /* a list */
    struct tam_parquet_column *columns[]; /* for each leaf, or NULL */
};

/* Borrows all that it is given. */
TAM_MUST_USE int tam_parquet_group_new(const struct tam_parquet_context *context,
                                       struct tam_file *file,
                                       const struct tam_parquet_footer *footer,
                                       const struct tam_parquet_row_group *rows,
                                       struct tam_parquet_group **out, tamis_error *error);
void tam_parquet_group_free(struct tam_parquet_group *group);

/* The column lasts as long as the group. A message names neither. */
TAM_MUST_USE int tam_parquet_group_column(struct tam_parquet_group *group,
                                          const struct tam_parquet_leaf *leaf,
                                          struct tam_parquet_column **out, tamis_error *error);

/* Opens a column, and walks its pages. */
TAM_MUST_USE int tam_parquet_group_walk(struct tam_parquet_group *group,
                                        const struct tam_parquet_leaf *leaf,
                                        struct tam_parquet_pass *pass);

/* Lets go of the pages that have no row from `end` on. */
void tam_parquet_group_retire(struct tam_parquet_group *group, uint64_t end);

/* Hints at the bytes of some rows, in the fields whose ids are flagged. Returns whether the storage
 * had to start fetching. */
bool tam_parquet_group_hint(struct tam_parquet_group *group, struct tam_span rows,
                            const uint8_t *wanted);

/* Returns `status`. If that is a failure, puts the row group and the column before its message. */
int tam_parquet_blame(int status, const struct tam_parquet_row_group *rows,
                      const struct tam_parquet_leaf *leaf, tamis_error *error);

/* A decoder without scratch space or a budget. */
static inline struct tam_decoder tam_parquet_decoder(const struct tam_parquet_group *group,
                                                     tamis_error *error)
{
    const struct tam_parquet_context *context = group->context;
    struct tam_decoder decoder = tam_decoder_unlimited(&context->kernels, context->pool, error);

    decoder.max_buffer_size = context->max_buffer_size;
    return decoder;
}

/* These two are `read` and `read_blocks` of struct tam_source_reader. */
TAM_MUST_USE int tam_parquet_read(struct tam_parquet_group *group,
                                  const tamis_read_request *request, struct ArrowArray *out,
                                  tamis_error *error);
TAM_MUST_USE int tam_parquet_read_blocks(struct tam_parquet_group *group,
                                         const tamis_read_request *request,
                                         struct tam_block_request *blocks, tamis_error *error);

#endif
