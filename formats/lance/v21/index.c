#include "formats/lance/v21/index.h"

#include <stdlib.h>

#include "encoding/bitpack.h"

struct indexer {
    struct tam_decoder *decoder;
    struct tam_v21_inflater *inflater;
    const struct tam_v21_leaf *leaf;
    const struct tam_v21_page *page;
    struct tam_v21_index *index;
    struct tam_slice buffer; /* the one of the page's that was read last */
};

static int read_buffer(struct indexer *x, struct tam_extent extent)
{
    tam_release(x->buffer.owner);
    return tam_lance_file_read(x->leaf->file, extent, &x->buffer, x->decoder->error);
}

static int new_chunks(const struct indexer *x, size_t count)
{
    x->index->n_chunks = count;
    x->index->chunks = tam_arena_alloc(&x->index->arena, count + 1, sizeof *x->index->chunks);
    return x->index->chunks ? 0 : tam_out_of_memory(x->decoder->error);
}

static int check_rows(const struct indexer *x)
{
    const struct tam_v21_chunk *end = &x->index->chunks[x->index->n_chunks];

    if (end->row != x->page->stored->rows || x->index->chunks[0].continues)
        return tam_corrupt(x->decoder, "the chunks do not add up to the page's rows");
    return 0;
}

/* Reads the repetition index of a page of lists. For each chunk it holds the number of rows that
 * end in the chunk, and then the number of entries of an unfinished row that follow them. */
static int locate_rows(struct indexer *x)
{
    const struct tam_v21_page *page = x->page;
    const size_t stride = page->mini.index_stride;
    uint64_t ended = 0;

    if (page->mini.row_ends.size / 8 / stride < x->index->n_chunks)
        return tam_corrupt(x->decoder, "the repetition index is too short");
    TAM_TRY(read_buffer(x, page->mini.row_ends));
    for (size_t i = 0; i < x->index->n_chunks; i++) {
        struct tam_v21_chunk *next = &x->index->chunks[i + 1];
        const uint64_t rows_ending = tam_load_uint(x->buffer.bytes.data, i * stride, 8);

        ended += rows_ending;
        next->continues = tam_load_uint(x->buffer.bytes.data, i * stride + 1, 8);
        next->row = ended + next->continues;
        if (rows_ending > TAM_DECODE_TILE || next->row < next[-1].row)
            return tam_corrupt(x->decoder, "the repetition index is out of range");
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
        if (n > left || n > TAM_DECODE_TILE || position > page->data.size)
            return tam_corrupt(x->decoder, "the chunks do not fit their page");
        x->index->chunks[i].n_values = (uint32_t)n;
        x->index->chunks[i + 1] = (struct tam_v21_chunk){.position = position, .row = values};
    }
    if (x->leaf->nesting.max_rep)
        TAM_TRY(locate_rows(x));
    return check_rows(x);
}

/* Plain levels are used where they lie. */
static int load_levels(struct indexer *x, const struct tam_v21_encoding *encoding,
                       struct tam_extent extent, struct tam_growing *out)
{
    const size_t n = x->page->constant.n_levels;

    if (encoding->form == TAM_V21_ABSENT)
        return 0;
    TAM_TRY(read_buffer(x, extent));

    struct tam_bytes bytes = x->buffer.bytes;

    if (encoding->form == TAM_V21_FLAT && !encoding->is_compressed && bytes.size == 2 * n &&
        (uintptr_t)bytes.data % 2 == 0) {
        tam_retain(out->owner = x->buffer.owner);
        out->data = (uint8_t *)bytes.data;
        return 0;
    }
    TAM_TRY(tam_v21_inflate(x->decoder, x->inflater, encoding, &bytes));
    TAM_TRY(tam_growing_reserve(x->decoder, out, tam_bitpack_room(n) * sizeof(uint16_t)));
    return tam_v21_decode_levels(x->decoder, encoding, bytes, n, out->data);
}

static int index_constant(struct indexer *x)
{
    const struct tam_v21_page *page = x->page;
    const size_t n_levels = page->constant.n_levels;
    uint64_t *starts = x->decoder->scratch->levels;

    TAM_TRY(load_levels(x, &page->rep, page->constant.rep, &x->index->rep));
    TAM_TRY(load_levels(x, &page->def, page->constant.def, &x->index->def));
    if (!x->leaf->nesting.max_rep)
        return 0;
    TAM_TRY(new_chunks(x, (n_levels + TAM_V21_CONSTANT_CHUNK - 1) / TAM_V21_CONSTANT_CHUNK));
    for (struct tam_v21_chunk *chunk = x->index->chunks; chunk->position < n_levels; chunk++) {
        const size_t n = TAM_MIN(n_levels - chunk->position, TAM_V21_CONSTANT_CHUNK);

        TAM_TRY(tam_levels_find_rows(x->decoder,
                                     (const uint16_t *)x->index->rep.data + chunk->position, n,
                                     x->leaf->nesting.max_rep, starts));
        chunk->continues = !tam_bit(starts, 0);
        chunk[1].position = chunk->position + n;
        chunk[1].row = chunk->row + x->decoder->kernels->bitmap.count(starts, 0, n);
    }
    return check_rows(x);
}

