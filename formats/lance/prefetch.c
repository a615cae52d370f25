#include "formats/lance/prefetch.h"

/* The share of a buffer is only an estimate, and a read takes whole chunks of up to this size. */
enum { REMOTE_MARGIN = 32 << 10 };

/* Hints at the rows [first, end) of a page. */
static bool hint_buffer(struct tam_file *file, struct tam_extent buffer, uint64_t rows,
                        uint64_t first, uint64_t end)
{
    if (!file->is_remote)
        return tam_file_hint_rows(file, buffer, rows, first, end);

    const uint64_t before = tam_share_of(buffer.size, first, rows);
    const uint64_t from = before - TAM_MIN(before, REMOTE_MARGIN);
    const uint64_t to = TAM_MIN(tam_share_of(buffer.size, end, rows) + REMOTE_MARGIN, buffer.size);

    return tam_file_hint(file, (struct tam_extent){buffer.start + from, to - from});
}

/* Hints at the rows [start, end) of a column of a file. */
static bool hint_pages(struct tam_file *file, const struct tam_lance_pages *pages, uint64_t start,
                       uint64_t end)
{
    bool is_fetching = false;

    for (size_t i = tam_lance_page_of(pages, start);
         i < pages->count && pages->pages[i].start < end; i++) {
        const struct tam_lance_page *page = &pages->pages[i];
        const uint64_t first = TAM_MAX(start, page->start) - page->start;

        for (size_t j = 0; j < page->n_buffers; j++)
            is_fetching |=
                hint_buffer(file, page->buffers[j], page->rows, first, end - page->start);
    }
    return is_fetching;
}

static bool hint_column(struct tam_lance_prefetcher *prefetcher,
                        const struct tam_lance_column *column, uint64_t start, uint64_t end)
{
    bool is_fetching = false;

    for (size_t i = 0; i < column->field->n_ids; i++) {
        const struct tam_lance_place place = column->places[i];
        struct tam_lance_pages *pages = &prefetcher->pages[column->field->id + i];

        if (!column->wanted[i] || !place.file || place.file->stored->memory)
            continue;
        if (!pages->pages &&
            tam_lance_file_pages(place.file, place.column, &prefetcher->arena, pages, NULL))
            pages->count = 0;
        /* In 2.0 the pages of a list's child count its items, so its rows are taken in proportion.
         */
        is_fetching |=
            hint_pages(place.file->stored, pages, tam_share_of(pages->rows, start, column->rows),
                       tam_share_of(pages->rows, end, column->rows));
    }
    return is_fetching;
}

bool tam_lance_prefetch(struct tam_lance_prefetcher *prefetcher, int64_t start, size_t rows,
                        const uint8_t *wanted)
{
    const struct tam_field *schema = prefetcher->schema;
    bool is_fetching = false;

    if (!prefetcher->pages)
        prefetcher->pages =
            tam_arena_alloc(&prefetcher->arena, schema->n_ids, sizeof *prefetcher->pages);
    for (size_t i = 0; prefetcher->pages && i < schema->n_children; i++) {
        const uint8_t *fields = wanted + schema->children[i].id;
        const struct tam_lance_column *column =
            *fields ? tam_lance_reader_column(prefetcher->reader, i, fields) : NULL;

        if (column)
            is_fetching |= hint_column(prefetcher, column, (uint64_t)start, (uint64_t)start + rows);
    }
    return is_fetching;
}
