/* The full-zip layout, for large values: each entry is a word that holds both its levels, and then
 * its value, if it has one. */
#include "base/mask.h"
#include "base/varint.h"
#include "formats/lance/v21/read.h"

/* Rows, and entries, at a time. */
#define BATCH 4096

struct unzipper {
    struct tam_v21_read *read;
    struct tam_slice starts; /* of the rows from read->start on, unless all are of one size */
    size_t n_levels;         /* in the scratch, and not yet in the shape */
};

static int flush_levels(struct unzipper *u)
{
    const struct tam_v21_read *read = u->read;
    const struct tam_levels levels = {read->leaf->nesting.max_rep ? read->decoder->scratch->rep
                                                                  : NULL,
                                      read->decoder->scratch->def, .n = u->n_levels};

    u->n_levels = 0;
    return tam_v21_add_levels(read, levels, NULL);
}

/* The validity of each list's items comes first, in whole bytes. */
static int add_fixed(const struct tam_v21_read *read, const uint8_t *value)
{
    const struct tam_v21_encoding *encoding = &read->page->values;
    struct tam_block block = {.has_null_items = encoding->form == TAM_V21_NULLS};

    for (size_t i = 0, items = 1; i < encoding->n_lists; i++) {
        items *= encoding->lists[i].size;
        if (encoding->lists[i].has_validity) {
            block.item_validity[i] = value;
            value += (items + 7) / 8;
        }
    }
    block.data.data = encoding->form == TAM_V21_NULLS ? NULL : value;
    return tam_values_add(read->values, &block, tam_all_rows(0, 1));
}

static int cut_short(const struct tam_v21_read *read)
{
    return tam_corrupt(read->decoder, "a zipped value runs past the end of its row");
}

/* A null takes its full width among values of fixed width, and no bytes among variable ones. */
static int take_value(const struct tam_v21_read *read, struct tam_byte_reader *reader, bool is_null)
{
    const struct tam_v21_page *page = read->page;
    const bool is_string = page->values.form == TAM_V21_VARIABLE;

    if (page->zip.is_variable && is_null)
        return read->values ? tam_values_add_blanks(read->values, 1) : 0;

    struct tam_bytes value = tam_take(reader, page->zip.value_width);

    if (page->zip.is_variable && !reader->broken)
        value = tam_take(reader, tam_load_uint(value.data, 0, page->zip.value_width));
    if (reader->broken)
        return cut_short(read);
    if (!read->values)
        return 0;
    if (page->packing.fields)
        TAM_TRY(tam_v21_unpack_value(read->decoder, &page->packing, &value));
    if (page->zip.has_wide_booleans)
        return add_fixed(read, &(uint8_t){*value.data != 0});
    if (!is_string)
        return add_fixed(read, value.data);
    if (value.size)
        TAM_TRY(tam_v21_inflate(read->decoder, read->inflater, &page->values, &value));
    return tam_values_add_string(read->values, read->index->fsst, value);
}

/* Where a row lies in the page's data. */
static uint64_t row_start(const struct unzipper *u, uint64_t row)
{
    const struct tam_v21_page *page = u->read->page;

    if (!page->zip.start_width)
        return row * (page->zip.control_width + page->zip.value_width);
    return tam_load_uint(u->starts.bytes.data, row - u->read->start, page->zip.start_width);
}

static int unzip_rows(struct unzipper *u, uint64_t first, size_t n)
{
    const struct tam_v21_read *read = u->read;
    const struct tam_v21_page *page = read->page;
    const uint64_t start = row_start(u, first), end = row_start(u, first + n);
    const size_t width = page->zip.control_width;
    const uint16_t visible = page->layers[read->leaf->nesting.depth - 1].visible;
    const bool takes_no_room = !width && !page->zip.value_width; /* all items are null */
    size_t started = 0;

    for (struct tam_byte_reader reader = {.rest = {tam_v21_data_at(read, start), end - start}};
         takes_no_room ? started < n : reader.rest.size > 0;) {
        const struct tam_bytes control = tam_take(&reader, width);
        const uint64_t word = control.size ? tam_load_uint(control.data, 0, width) : 0;
        const uint64_t rep = word >> page->zip.def_bits, def = word - (rep << page->zip.def_bits);

        started += rep == read->leaf->nesting.max_rep;
        if (reader.broken)
            return cut_short(read);
        if (!started || rep > read->leaf->nesting.max_rep || def > page->max_def)
            return tam_corrupt(read->decoder, "a zipped level is out of range");
        read->decoder->scratch->rep[u->n_levels] = (uint16_t)rep;
        read->decoder->scratch->def[u->n_levels] = (uint16_t)def;
        if (++u->n_levels == BATCH)
            TAM_TRY(flush_levels(u));
        if (def <= visible)
            TAM_TRY(take_value(read, &reader, def != 0));
    }
    return started == n ? 0 : tam_corrupt(read->decoder, "zipped rows do not match their index");
}