/* A framed constant is the number of its Arrow buffers, their sizes, and then they themselves. */
static int find_constant(struct indexer *x, struct tam_block *out)
{
    const struct tam_field *type = x->leaf->type;
    const bool is_string = type->layout == TAM_LAYOUT_BYTES;
    const size_t header = x->page->constant.is_framed ? 4 * (2 + (size_t)is_string) : 0;
    const struct tam_bytes bytes = header ? x->buffer.bytes : x->page->constant.value;
    /* JSON that an older writer left as text has narrow offsets, though its type is large. */
    const bool is_narrow = header && bytes.size >= header && tam_load_uint(bytes.data, 1, 4) == 8;
    const size_t width = is_narrow ? 4 : type->width, lead = header + (is_string ? 2 * width : 0);

    if (!is_string && type->layout != TAM_LAYOUT_FIXED && type->layout != TAM_LAYOUT_BITS)
        return TAM_FAIL(x->decoder->error, ENOTSUP, "a constant of type %s is not supported",
                        tam_type_name(type).text);
    if (bytes.size < lead || (header && tam_load_uint(bytes.data, 0, 4) != 1u + is_string) ||
        (is_string ? !header || tam_load_uint(bytes.data, 1, 4) != 2 * width
                   : bytes.size - lead != (type->layout == TAM_LAYOUT_BITS ? 1 : type->width)))
        return tam_corrupt(x->decoder, "a constant does not match its type");
    *out = (struct tam_block){.count = 1,
                              .data = {bytes.data + lead, bytes.size - lead},
                              .offsets = is_string ? bytes.data + header : NULL,
                              .width = width};
    return 0;
}

static int find_dictionary(struct indexer *x, struct tam_block *out)
{
    const struct tam_v21_page *page = x->page;

    if (page->layout == TAM_V21_CONSTANT) {
        if (page->constant.is_framed)
            TAM_TRY(read_buffer(x, page->data));
        return find_constant(x, out);
    }
    TAM_TRY(read_buffer(x, page->mini.dictionary));

    struct tam_bytes bytes = x->buffer.bytes;

    TAM_TRY(tam_v21_inflate(x->decoder, x->inflater, &page->dictionary, &bytes));
    return tam_v21_dictionary_block(x->decoder, &page->dictionary, bytes, page->dictionary_size,
                                    out);
}

static int load_dictionary(struct indexer *x)
{
    struct tam_block block;

    TAM_TRY(find_dictionary(x, &block));
    return tam_dictionary_decode(x->decoder, &x->index->arena, x->leaf->type, &block,
                                 &x->index->dictionary);
}

static int load_symbols(const struct indexer *x)
{
    struct tam_fsst *fsst = tam_arena_alloc(&x->index->arena, 1, sizeof *fsst);

    if (!fsst)
        return tam_out_of_memory(x->decoder->error);
    TAM_TRY(tam_fsst_read(fsst, x->page->values.symbols, x->decoder->error));
    fsst->owner = &x->index->ref;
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

static void destroy_index(struct tam_ref *ref)
{
    struct tam_v21_index *index = (struct tam_v21_index *)ref;

    if (index->dictionary.held)
        tam_release(&index->dictionary.held->ref);
    tam_growing_free(&index->rep);
    tam_growing_free(&index->def);
    tam_arena_free(&index->arena);
    free(index);
}

static int make_index(const void *context, struct tam_ref **out)
{
    struct indexer x = *(const struct indexer *)context;
    const struct tam_budget budget = x.decoder->budget;

    if (!(x.index = calloc(1, sizeof *x.index)))
        return tam_out_of_memory(x.decoder->error);
    tam_ref_init(&x.index->ref, destroy_index);

    /* Asking for fewer rows would not make an index any smaller. */
    x.decoder->budget = TAM_NO_BUDGET;

    const int status = fill_index(&x);

    x.decoder->budget = budget;
    tam_release(x.buffer.owner);
    if (status)
        tam_release(&x.index->ref);
    else
        *out = &x.index->ref;
    return status;
}

int tam_v21_index_get(struct tam_decoder *decoder, struct tam_v21_inflater *inflater,
                      const struct tam_v21_leaf *leaf, size_t page, struct tam_v21_index **out)
{
    const struct indexer indexer = {decoder, inflater, leaf, .page = &leaf->pages[page]};
    struct tam_ref *index;

    TAM_TRY(tam_page_cache_get(leaf->indexes, page, make_index, &indexer, &index));
    *out = (struct tam_v21_index *)index;
    return 0;
}
