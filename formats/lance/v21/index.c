#include "formats/lance/v21/index.h"

#include <stdlib.h>

#include "formats/lance/v21/shape.h"

struct indexer {
    struct tam_v21_job *job;
    const struct tam_v21_leaf *leaf;
    const struct tam_v21_page *page;
    struct tam_v21_index *index;
    struct tam_slice buffer; /* the one of the page's that was read last */
};

static int read_buffer(struct indexer *x, struct tam_extent extent)
{
    tam_release(x->buffer.owner);
    return tam_lance_file_read(x->leaf->file, extent, &x->buffer, x->job->error);
}

static int new_chunks(const struct indexer *x, size_t count)
{
    x->index->n_chunks = count;
    x->index->chunks = tam_arena_alloc(&x->index->arena, count + 1, sizeof *x->index->chunks);
    return x->index->chunks ? 0 : tam_out_of_memory(x->job->error);
}

static int check_rows(const struct indexer *x)
{
    const struct tam_v21_chunk *end = &x->index->chunks[x->index->n_chunks];

    if (end->row != x->page->stored->rows || x->index->chunks[0].continues)
        return tam_v21_corrupt(x->job, "the chunks do not add up to the page's rows");
    return 0;
}

/* For each chunk, the rows that end in it and the entries after those. */
static int locate_rows(struct indexer *x)
{
    const struct tam_v21_page *page = x->page;
    const size_t stride = page->mini.index_stride;
    uint64_t ended = 0;

    if (page->mini.row_ends.size / 8 / stride < x->index->n_chunks)
        return tam_v21_corrupt(x->job, "the repetition index is too short");
    TAM_TRY(read_buffer(x, page->mini.row_ends));
    for (size_t i = 0; i < x->index->n_chunks; i++) {
        struct tam_v21_chunk *next = &x->index->chunks[i + 1];
        const uint64_t ends = tam_load_uint(x->buffer.bytes.data, i * stride, 8);

        ended += ends;
        next->continues = tam_load_uint(x->buffer.bytes.data, i * stride + 1, 8);
        next->row = ended + next->continues;
        if (ends > TAM_V21_TILE || next->row < next[-1].row)
            return tam_v21_corrupt(x->job, "the repetition index is out of range");
    }
    return 0;
}

/* A word for each chunk holds its size in units of 8 bytes, less one, above the logarithm of its
 * number of values. The last chunk has the values that remain. */
static int index_mini_block(struct indexer *x)
{
    const struct tam_v21_page *page = x->page;
    const size_t count = page->mini.sizes.size / page->mini.size_width;
    uint64_t position = 0, values = 0;

    TAM_TRY(new_chunks(x, count));
    TAM_TRY(read_buffer(x, page->mini.sizes));
    for (size_t i = 0; i < count; i++) {
        const uint64_t word = tam_load_uint(x->buffer.bytes.data, i, page->mini.size_width);
        const uint64_t left = page->mini.n_values - values;
        const uint64_t n = i + 1 < count ? UINT64_C(1) << word % 16 : left;

        position += 8 * (word / 16 + 1);
        values += n;
        if (n > left || n > TAM_V21_TILE || position > page->data.size)
            return tam_v21_corrupt(x->job, "the chunks do not fit their page");
        x->index->chunks[i].n_values = (uint32_t)n;
        x->index->chunks[i + 1] = (struct tam_v21_chunk){.position = position, .row = values};
    }
    if (x->leaf->max_rep)
        TAM_TRY(locate_rows(x));
    return check_rows(x);
}

/* Plain levels are used where they lie. */
static int load_levels(struct indexer *x, const struct tam_v21_encoding *encoding,
                       struct tam_extent extent, struct tam_v21_buffer *out)
{
    const size_t n = x->page->constant.n_levels;

    if (encoding->form == TAM_V21_ABSENT)
        return 0;
    TAM_TRY(read_buffer(x, extent));

    const struct tam_bytes bytes = x->buffer.bytes;