static int unzip_batch(struct unzipper *u, uint64_t first, struct tam_rows rows)
{
    const struct tam_v21_read *read = u->read;

    for (size_t done = 0, from = 0, to = rows.length; done < rows.length; done = to) {
        if (rows.mask) {
            to = done;
            tam_next_run(rows.mask, rows.length, &from, &to);
        }
        if (read->keeps_rows && from > done) {
            TAM_TRY(flush_levels(u));
            TAM_TRY(tam_v21_skip_rows(read, from - done));
        }
        if (from < to)
            TAM_TRY(unzip_rows(u, first + from, to - from));
    }
    return flush_levels(u);
}

/* Whether the page is nothing but its items, end to end. */
static bool is_plain(const struct tam_v21_page *page)
{
    return page->values.form == TAM_V21_FLAT && !page->zip.control_width &&
           !page->zip.is_variable && !page->zip.has_wide_booleans &&
           tam_v21_count_buffers(&page->values) == 1;
}

static int copy_batch(const struct tam_v21_read *read, uint64_t first, struct tam_rows rows,
                      bool copies_values)
{
    if (read->keeps_rows)
        rows = tam_all_rows(0, rows.length);
    rows.start = first - read->start;
    TAM_TRY(tam_v21_add_levels(read, (struct tam_levels){.n = rows.length}, rows.mask));
    if (!copies_values)
        return 0;
    return tam_values_add(read->values, &(struct tam_block){.data = read->data.bytes}, rows);
}

static int fetch_starts(struct unzipper *u)
{
    const struct tam_v21_read *read = u->read;
    const struct tam_v21_page *page = read->page;
    const size_t width = page->zip.start_width;
    const struct tam_extent extent = {page->zip.starts.start + read->start * width,
                                      (read->end - read->start + 1) * width};

    TAM_TRY(tam_lance_file_read(read->leaf->file, extent, &u->starts, read->decoder->error));

    bool is_sound = row_start(u, read->end) <= page->data.size;

    for (uint64_t row = read->start; row < read->end; row++)
        is_sound &= row_start(u, row) <= row_start(u, row + 1);
    return is_sound ? 0 : tam_corrupt(read->decoder, "the index of zipped rows is out of range");
}

static uint64_t start_of_masked_row(const void *context, size_t bit)
{
    const struct unzipper *u = context;

    return row_start(u, u->read->start + (bit - u->read->mask_offset)) - u->read->data_start;
}

static int fetch_rows(struct unzipper *u)
{
    struct tam_v21_read *read = u->read;
    struct tam_sparse_read sparse;

    if (read->page->zip.start_width)
        TAM_TRY(fetch_starts(u));
    TAM_TRY(tam_v21_begin_data(read, row_start(u, read->start), row_start(u, read->end), &sparse));
    tam_sparse_add_rows(&sparse, read->mask, read->mask_offset,
                        read->mask_offset + (read->end - read->start), start_of_masked_row, u);
    return tam_sparse_end(&sparse, &read->data);
}

static int read_rows(struct unzipper *u)
{
    const struct tam_v21_read *read = u->read;
    const struct tam_v21_page *page = read->page;
    const bool borrows = is_plain(page) && read->values && read->values->width && read->is_alone &&
                         (!read->mask || read->keeps_rows);

    if (read->values || !is_plain(page))
        TAM_TRY(fetch_rows(u));
    if (borrows)
        tam_values_borrow(read->values, read->data.bytes.data, read->end - read->start,
                          read->data.owner);
    for (uint64_t row = read->start; row < read->end; row += BATCH) {
        const struct tam_rows rows = tam_v21_rows_at(read, row, TAM_MIN(read->end - row, BATCH));

        TAM_TRY(is_plain(page) ? copy_batch(read, row, rows, read->values && !borrows)
                               : unzip_batch(u, row, rows));
    }
    return 0;
}

int tam_v21_read_full_zip(struct tam_v21_read *read)
{
    struct unzipper u = {.read = read};

    read->data = (struct tam_slice){0};

    const int status = read_rows(&u);

    tam_release(read->data.owner);
    tam_release(u.starts.owner);
    return status;
}
