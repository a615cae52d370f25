#include "formats/io/file.h"

#include <stdlib.h>

#include "base/mask.h"

/* The system copies fastest when both sides lie alike within a cache line. */
enum { CACHE_LINE = 64 };

static void destroy_adopted(struct tam_ref *ref)
{
    struct tam_file *file = (struct tam_file *)ref;

    free((void *)file->memory);
    free(file);
}

int tam_file_adopt(struct tam_bytes bytes, const struct tam_file_info *info, struct tam_file **out,
                   tamis_error *error)
{
    struct tam_file *file = malloc(sizeof *file);

    if (!file) {
        free((void *)bytes.data);
        return tam_out_of_memory(error);
    }
    *file = (struct tam_file){.info = *info, .size = bytes.size, .memory = bytes.data};
    tam_ref_init(&file->ref, destroy_adopted);
    *out = file;
    return 0;
}

int tam_file_load(struct tam_file **file, tamis_error *error)
{
    struct tam_file *open = *file;

    if (open->memory)
        return 0;

    const struct tam_transfer all = {{0, open->size}, malloc(TAM_MAX(open->size, 1))};
    const int status = all.to ? tam_file_copy(open, &all, 1, error) : tam_out_of_memory(error);

    if (status) {
        free(all.to);
        return status;
    }
    TAM_TRY(tam_file_adopt((struct tam_bytes){all.to, open->size}, &open->info, file, error));
    tam_file_close(open);
    return 0;
}

int tam_file_copy(struct tam_file *file, const struct tam_transfer *transfers, size_t n,
                  tamis_error *error)
{
    if (!file->memory)
        return n ? file->read(file, transfers, n, error) : 0;
    for (size_t i = 0; i < n; i++)
        memcpy(transfers[i].to, file->memory + transfers[i].from.start, transfers[i].from.size);
    return 0;
}

bool tam_file_hint(struct tam_file *file, struct tam_extent range)
{
    return !file->memory && file->hint && range.size && file->hint(file, range);
}

bool tam_file_hint_rows(struct tam_file *file, struct tam_extent span, uint64_t rows,
                        uint64_t first, uint64_t end)
{
    const uint64_t start = tam_share_of(span.size, first, rows);

    return tam_file_hint(
        file, (struct tam_extent){span.start + start, tam_share_of(span.size, end, rows) - start});
}

void tam_sparse_begin(struct tam_sparse_read *read, struct tam_file *file, struct tam_pool *pool,
                      struct tam_extent span, tamis_error *error)
{
    const size_t lead = span.start % CACHE_LINE;
    struct tam_buffer *buffer;

    /* Member by member, as most of the queue is never used. */
    read->file = file;
    read->error = error;
    read->status = 0;
    read->span = span;
    read->slice = (struct tam_slice){0};
    read->n_queued = 0;
    if (file->memory) {
        tam_retain(&file->ref);
        read->slice = (struct tam_slice){{file->memory + span.start, span.size}, &file->ref};
    } else if (!(read->status = tam_buffer_new(pool, lead + span.size, &buffer, error))) {
        read->slice = (struct tam_slice){{(uint8_t *)buffer->data + lead, span.size}, &buffer->ref};
    }
}

static void flush(struct tam_sparse_read *read)
{
    if (!read->status)
        read->status = tam_file_copy(read->file, read->queue, read->n_queued, read->error);
    read->n_queued = 0;
}

void tam_sparse_add(struct tam_sparse_read *read, uint64_t start, uint64_t end)
{
    if (start >= end || read->status || read->file->memory)
        return;

    const struct tam_extent part = {read->span.start + start, end - start};

    if (read->n_queued) {
        struct tam_extent *last = &read->queue[read->n_queued - 1].from;

        if (part.start - last->start <= last->size + read->file->gap) {
            last->size = part.start + part.size - last->start;
            return;
        }
    }
    if (read->n_queued == TAM_COUNT(read->queue))
        flush(read);
    read->queue[read->n_queued++] =
        (struct tam_transfer){part, (uint8_t *)read->slice.bytes.data + start};
}

void tam_sparse_add_rows(struct tam_sparse_read *read, const uint64_t *mask, size_t first,
                         size_t end, uint64_t (*start_of)(const void *context, size_t row),
                         const void *context)
{
    const size_t gap = read->file->gap;

    if (!mask || read->file->memory || read->span.size <= gap) {
        tam_sparse_add(read, 0, read->span.size);
        return;
    }

    /* Each wanted row is read with the `stride` rows from it on, whose bits are not looked at. So a
     * dense mask costs no more than its bytes, however short its runs. */
    const size_t stride = (end - first) / (read->span.size / TAM_MAX(gap / 2, 1)) + 1;

    for (size_t row = tam_next_set(mask, first, end), next; row < end;
         row = tam_next_set(mask, next, end)) {
        next = TAM_MIN(row + stride, end);
        tam_sparse_add(read, start_of(context, row), start_of(context, next));
    }
}

int tam_sparse_end(struct tam_sparse_read *read, struct tam_slice *out)
{
    flush(read);
    if (read->status)
        tam_release(read->slice.owner);
    *out = read->status ? (struct tam_slice){0} : read->slice;
    return read->status;
}

static uint64_t start_of_fixed_row(const void *row_size, size_t row)
{
    return row * *(const uint64_t *)row_size;
}

int tam_file_read_rows(struct tam_file *file, struct tam_pool *pool, struct tam_extent span,
                       const uint64_t *mask, size_t rows, struct tam_slice *out, tamis_error *error)
{
    const uint64_t row_size = mask ? span.size / rows : 0;
    struct tam_sparse_read read;

    tam_sparse_begin(&read, file, pool, span, error);
    tam_sparse_add_rows(&read, mask, 0, rows, start_of_fixed_row, &row_size);
    return tam_sparse_end(&read, out);
}

struct offsets {
    const void *values;
    size_t width;
};

static uint64_t start_of_string(const void *context, size_t row)
{
    const struct offsets *offsets = context;

    return tam_load_uint(offsets->values, row, offsets->width);
}

int tam_file_read_strings(struct tam_file *file, struct tam_pool *pool, struct tam_extent span,
                          const uint64_t *mask, size_t rows, const void *offsets, size_t width,
                          struct tam_slice *out, tamis_error *error)
{
    struct tam_sparse_read read;

    tam_sparse_begin(&read, file, pool, span, error);
    tam_sparse_add_rows(&read, mask, 0, rows, start_of_string, &(struct offsets){offsets, width});
    return tam_sparse_end(&read, out);
}

int tam_file_read(struct tam_file *file, struct tam_pool *pool, struct tam_extent range,
                  struct tam_slice *out, tamis_error *error)
{
    return tam_file_read_rows(file, pool, range, NULL, 0, out, error);
}