    if (encoding->form == TAM_V21_FLAT && !encoding->is_compressed && bytes.size == 2 * n &&
        (uintptr_t)bytes.data % 2 == 0) {
        tam_retain(out->owner = x->buffer.owner);
        out->data = (uint8_t *)bytes.data;
        return 0;
    }
    TAM_TRY(tam_v21_reserve(x->job, out, tam_v21_room(encoding, n)));
    return tam_v21_decode_levels(x->job, encoding, bytes, n, out->data);
}

static int index_constant(struct indexer *x)
{
    const struct tam_v21_page *page = x->page;
    const size_t n_levels = page->constant.n_levels;
    uint64_t *starts = x->job->scratch->levels;

    TAM_TRY(load_levels(x, &page->rep, page->constant.rep, &x->index->rep));
    TAM_TRY(load_levels(x, &page->def, page->constant.def, &x->index->def));
    if (!x->leaf->max_rep)
        return 0;
    TAM_TRY(new_chunks(x, (n_levels + TAM_V21_CONSTANT_CHUNK - 1) / TAM_V21_CONSTANT_CHUNK));
    for (struct tam_v21_chunk *chunk = x->index->chunks; chunk->position < n_levels; chunk++) {
        const size_t n = TAM_MIN(n_levels - chunk->position, TAM_V21_CONSTANT_CHUNK);

        TAM_TRY(tam_v21_find_rows(
            x->job, x->leaf, (const uint16_t *)x->index->rep.data + chunk->position, n, starts));
        chunk->continues = !tam_bit(starts, 0);
        chunk[1].position = chunk->position + n;
        chunk[1].row = chunk->row + x->job->kernels->count(starts, 0, n);
    }
    return check_rows(x);
}

/* A framed constant is the number of its Arrow buffers, their sizes, and then they themselves. */
static int find_constant(struct indexer *x, struct tam_v21_block *out)
{
    const struct tam_field *type = x->leaf->type;
    const bool is_string = type->layout == TAM_LAYOUT_BYTES;
    const size_t header = x->page->constant.is_framed ? 4 * (2 + (size_t)is_string) : 0;
    const struct tam_bytes bytes = header ? x->buffer.bytes : x->page->constant.value;
    /* JSON that an older writer left as text has narrow offsets, though its type is large. */
    const bool is_narrow = header && bytes.size >= header && tam_load_uint(bytes.data, 1, 4) == 8;
    const size_t width = is_narrow ? 4 : type->width, lead = header + (is_string ? 2 * width : 0);

    if (!is_string && type->layout != TAM_LAYOUT_FIXED && type->layout != TAM_LAYOUT_BITS)
        return TAM_FAIL(x->job->error, ENOTSUP, "a constant of type %s is not supported",
                        tam_type_name(type).text);
    if (bytes.size < lead || (header && tam_load_uint(bytes.data, 0, 4) != 1u + is_string) ||
        (is_string ? !header || tam_load_uint(bytes.data, 1, 4) != 2 * width
                   : bytes.size - lead != (type->layout == TAM_LAYOUT_BITS ? 1 : type->width)))
        return tam_v21_corrupt(x->job, "a constant does not match its type");
    *out = (struct tam_v21_block){.data = {bytes.data + lead, bytes.size - lead},
                                  .offsets = is_string ? bytes.data + header : NULL,
                                  .offset_width = width};
    return 0;
}

/* The kernels that expand strings take offsets of 32 bits. */
static int narrow_offsets(const struct indexer *x, const struct tam_v21_values *values)
{
    if (values->data.size > UINT32_MAX)
        return TAM_FAIL(x->job->error, EOVERFLOW, "a dictionary exceeds 4 GiB");

    uint32_t *offsets = tam_arena_alloc(&x->index->arena, values->count + 1, sizeof *offsets);

    if (!offsets)
        return tam_out_of_memory(x->job->error);
    for (size_t i = 0; i <= values->count; i++)
        offsets[i] = (uint32_t)tam_load_uint(values->offsets.data, i, 8);
    x->index->dictionary.offsets = offsets;
    return 0;
}

