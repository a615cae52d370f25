/* The layouts that are read a chunk at a time: mini-block and constant. */
#include "base/mask.h"
#include "base/varint.h"
#include "encoding/pick.h"
#include "formats/lance/v21/read.h"

/* A mini-block chunk, taken apart. */
struct parts {
    size_t n_levels;
    struct tam_bytes rep, def, values[TAM_V21_MOST_BUFFERS];
};

static struct tam_bytes take_padded(struct tam_byte_reader *body, size_t size)
{
    const struct tam_bytes part = tam_take(body, size);

    tam_take(body, -size % 8);
    return part;
}

/* Its header has the number of levels and the size of each part. All are padded to 8 bytes. */
static int take_apart(const struct tam_v21_read *read, const struct tam_v21_chunk *chunk,
                      struct parts *out)
{
    const struct tam_v21_page *page = read->page;
    const size_t n_buffers = tam_v21_count_buffers(&page->values), width = page->mini.size_width;
    const size_t n_words = 1 + (size_t)(page->rep.form != 0) + (page->def.form != 0);
    struct tam_byte_reader body = {
        .rest = {tam_v21_data_at(read, chunk->position), chunk[1].position - chunk->position}};
    const uint8_t *header = take_padded(&body, 2 * n_words + width * n_buffers).data;

    if (body.broken)
        return tam_corrupt(read->decoder, "a chunk is shorter than its header");
    out->n_levels = tam_load_uint(header, 0, 2);
    out->rep = take_padded(&body, page->rep.form ? tam_load_uint(header, 1, 2) : 0);
    out->def = take_padded(&body, page->def.form ? tam_load_uint(header, n_words - 1, 2) : 0);
    out->values[0] = (struct tam_bytes){header, 0};
    for (size_t i = 0; i < n_buffers; i++)
        out->values[i] = take_padded(&body, tam_load_uint(header + 2 * n_words, i, width));
    return body.broken ? tam_corrupt(read->decoder, "a chunk is shorter than its parts") : 0;
}

static int decode_stream(const struct tam_v21_read *read, const struct tam_v21_encoding *encoding,
                         struct tam_bytes bytes, size_t n, uint16_t *out)
{
    TAM_TRY(tam_v21_inflate(read->decoder, read->inflater, encoding, &bytes));
    return tam_v21_decode_levels(read->decoder, encoding, bytes, n, out);
}

static int decode_levels(const struct tam_v21_read *read, const struct parts *parts,
                         size_t n_values, struct tam_levels *out)
{
    const struct tam_v21_page *page = read->page;
    struct tam_decoder_scratch *scratch = read->decoder->scratch;

    if (page->is_blob && page->max_def) {
        *out = (struct tam_levels){NULL, scratch->def, .n = n_values};
        return tam_v21_blob_levels(read->decoder, parts->values[0], n_values, scratch->def);
    }
    *out = (struct tam_levels){page->rep.form ? scratch->rep : NULL,
                               page->def.form ? scratch->def : NULL, .n = parts->n_levels};
    if (page->rep.form)
        TAM_TRY(decode_stream(read, &page->rep, parts->rep, out->n, scratch->rep));
    if (page->def.form)
        TAM_TRY(decode_stream(read, &page->def, parts->def, out->n, scratch->def));
    return 0;
}

/* The n values of a chunk. */
static int find_block(const struct tam_v21_read *read, struct parts *parts, size_t n,
                      struct tam_block *out)
{
    const struct tam_v21_page *page = read->page;

    TAM_TRY(tam_v21_inflate(read->decoder, read->inflater, &page->values, parts->values));
    if (page->packing.fields)
        TAM_TRY(tam_v21_unpack_values(read->decoder, &page->packing, n, parts->values));
    TAM_TRY(tam_v21_block_of(read->decoder, &page->values, parts->values, n, out));
    if ((out->fsst = read->index->fsst))
        out->kind = TAM_BLOCK_FSST;
    if (page->has_dictionary)
        out->dictionary = &read->index->dictionary;
    return 0;
}

/* Appends some of a chunk's n values. */
static int add_values(const struct tam_v21_read *read, struct parts *parts, size_t n,
                      struct tam_rows rows)
{
    struct tam_block block;

    if (!read->values || !rows.count)
        return 0;
    if (read->page->is_blank)
        return tam_values_add_blanks(read->values, read->keeps_rows ? rows.length : rows.count);
    TAM_TRY(find_block(read, parts, n, &block));
    return read->keeps_rows ? tam_values_add_needed(read->values, &block, rows)
                            : tam_values_add(read->values, &block, rows);
}

