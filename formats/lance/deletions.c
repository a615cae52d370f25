#include "formats/lance/deletions.h"

#include <inttypes.h>

#include "formats/ipc/column.h"
#include "formats/ipc/reader.h"
#include "formats/lance/roaring.h"

enum { BLOCK_WORDS = 1024, BLOCK_ROWS = 64 * BLOCK_WORDS };

struct marks {
    struct tam_lance_deleted *deleted;
    uint64_t rows, count;
    bool is_out_of_memory;
};

static void mark(void *state, uint32_t row)
{
    struct marks *marks = state;
    const uint64_t bit = UINT64_C(1) << row % 64;
    uint64_t **block = &marks->deleted->blocks[row / BLOCK_ROWS];

    if (!*block && !(*block = tam_arena_alloc(&marks->deleted->arena, BLOCK_WORDS, sizeof bit))) {
        marks->is_out_of_memory = true;
        return;
    }

    uint64_t *word = *block + row / 64 % BLOCK_WORDS;

    marks->count += !(*word & bit);
    *word |= bit;
}

static int mark_array(const struct ArrowArray *array, struct marks *marks, tamis_error *error)
{
    if (array->null_count && array->buffers[0])
        return TAM_FAIL(error, EINVAL, "a deleted row is null");
    for (int64_t i = 0; i < array->length; i++) {
        const uint64_t row = tam_load_uint(array->buffers[1], (size_t)(array->offset + i), 4);

        if (row >= marks->rows)
            return TAM_FAIL(error, EINVAL, "it deletes row %" PRIu64 " of only %" PRIu64, row,
                            marks->rows);
        mark(marks, (uint32_t)row);
    }
    return 0;
}

static int mark_batches(struct tam_ipc_reader *reader, struct marks *marks, tamis_error *error)
{
    const struct tam_field *root = reader->schema.root, *column = root->children;

    if (root->n_children != 1 || column->dictionary ||
        (strcmp(column->format, "I") != 0 && strcmp(column->format, "i") != 0))
        return TAM_FAIL(error, EINVAL, "it does not have one column of 32-bit integers");
    for (;;) {
        struct tam_ipc_batch *batch;
        struct ArrowArray array = {0};

        TAM_TRY(tam_ipc_reader_next(reader, &batch, error));
        if (!batch)
            return 0;

        int status = tam_ipc_read_whole(batch, &array, error);

        if (!status)
            status = mark_array(&array, marks, error);
        tam_array_release(&array);
        tam_ipc_batch_release(batch);
        TAM_TRY(status);
    }
}

static int mark_arrow(const struct tam_lance_fragment *fragment, struct tam_file *file,
                      struct marks *marks, tamis_error *error)
{
    const struct tam_lance_context *ours = &fragment->dataset->context;
    const struct tam_ipc_context context = {ours->kernels, ours->pool, ours->max_buffer_size};
    struct tam_ipc_reader *reader;

    tam_retain(&file->ref);
    TAM_TRY(tam_ipc_reader_open(&context, tam_input_of(file), &reader, error));

    const int status = mark_batches(reader, marks, error);

    tam_ipc_reader_close(reader);
    return status;
}

static int mark_file(const struct tam_lance_fragment *fragment, struct marks *marks,
                     tamis_error *error)
{
    const char *path = fragment->deletions;
    struct tam_file *file;

    TAM_TRY(tam_storage_load(fragment->dataset->context.storage, path, &file, error));

    int status = tam_lance_pin(fragment, fragment->n_files, path, &file->info, error);

    if (!status && (status = fragment->deletion_kind == TAM_LANCE_DELETED_ARROW
                                 ? mark_arrow(fragment, file, marks, error)
                                 : tam_lance_roaring_visit(tam_file_bytes(file), marks->rows, mark,
                                                           marks, error)))
        tam_error_prefix(error, "%s", path);
    tam_file_close(file);
    return tam_file_status(status, error);
}

static int mark_inline(const struct tam_lance_fragment *fragment, struct marks *marks,
                       tamis_error *error)
{
    const int status =
        tam_lance_roaring_visit(fragment->inline_deletions, marks->rows, mark, marks, error);

    if (status)
        tam_error_prefix(error, "%s: the deletions of fragment %" PRId64, fragment->deletions,
                         fragment->id);
    return tam_file_status(status, error);
}

int tam_lance_deletions_read(const struct tam_lance_fragment *fragment, uint64_t rows,
                             struct tam_lance_deleted *out, tamis_error *error)
{
    struct marks marks = {.deleted = out, .rows = rows};

    /* Applying looks at the word after the last. */
    out->blocks =
        tam_arena_alloc(&out->arena, tam_words(rows) / BLOCK_WORDS + 1, sizeof *out->blocks);
    if (!out->blocks)
        return tam_out_of_memory(error);
    TAM_TRY((fragment->deletion_kind == TAM_LANCE_DELETED_INLINE ? mark_inline : mark_file)(
        fragment, &marks, error));
    if (marks.is_out_of_memory)
        return tam_out_of_memory(error);
    if (fragment->deleted_rows != TAMIS_UNKNOWN && marks.count != (uint64_t)fragment->deleted_rows)
        return TAM_FAIL(error, EINVAL,
                        "%s: it deletes %" PRIu64 " rows, but the manifest says %" PRId64,
                        fragment->deletions, marks.count, fragment->deleted_rows);
    return 0;
}

static uint64_t word_at(const struct tam_lance_deleted *deleted, size_t word)
{
    const uint64_t *block = deleted->blocks[word / BLOCK_WORDS];

    return block ? block[word % BLOCK_WORDS] : 0;
}

void tam_lance_deletions_apply(const struct tam_lance_deleted *deleted, size_t start, size_t rows,
                               uint64_t *bitmap)
{
    const size_t first = start / 64, shift = start % 64;
    uint64_t low = word_at(deleted, first);

    for (size_t i = 0; i < tam_words(rows); i++) {
        const uint64_t high = word_at(deleted, first + i + 1);

        bitmap[i] &= ~(low >> shift | high << 1 << (63 - shift));
        low = high;
    }
}