static int fill_dictionary(struct indexer *x, struct tam_v21_values *values,
                           struct ArrowArray *array)
{
    const struct tam_v21_page *page = x->page;
    struct tam_v21_dictionary *dictionary = &x->index->dictionary;
    struct tam_v21_block block;

    dictionary->count = page->dictionary_size;
    if (page->layout != TAM_V21_CONSTANT)
        TAM_TRY(read_buffer(x, page->mini.dictionary));
    else if (page->constant.is_framed)
        TAM_TRY(read_buffer(x, page->data));
    TAM_TRY(page->layout == TAM_V21_CONSTANT
                ? find_constant(x, &block)
                : tam_v21_decode_dictionary(x->job, &page->dictionary, x->buffer.bytes,
                                            dictionary->count, &block));
    TAM_TRY(tam_v21_add_values(values, &block, tam_all_rows(0, dictionary->count)));
    TAM_TRY(tam_v21_values_finish(values, array));
    dictionary->data = array->buffers[array->n_buffers - 1];
    dictionary->offsets = (const uint32_t *)values->offsets.data;
    if (dictionary->offsets && values->item->width == 8)
        TAM_TRY(narrow_offsets(x, values));
    return tam_array_hold(array, &dictionary->held, x->job->error);
}

static int load_dictionary(struct indexer *x)
{
    struct tam_v21_values values;
    struct ArrowArray array = {0};

    tam_v21_values_init(&values, x->job, x->leaf->type, 0);

    const int status = fill_dictionary(x, &values, &array);

    tam_array_release(&array);
    tam_v21_values_free(&values);
    return status;
}

static int load_symbols(const struct indexer *x)
{
    struct tam_fsst *fsst = tam_arena_alloc(&x->index->arena, 1, sizeof *fsst);

    if (!fsst)
        return tam_out_of_memory(x->job->error);
    TAM_TRY(tam_fsst_read(fsst, x->page->values.symbols, x->job->error));
    x->index->fsst = fsst->plain ? NULL : fsst;
    return 0;
}

static int fill_index(struct indexer *x)
{
    if (x->page->has_dictionary)
        TAM_TRY(load_dictionary(x));
    if (x->page->values.has_symbols)
        TAM_TRY(load_symbols(x));
    if (x->page->layout == TAM_V21_MINI_BLOCK)
        return index_mini_block(x);
    return x->page->layout == TAM_V21_CONSTANT ? index_constant(x) : 0;
}

int tam_v21_index_get(struct tam_v21_job *job, const struct tam_v21_leaf *leaf,
                      struct tam_v21_page *page, const struct tam_v21_index **out)
{
    struct tam_v21_index *known = atomic_load_explicit(&page->index, memory_order_acquire);

    if (known) {
        *out = known;
        return 0;
    }

    /* Threads that come at once each make one, rather than wait, and the first is kept. */
    struct tam_v21_index *index = calloc(1, sizeof *index);
    struct indexer indexer = {.job = job, .leaf = leaf, .page = page, .index = index};
    const struct tam_budget budget = job->budget;

    /* Asking for fewer rows would not make an index any smaller. */
    job->budget = TAM_NO_BUDGET;

    const int status = index ? fill_index(&indexer) : tam_out_of_memory(job->error);

    job->budget = budget;
    tam_release(indexer.buffer.owner);
    if (!status && atomic_compare_exchange_strong(&page->index, &known, index)) {
        *out = index;
        return 0;
    }
    tam_v21_index_free(index);
    *out = known;
    return status;
}

void tam_v21_index_free(struct tam_v21_index *index)
{
    if (!index)
        return;
    if (index->dictionary.held)
        tam_release(&index->dictionary.held->ref);
    tam_v21_buffer_free(&index->rep);
    tam_v21_buffer_free(&index->def);
    tam_arena_free(&index->arena);
    free(index);
}