/* Visits some rows of a block, the first of which is `row` of the page. `def` starts at that row.
 */
static int visit_rows(const struct tam_v21_read *read, const struct tam_block *block,
                      struct tam_rows rows, uint64_t row, const uint16_t *def)
{
    uint64_t *validity = def ? read->decoder->scratch->values : NULL;
    const struct tam_block_part part = {block, rows, validity,
                                        read->mask_offset + (row - read->start)};

    if (def)
        TAM_TRY(
            tam_levels_find_valid(read->decoder, def, rows.length, read->page->max_def, validity));
    return read->blocks->visit(read->blocks, read->decoder, &part);
}

static int miscounted(const struct tam_v21_read *read)
{
    return tam_corrupt(read->decoder, "the levels of a chunk do not match its rows and values");
}

/* Without lists, a row is an entry and a value. */
static int read_flat_chunk(const struct tam_v21_read *read, const struct tam_v21_chunk *chunk)
{
    const uint64_t first = TAM_MAX(chunk->row, read->start);
    struct tam_rows rows = tam_v21_rows_at(read, first, TAM_MIN(chunk[1].row, read->end) - first);
    struct tam_levels levels;
    struct tam_block block;
    struct parts parts;

    if (!rows.count)
        return tam_v21_skip_rows(read, rows.length);
    rows.start = first - chunk->row;
    TAM_TRY(take_apart(read, chunk, &parts));
    TAM_TRY(decode_levels(read, &parts, chunk->n_values, &levels));
    if (levels.def && levels.n != chunk->n_values)
        return miscounted(read);
    levels.def = levels.def ? levels.def + rows.start : NULL;
    levels.n = rows.length;
    if (read->blocks) {
        TAM_TRY(find_block(read, &parts, chunk->n_values, &block));
        return visit_rows(read, &block, rows, first, levels.def);
    }
    /* Without levels, only the number of rows matters, which saves counting them again. */
    if (!levels.def && !read->keeps_rows)
        levels.n = rows.count;
    TAM_TRY(tam_v21_add_levels(read, levels, read->keeps_rows || !levels.def ? NULL : rows.mask));
    return add_values(read, &parts, chunk->n_values, rows);
}

/* The selected rows among those that a chunk holds, wholly or in part. They count from the first
 * row that it holds. */
static struct tam_rows rows_in(const struct tam_v21_read *read, const struct tam_v21_chunk *chunk)
{
    const uint64_t own = chunk->row - chunk->continues, first = TAM_MAX(own, read->start);
    struct tam_rows rows = tam_v21_rows_at(read, first, TAM_MIN(chunk[1].row, read->end) - first);

    rows.start = first - own;
    return rows;
}

/* Sets *out to the mask of those rows' entries, or to NULL if that is all. */
static int find_entries(const struct tam_v21_read *read, const struct tam_v21_chunk *chunk,
                        struct tam_levels levels, struct tam_rows rows, const uint64_t **out)
{
    const struct tamis_kernels *kernels = read->decoder->kernels;
    const size_t n_rows = chunk[1].row - chunk->row + chunk->continues;
    uint64_t *mask = read->decoder->scratch->levels;
    uint32_t *starts = read->decoder->scratch->codes;

    TAM_TRY(tam_levels_find_rows(read->decoder, levels.rep, levels.n, read->leaf->nesting.max_rep,
                                 mask));
    if (!levels.n || tam_bit(mask, 0) == chunk->continues ||
        kernels->bitmap.count(mask, 0, levels.n) + chunk->continues != n_rows)
        return miscounted(read);
    *out = rows.count == n_rows ? NULL : mask;
    if (!*out)
        return 0;

    tam_set_bit(mask, 0);
    kernels->bitmap.indices(starts, mask, levels.n, 0);
    starts[n_rows] = (uint32_t)levels.n;
    starts += rows.start;
    memset(mask, 0, 8 * tam_words(levels.n));
    if (!rows.mask)
        tam_mask_assign(mask, starts[0], starts[rows.length], true);
    for (size_t from, to = 0; rows.mask && tam_next_run(rows.mask, rows.length, &from, &to);)
        tam_mask_assign(mask, starts[from], starts[to], true);
    return 0;
}

