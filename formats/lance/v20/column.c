/* In format 2.0 each field has a column of its own, with pages that end where they like: a struct's
 * holds nothing, and a list's the ends of its rows. */
#include "base/mask.h"
#include "encoding/join.h"
#include "formats/lance/v20/decode.h"
#include "formats/lance/v20/v20.h"

struct node {
    const struct tam_lance_file *file; /* NULL if it is not stored */
    struct tam_v20_pages pages;
    struct tam_page_cache *cache;
};

struct reader {
    struct tam_lance_column column;
    struct node nodes[]; /* as the column's places */
};

/* A request on its way down the fields. */
struct reading {
    const struct reader *reader;
    const tamis_read_request *request;
    struct tam_decoder decoder;
    struct tam_arena scratch;
    tamis_error *error;
};

/* The rows of a request that lie in one page. */
struct part {
    const struct tam_v20_array *array;
    struct tam_rows rows;
};

static size_t index_of(const struct reader *reader, const struct tam_field *field)
{
    return field->id - reader->column.field->id;
}

static bool is_stored(const struct reader *reader, const struct tam_field *field)
{
    for (size_t i = 0; i < field->n_ids; i++)
        if (reader->column.places[index_of(reader, field) + i].file)
            return true;
    return false;
}

/* The column of such a struct holds nothing. After a binary copy it may not even have a page. */
static bool has_stored_fields(const struct reader *reader, const struct tam_field *field)
{
    for (size_t i = 0; field->layout == TAM_LAYOUT_STRUCT && i < field->n_children; i++)
        if (is_stored(reader, &field->children[i]))
            return true;
    return false;
}

static int open_pages(struct node *node, struct tam_lance_place place,
                      const struct tam_field *field, size_t rows, struct tam_arena *arena,
                      tamis_error *error)
{
    node->file = place.file;
    TAM_TRY(tam_v20_pages_read(place.file, place.column, field, rows, arena, &node->pages, error));
    if (!(node->cache = tam_arena_alloc(arena, 1, sizeof *node->cache)))
        return tam_out_of_memory(error);
    tam_page_cache_init(node->cache);
    return 0;
}

static int open_field(struct reader *reader, const struct tam_field *field, size_t rows,
                      struct tam_arena *arena, tamis_error *error)
{
    const size_t index = index_of(reader, field);
    const struct tam_lance_place place = reader->column.places[index];
    struct node *node = &reader->nodes[index];

    if (!reader->column.wanted[index] || !is_stored(reader, field))
        return 0;
    if (place.file && !has_stored_fields(reader, field))
        TAM_TRY(open_pages(node, place, field, rows, arena, error));
    else if (field->layout != TAM_LAYOUT_STRUCT)
        return TAM_FAIL(error, EINVAL, "the items of '%s' have a column, but it has none",
                        field->name);

    if (field->layout == TAM_LAYOUT_LIST)
        return open_field(reader, field->children, node->pages.n_items, arena, error);
    for (size_t i = 0; !node->pages.arrays && i < field->n_children; i++)
        TAM_TRY(open_field(reader, &field->children[i], rows, arena, error));
    return 0;
}

static void forget_pages(void *state)
{
    struct reader *reader = state;

    for (size_t i = 0; i < reader->column.field->n_ids; i++)
        if (reader->nodes[i].cache)
            tam_page_cache_clear(reader->nodes[i].cache);
}

static int open_column(const struct tam_lance_column *column, struct tam_arena *arena, void **out,
                       tamis_error *error)
{
    struct reader *reader =
        tam_arena_alloc(arena, 1, sizeof *reader + column->field->n_ids * sizeof *reader->nodes);

    if (!reader)
        return tam_out_of_memory(error);
    reader->column = *column;
    *out = reader;
    return open_field(reader, column->field, column->rows, arena, error);
}

static struct tam_v20_decoder decoder_of(struct reading *r, const struct tam_field *field)
{
    const size_t index = index_of(r->reader, field);
    const struct node *node = &r->reader->nodes[index];

    return (struct tam_v20_decoder){.context = r->reader->column.context,
                                    .file = node->file,
                                    .shared = &r->decoder,
                                    .cache = node->cache,
                                    .wanted = r->reader->column.wanted + index,
                                    .error = r->error};
}

static struct tam_rows rows_of(size_t start, size_t length, const uint64_t *mask, size_t count)
{
    return (struct tam_rows){start, length, count < length ? mask : NULL, count};
}

/* Cuts rows at the ends of pages. A part may have none selected. */
static int split(struct reading *r, const struct tam_v20_pages *pages, struct tam_rows rows,
                 struct part **out, size_t *n_parts)
{
    const struct tamis_kernels *kernels = &r->reader->column.context->kernels;
    const size_t first = tam_lance_page_of(&pages->stored, rows.start);

