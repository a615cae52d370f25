/* What the source asks of a file format: to read one top-level column of one fragment. */
#ifndef TAMIS_FORMATS_LANCE_COLUMN_H
#define TAMIS_FORMATS_LANCE_COLUMN_H

#include <tamis/source.h>

#include "arrow/array.h"
#include "dispatch/dispatch.h"
#include "encoding/block.h"
#include "formats/io/storage.h"
#include "formats/lance/file.h"

struct tam_lance_context {
    const struct tam_storage *storage;
    struct tamis_kernels kernels;
    struct tam_pool *pool;
    size_t max_buffer_size;
};

/* A decoder for one request. It has no scratch space until tam_decoder_begin(). */
static inline struct tam_decoder tam_lance_decoder(const struct tam_lance_context *context,
                                                   const tamis_read_request *request,
                                                   tamis_error *error)
{
    return (struct tam_decoder){&context->kernels, context->pool, error,
                                .max_buffer_size = context->max_buffer_size,
                                .budget = tam_budget_of(request)};
}

/* Where a field is stored. `file` is NULL for one without a column of its own:
 * - what lies below a fixed-size list of anything but structs, or below a packed struct;
 * - from 2.1 on, a parent other than a packed struct;
 * - a field that was added after the fragment was written, and is all null. */
struct tam_lance_place {
    const struct tam_lance_file *file;
    uint32_t column;
};

/* All of it outlives the reader. At least one field has a place, and the files that hold them are
 * all of 2.0 or all of later formats. */
struct tam_lance_column {
    const struct tam_lance_context *context;
    const struct tam_field *field;
    uint64_t rows; /* of the fragment, with the deleted ones; the pages may claim otherwise */
    /* Both have an entry for each field, at `id - field->id`. A struct may be wanted without any
     * of its children, for its nulls. */
    const struct tam_lance_place *places;
    const uint8_t *wanted;
};

/* The source puts the path and the column's name in front of a failure's message. */
struct tam_lance_format {
    /* Reads the metadata of the wanted fields and no page's data, as it also serves to check each
     * fragment before a scan. ENOTSUP for an unknown encoding. The arena is the reader's alone, and
     * holds all that it keeps until the first read. */
    int (*open)(const struct tam_lance_column *column, struct tam_arena *arena, void **reader,
                tamis_error *error);
    /* From several threads at once. The request is for one or more of the fragment's rows, and its
     * `wanted` is the column's. *out starts zeroed; on failure the source releases it. */
    int (*read)(void *reader, const tamis_read_request *request, struct ArrowArray *out,
                tamis_error *error);
    /* Visits the blocks of one wanted leaf that hold a row of `request->needed`, or declines. */
    int (*read_blocks)(void *reader, const tamis_read_request *request,
                       struct tam_block_request *blocks, tamis_error *error);
    /* Lets go of what reads have cached. The reader may then be read again, or its arena freed. */
    void (*forget)(void *reader);
};

const struct tam_lance_format *tam_lance_format_of(enum tam_lance_version version);

/* An array of any of Lance's types in which every row is null. The caller releases it, also after
 * a failure. */
TAM_MUST_USE int tam_lance_nulls(const struct tam_lance_context *context,
                                 const struct tam_field *field, size_t rows, struct ArrowArray *out,
                                 tamis_error *error);

#endif