/* The values of the entries in a mask, or of all: a null or empty list has none. */
static int find_values(const struct tam_v21_read *read, struct tam_levels levels,
                       const uint64_t *entries, struct tam_rows *values)
{
    const struct tamis_kernels *kernels = read->decoder->kernels;
    struct tam_decoder_scratch *scratch = read->decoder->scratch;
    size_t n = levels.n;

    if (levels.def) {
        kernels->unpack.levels_up_to(scratch->test, levels.def, n,
                                     read->page->layers[read->leaf->nesting.depth - 1].visible);
        n = entries ? kernels->compact.bits(scratch->values, entries, 0, scratch->test, n)
                    : kernels->bitmap.count(scratch->test, 0, n);
    }
    if (n != values->length)
        return miscounted(read);
    if (entries) {
        values->mask = levels.def ? scratch->values : entries;
        values->count = kernels->bitmap.count(values->mask, 0, n);
    }
    return 0;
}

static int read_list_chunk(const struct tam_v21_read *read, const struct tam_v21_chunk *chunk)
{
    const struct tam_rows rows = rows_in(read, chunk);
    struct tam_rows values = tam_all_rows(0, chunk->n_values);
    struct tam_levels levels;
    const uint64_t *entries;
    struct parts parts;

    if (!rows.count)
        return 0;
    TAM_TRY(take_apart(read, chunk, &parts));
    TAM_TRY(decode_levels(read, &parts, chunk->n_values, &levels));
    TAM_TRY(find_entries(read, chunk, levels, rows, &entries));
    TAM_TRY(find_values(read, levels, entries, &values));
    TAM_TRY(tam_v21_add_levels(read, levels, entries));
    return add_values(read, &parts, chunk->n_values, values);
}

static struct tam_block constant_block(const struct tam_v21_read *read, size_t n)
{
    return (struct tam_block){
        .kind = TAM_BLOCK_CONSTANT, .count = n, .dictionary = &read->index->dictionary};
}

static int add_constants(const struct tam_v21_read *read, struct tam_levels levels,
                         const uint64_t *entries)
{
    TAM_TRY(tam_v21_add_levels(read, levels, entries));
    if (!read->values)
        return 0;

    const struct tam_bitmap *validity = tam_shape_leaf_validity(read->shape);
    const uint64_t *valid = (const uint64_t *)validity->words.data;
    const size_t end = validity->length;
    const struct tam_block block = constant_block(read, end - read->values->count);

    if (!read->page->has_dictionary)
        return tam_values_add_blanks(read->values, block.count);

    /* Nulls stay blank: the constant may be the value only of rows that are dropped. */
    for (size_t at = read->values->count; at < end; at = read->values->count) {
        if (valid && !tam_bit(valid, at)) {
            TAM_TRY(tam_values_add_blanks(read->values, tam_next_set(valid, at, end) - at));
        } else {
            const size_t n = (valid ? tam_mask_find(valid, at, end, UINT64_MAX) : end) - at;

            TAM_TRY(tam_values_add(read->values, &block, tam_all_rows(0, n)));
        }
    }
    return 0;
}

static const uint16_t *levels_at(const struct tam_growing *levels, uint64_t entry)
{
    return levels->data ? (const uint16_t *)levels->data + entry : NULL;
}

static int read_constant_chunk(const struct tam_v21_read *read, const struct tam_v21_chunk *chunk)
{
    const struct tam_rows rows = rows_in(read, chunk);
    const struct tam_levels levels = {levels_at(&read->index->rep, chunk->position),
                                      levels_at(&read->index->def, chunk->position),
                                      .n = chunk[1].position - chunk->position};
    const uint64_t *entries;

    if (!rows.count)
        return 0;
    TAM_TRY(find_entries(read, chunk, levels, rows, &entries));
    return add_constants(read, levels, entries);
}

/* The chunks that hold a part of the rows. */
struct chunks {
    const struct tam_v21_chunk *first, *end;
};

static struct chunks find_chunks(const struct tam_v21_read *read)
{
    const struct tam_v21_chunk *first = read->index->chunks, *last = first + read->index->n_chunks;

    /* The first row starts in the last chunk that has no more rows before it. */
    for (size_t left = read->index->n_chunks; left > 1; left -= left / 2)
        first += first[left / 2].row <= read->start ? left / 2 : 0;

    const struct tam_v21_chunk *end = first;

    while (end < last && end->row - end->continues < read->end)
        end++;
    return (struct chunks){first, end};
}

static int each_chunk(const struct tam_v21_read *read, struct chunks chunks,
                      int (*visit)(const struct tam_v21_read *, const struct tam_v21_chunk *))
{
    for (const struct tam_v21_chunk *chunk = chunks.first; chunk < chunks.end; chunk++)
        TAM_TRY(visit(read, chunk));
    return 0;
}

static bool holds_selected_row(const struct tam_v21_read *read, const struct tam_v21_chunk *chunk)
{
    const size_t shift = read->mask_offset - read->start;
    const size_t first = TAM_MAX(chunk->row - chunk->continues, read->start) + shift;
    const size_t end = TAM_MIN(chunk[1].row, read->end) + shift;

    return !read->mask || tam_next_set(read->mask, first, end) < end;
}