    *n_parts = tam_lance_page_of(&pages->stored, rows.start + rows.length - 1) - first + 1;
    if (!(*out = tam_arena_alloc(&r->scratch, *n_parts, sizeof **out)))
        return tam_out_of_memory(r->error);
    for (size_t i = 0, done = 0; i < *n_parts; i++) {
        const struct tam_v20_array *array = &pages->arrays[first + i];
        const size_t start = rows.start + done - pages->stored.pages[first + i].start;
        const size_t n = TAM_MIN(array->rows - start, rows.length - done);
        uint64_t *mask = NULL;

        if (rows.mask) {
            if (!(mask = tam_arena_alloc(&r->scratch, tam_words(n), sizeof *mask)))
                return tam_out_of_memory(r->error);
            kernels->bitmap.logic[TAM_COPY](mask, rows.mask, done, n);
        }
        (*out)[i] = (struct part){
            array, rows_of(start, n, mask, mask ? kernels->bitmap.count(mask, 0, n) : n)};
        done += n;
    }
    return 0;
}

static int read_part(const struct tam_v20_decoder *d, struct part part, struct tam_held **out)
{
    struct ArrowArray array = {0};
    const int status = tam_v20_decode(d, part.array, part.rows, &array);

    if (!status)
        return tam_array_hold(&array, out, d->error);
    tam_array_release(&array);
    return status;
}

static int read_parts(struct reading *r, const struct tam_field *field, const struct part *parts,
                      size_t n_parts, size_t count, struct ArrowArray *out)
{
    const struct tam_v20_decoder d = decoder_of(r, field);
    struct tam_held **arrays = tam_arena_alloc(&r->scratch, n_parts, sizeof(void *));
    size_t n = 0;
    int status = arrays ? 0 : tam_out_of_memory(r->error);

    for (size_t i = 0; !status && i < n_parts; i++) {
        if (parts[i].rows.count == count)
            return tam_v20_decode(&d, parts[i].array, parts[i].rows, out);
        if (parts[i].rows.count && !(status = read_part(&d, parts[i], &arrays[n])))
            n++;
    }
    if (!status)
        status = tam_join(&r->decoder, field, arrays, n, out);
    while (n)
        tam_release(&arrays[--n]->ref);
    return status;
}

static int read_values(struct reading *r, const struct tam_field *field,
                       const struct tam_v20_pages *pages, struct tam_rows rows, bool is_in_list,
                       struct ArrowArray *out)
{
    const size_t page = tam_lance_page_of(&pages->stored, rows.start);
    const size_t start = rows.start - pages->stored.pages[page].start;
    struct tam_v20_decoder d = decoder_of(r, field);
    struct part *parts;
    size_t n_parts;

    if (start + rows.length > pages->arrays[page].rows) {
        TAM_TRY(split(r, pages, rows, &parts, &n_parts));
        return read_parts(r, field, parts, n_parts, rows.count, out);
    }
    if (!is_in_list) {
        d.needed = r->request->needed;
        d.accepts_codes = r->request->accepts_codes;
    }
    rows.start = start;
    return tam_v20_decode(&d, &pages->arrays[page], rows, out);
}

/* Lists being read, and the runs of items that they hold, among those of all pages. */
struct lists {
    struct tam_v20_offsets offsets;
    struct run {
        size_t start, end;
    } * runs;
    size_t n_runs;
};

static int append_run(const struct tam_v20_decoder *d, struct lists *to,
                      const struct tam_v20_array *page, struct tam_v20_ends ends, size_t start,
                      size_t end)
{
    TAM_TRY(tam_v20_offsets_append(d, &to->offsets, ends, start, end));

    const struct run run = {page->first_item + tam_v20_start_of(ends, start),
                            page->first_item + tam_v20_start_of(ends, end)};

    if (to->n_runs && run.start < to->runs[to->n_runs - 1].end)
        return TAM_FAIL(d->error, EINVAL, "the offsets of a page fall");
    to->runs[to->n_runs++] = run;
    return 0;
}

static int append_lists(const struct tam_v20_decoder *d, struct lists *to, struct part part)
{
    const struct tam_rows rows = part.rows;
    struct tam_v20_ends ends;
    int status = 0;

    if (!rows.count)
        return 0;
    TAM_TRY(tam_v20_load_ends(d, part.array, rows, part.array->n_items, &ends));
    if (!rows.mask)
        status = append_run(d, to, part.array, ends, rows.start, rows.start + rows.length);
    for (size_t start, end = 0;
         !status && rows.mask && tam_next_run(rows.mask, rows.length, &start, &end);)
        status = append_run(d, to, part.array, ends, rows.start + start, rows.start + end);
    tam_release(ends.values.owner);
    return status;
}

static int find_items(struct reading *r, const struct lists *lists, struct tam_rows *out)
{
    const size_t start = lists->runs[0].start, length = lists->runs[lists->n_runs - 1].end - start;
    uint64_t *mask;

    /* Items that are all null take no room in the file, so its size does not bound them. */
    if (length / 8 > r->reader->column.context->max_buffer_size)
        return TAM_FAIL(r->error, EOVERFLOW, "%zu items are above max_buffer_size", length);
    *out = rows_of(start, length, NULL, lists->offsets.total);
    if (out->count == length)
        return 0;
    if (!(out->mask = mask = tam_arena_alloc(&r->scratch, tam_words(length), sizeof *mask)))
        return tam_out_of_memory(r->error);
    for (size_t i = 0; i < lists->n_runs; i++)
        tam_mask_assign(mask, lists->runs[i].start - start, lists->runs[i].end - start, true);
    return 0;
}

/* Makes an array of lists without its child, and sets *items to the child's rows. */
static int read_lists(struct reading *r, const struct tam_field *field,
                      const struct tam_v20_pages *pages, struct tam_rows rows,
                      struct ArrowArray *out, struct tam_rows *items)
{
    const struct tam_v20_decoder d = decoder_of(r, field);
    struct lists lists = {0};
    struct part *parts;
    size_t n_parts;

    TAM_TRY(split(r, pages, rows, &parts, &n_parts));
    TAM_TRY(tam_v20_offsets_begin(&d, field, rows.count, out, &lists.offsets));
    lists.runs = tam_arena_alloc(&r->scratch, rows.mask ? rows.count : n_parts, sizeof *lists.runs);
    if (!lists.runs)
        return tam_out_of_memory(r->error);
    for (size_t i = 0; i < n_parts; i++)
        TAM_TRY(append_lists(&d, &lists, parts[i]));
    tam_v20_count_nulls(&d, out);
    return find_items(r, &lists, items);
}

static int read_field(struct reading *r, const struct tam_field *field, struct tam_rows rows,
                      bool is_in_list, struct ArrowArray *out)
{
    const struct tam_lance_column *column = &r->reader->column;
    const size_t index = index_of(r->reader, field);
    const struct tam_v20_pages *pages = &r->reader->nodes[index].pages;

    if (!column->wanted[index])
        return 0;
    if (!rows.count || !is_stored(r->reader, field))
        return tam_lance_nulls(column->context, field, rows.count, out, r->error);
    if (field->layout == TAM_LAYOUT_LIST)
        TAM_TRY(read_lists(r, field, pages, rows, out, &rows));
    else if (pages->arrays)
        return read_values(r, field, pages, rows, is_in_list, out);
    else
        TAM_TRY(tam_array_new(field, rows.count, 0, out, r->error));
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(read_field(r, &field->children[i], rows,
                           is_in_list || field->layout == TAM_LAYOUT_LIST, out->children[i]));
    return 0;
}

static struct reading reading_of(const struct reader *reader, const tamis_read_request *request,
                                 tamis_error *error)
{
    return (struct reading){
        reader, request, tam_lance_decoder(reader->column.context, request, error), .error = error};
}

static int end_reading(struct reading *r, int status)
{
    tam_decoder_end(&r->decoder);
    tam_arena_free(&r->scratch);
    return status;
}

static int read_column(void *state, const tamis_read_request *request, struct ArrowArray *out,
                       tamis_error *error)
{
    struct reading r = reading_of(state, request, error);
    const size_t n = (size_t)request->rows;
    const struct tam_rows rows = rows_of((size_t)request->start, n, request->selection,
                                         request->selection ? (size_t)request->selected : n);
    const int status = tam_decoder_begin(&r.decoder);

    return end_reading(&r,
                       status ? status : read_field(&r, r.reader->column.field, rows, false, out));
}

static int visit_pages(struct reading *r, const struct tam_v20_pages *pages,
                       struct tam_block_request *blocks)
{
    const struct tam_v20_decoder d = decoder_of(r, blocks->leaf);
    const size_t n = (size_t)r->request->rows;
    const struct tam_rows rows = {(size_t)r->request->start, n, r->request->needed, n};
    struct part *parts;
    size_t n_parts;

    TAM_TRY(tam_decoder_begin(&r->decoder));
    TAM_TRY(split(r, pages, rows, &parts, &n_parts));
    for (size_t i = 0, position = 0; i < n_parts; position += parts[i++].rows.length)
        if (parts[i].rows.count)
            TAM_TRY(tam_v20_visit_codes(&d, parts[i].array, parts[i].rows, position, blocks));
    return 0;
}

/* Only codes are worth visiting. Any other page is laid out as Arrow already, or is decoded whole.
 */
static int read_blocks(void *state, const tamis_read_request *request,
                       struct tam_block_request *blocks, tamis_error *error)
{
    const struct reader *reader = state;
    const struct tam_v20_pages *pages = &reader->nodes[index_of(reader, blocks->leaf)].pages;

    if (!pages->arrays)
        return 0;

    const size_t last =
        tam_lance_page_of(&pages->stored, (size_t)(request->start + request->rows - 1));

    for (size_t i = tam_lance_page_of(&pages->stored, (size_t)request->start); i <= last; i++)
        if (pages->arrays[i].kind != TAM_V20_FEW_STRINGS)
            return 0;
    blocks->is_accepted = true;

    struct reading r = reading_of(reader, request, error);

    return end_reading(&r, visit_pages(&r, pages, blocks));
}

const struct tam_lance_format tam_lance_v20 = {open_column, read_column, read_blocks, forget_pages};