static int fetch_chunks(struct tam_v21_read *read, struct chunks chunks)
{
    const uint64_t start = chunks.first->position;
    struct tam_sparse_read sparse;

    TAM_TRY(tam_v21_begin_data(read, start, chunks.end->position, &sparse));
    for (const struct tam_v21_chunk *chunk = chunks.first; chunk < chunks.end; chunk++)
        if (holds_selected_row(read, chunk))
            tam_sparse_add(&sparse, chunk->position - start, chunk[1].position - start);
    return tam_sparse_end(&sparse, &read->data);
}

/* If so few rows are selected that they are best picked one by one, lists them in the scratch space
 * and returns their number. Returns 0 otherwise. */
static size_t list_few_rows(const struct tam_v21_read *read)
{
    const struct tam_v21_page *page = read->page;
    const size_t n = read->end - read->start;

    if (!read->mask || read->keeps_rows || !read->values || !tam_can_pick(read->values) ||
        read->leaf->nesting.max_rep || page->def.form || page->is_blob || page->is_blank ||
        page->packing.fields || n > TAM_DECODE_TILE)
        return 0;

    const struct tam_rows rows = tam_v21_rows_at(read, read->start, n);

    if (!rows.mask || rows.count > n / TAM_PICKED_SHARE)
        return 0;
    return read->decoder->kernels->bitmap.indices(read->decoder->scratch->row_numbers, rows.mask, n,
                                                  0);
}

static int pick_rows(const struct tam_v21_read *read, struct chunks chunks, size_t count)
{
    const uint32_t *next = read->decoder->scratch->row_numbers, *const end = next + count;
    struct tam_picker picker = {.values = read->values};

    for (const struct tam_v21_chunk *chunk = chunks.first; next < end; chunk++) {
        const uint32_t *first = next;
        struct tam_block block;
        struct parts parts;

        while (next < end && read->start + *next < chunk[1].row)
            next++;
        if (next == first)
            continue;
        TAM_TRY(take_apart(read, chunk, &parts));
        TAM_TRY(find_block(read, &parts, chunk->n_values, &block));
        TAM_TRY(tam_pick(&picker, &block, first, (size_t)(next - first),
                         (uint32_t)(chunk->row - read->start)));
    }
    TAM_TRY(tam_v21_add_levels(read, (struct tam_levels){.n = count}, NULL));
    return tam_pick_finish(&picker);
}

int tam_v21_read_mini_block(struct tam_v21_read *read)
{
    const struct chunks chunks = find_chunks(read);

    TAM_TRY(fetch_chunks(read, chunks));

    const size_t n_picked = list_few_rows(read);
    const int status =
        n_picked ? pick_rows(read, chunks, n_picked)
                 : each_chunk(read, chunks,
                              read->leaf->nesting.max_rep ? read_list_chunk : read_flat_chunk);

    tam_release(read->data.owner);
    return status;
}

int tam_v21_read_constant(const struct tam_v21_read *read)
{
    const bool is_null = !read->page->has_dictionary && !read->index->def.data &&
                         read->page->layers[tam_v21_stored_depth(read->leaf) - 1].has_nulls;
    uint16_t *ones = read->decoder->scratch->def;

    if (read->leaf->nesting.max_rep)
        return each_chunk(read, find_chunks(read), read_constant_chunk);
    for (size_t i = 0; is_null && i < TAM_V21_CONSTANT_CHUNK; i++)
        ones[i] = 1;
    for (uint64_t row = read->start; row < read->end; row += TAM_V21_CONSTANT_CHUNK) {
        const size_t n = TAM_MIN(read->end - row, TAM_V21_CONSTANT_CHUNK);
        const uint16_t *def = is_null ? ones : levels_at(&read->index->def, row);

        TAM_TRY(add_constants(read, (struct tam_levels){NULL, def, .n = n},
                              read->keeps_rows ? NULL : tam_v21_rows_at(read, row, n).mask));
    }
    return 0;
}

int tam_v21_visit_constant(const struct tam_v21_read *read)
{
    for (uint64_t row = read->start; row < read->end; row += TAM_V21_CONSTANT_CHUNK) {
        const struct tam_block block =
            constant_block(read, TAM_MIN(read->end - row, TAM_V21_CONSTANT_CHUNK));
        const struct tam_rows rows = tam_v21_rows_at(read, row, block.count);

        if (rows.count)
            TAM_TRY(visit_rows(read, &block, rows, row, levels_at(&read->index->def, row)));
    }
    return 0;
}
