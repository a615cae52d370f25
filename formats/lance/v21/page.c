#include "formats/lance/v21/page.h"

#include <inttypes.h>

#include "formats/lance/blob.h"
#include "formats/lance/v21/layout.pb-c.h"

/* The most items in a value or a row of fixed-size lists, which keeps products from overflow. */
#define MOST_ITEMS ((size_t)1 << 31)

enum {
    VALID_ITEM = 1,
    VALID_LIST,
    NULLABLE_ITEM,
    NULLABLE_LIST,
    EMPTYABLE_LIST,
    NULLABLE_EMPTYABLE_LIST,
};

struct parser {
    const struct tam_v21_leaf *leaf;
    struct tam_v21_page *page;
    struct tam_arena *arena;
    tamis_error *error;
};

static int mismatch(const struct parser *p, const char *what)
{
    return TAM_FAIL(p->error, EINVAL, "%s do not suit a column of type %s", what,
                    tam_type_name(p->leaf->nesting.path[0]).text);
}

static int wrong_buffers(const struct parser *p)
{
    return TAM_FAIL(p->error, EINVAL, "the buffers do not suit the layout");
}

/* `kinds` go from the leaf outwards. */
static int parse_layers(const struct parser *p, const uint32_t *kinds, size_t n_kinds)
{
    const size_t depth = tam_v21_stored_depth(p->leaf);
    struct tam_level_layer *layers = p->page->layers;
    uint16_t level = 0;

    /* Early writers of version 2 of blobs added a layer around a top-level one. Lance ignores the
     * nulls of that, so they are valid and blank. */
    if (depth == 1 && n_kinds == 2 && kinds[0] == VALID_ITEM &&
        tam_lance_is_blob_v2(p->leaf->nesting.path[0])) {
        p->page->max_def = layers[0].visible = layers[1].visible = kinds[1] == NULLABLE_ITEM;
        return 0;
    }
    if (n_kinds != depth)
        return mismatch(p, "the layers");
    for (size_t i = depth; i--;) {
        const uint32_t kind = kinds[depth - 1 - i];

        if (kind < VALID_ITEM || kind > NULLABLE_EMPTYABLE_LIST)
            return TAM_FAIL(p->error, ENOTSUP, "layer kind %" PRIu32 " is not supported", kind);
        if ((kind != VALID_ITEM && kind != NULLABLE_ITEM) !=
            (p->leaf->nesting.path[i]->layout == TAM_LAYOUT_LIST))
            return mismatch(p, "the layers");
        layers[i].inner = level;
        layers[i].has_nulls = kind >= NULLABLE_ITEM && kind != EMPTYABLE_LIST;
        layers[i].has_empties = kind >= EMPTYABLE_LIST;
        level += layers[i].has_nulls + layers[i].has_empties;
    }
    p->page->max_def = level;
    for (size_t i = 0; i < p->leaf->nesting.depth; i++) {
        layers[i].visible = level;
        if (p->leaf->nesting.path[i]->layout == TAM_LAYOUT_LIST)
            level = layers[i].inner;
    }
    return 0;
}

static int parse_levels(const struct parser *p, ProtobufCBinaryData message,
                        struct tam_v21_encoding *out)
{
    TAM_TRY(tam_v21_encoding_parse(p->arena, message, out, p->error));
    return tam_v21_yields_words(out) && out->bits == 16 ? 0 : mismatch(p, "the levels");
}

static bool yields(const struct tam_v21_encoding *encoding, const struct tam_field *type)
{
    for (size_t i = 0; i < encoding->n_lists; i++, type = type->children)
        if (type->layout != TAM_LAYOUT_FIXED_LIST || type->width != encoding->lists[i].size)
            return false;
    if (encoding->form == TAM_V21_NULLS)
        return encoding->n_lists || type->layout == TAM_LAYOUT_FIXED_LIST;
    if (encoding->form == TAM_V21_VARIABLE)
        return type->layout == TAM_LAYOUT_BYTES;
    return type->layout == TAM_LAYOUT_BITS
               ? encoding->bits == 1
               : type->layout == TAM_LAYOUT_FIXED && encoding->bits == 8 * type->width;
}

static int parse_encoding(const struct parser *p, ProtobufCBinaryData message,
                          struct tam_v21_encoding *out)
{
    const struct tam_v21_leaf *leaf = p->leaf;

    if (!leaf->is_packed)
        return tam_v21_encoding_parse(p->arena, message, out, p->error);

    const struct tam_field *parent = leaf->nesting.path[leaf->nesting.depth - 2];
    size_t n_fields = parent->n_children, chosen = tam_v21_leaf_field(leaf)->position;

    if (p->page->is_blob && tam_lance_is_blob_v2(parent)) {
        p->page->is_blank = chosen != TAM_BLOB_POSITION && chosen != TAM_BLOB_SIZE;
        n_fields = 2;
        chosen = chosen == TAM_BLOB_SIZE;
    }
    return tam_v21_packing_parse(p->arena, message, n_fields, chosen, &p->page->packing, out,
                                 p->error);
}

static int parse_values(const struct parser *p, ProtobufCBinaryData message,
                        struct tam_v21_encoding *out)
{
    TAM_TRY(parse_encoding(p, message, out));
    return p->page->is_blank || yields(out, p->leaf->type) ? 0 : mismatch(p, "the values");
}

static int parse_codes(const struct parser *p, const TamV21__MiniBlock *mini)
{
    struct tam_v21_page *page = p->page;

    TAM_TRY(parse_values(p, mini->dictionary, &page->dictionary));
    TAM_TRY(tam_v21_encoding_parse(p->arena, mini->values, &page->values, p->error));

    const bool has_lists = p->leaf->type->layout == TAM_LAYOUT_FIXED_LIST;

    if (has_lists || page->dictionary.has_symbols)
        return TAM_FAIL(p->error, ENOTSUP, "a dictionary of %s is not supported",
                        has_lists ? "fixed-size lists" : "FSST strings");
    if (!tam_v21_yields_words(&page->values) || mini->dictionary_size > INT32_MAX)
        return mismatch(p, "the codes");
    page->has_dictionary = true;
    page->dictionary_size = mini->dictionary_size;
    return 0;
}

static int parse_mini_block(const struct parser *p, const TamV21__MiniBlock *mini)
{
    struct tam_v21_page *page = p->page;
    const struct tam_extent *buffers = page->stored->buffers;
    const bool has_lists = p->leaf->nesting.max_rep;

    page->layout = TAM_V21_MINI_BLOCK;
    TAM_TRY(mini->has_dictionary ? parse_codes(p, mini)
                                 : parse_values(p, mini->values, &page->values));
    if (page->packing.fields && !page->packing.stride)
        return mismatch(p, "the values");
    TAM_TRY(parse_layers(p, mini->layers, mini->n_layers));
    if (mini->has_rep)
        TAM_TRY(parse_levels(p, mini->rep, &page->rep));
    if (mini->has_def)
        TAM_TRY(parse_levels(p, mini->def, &page->def));
    if (!mini->has_rep == has_lists || !mini->index_depth == has_lists)
        return mismatch(p, "the levels");
    if (page->stored->n_buffers != 2u + page->has_dictionary + has_lists ||
        mini->buffers != tam_v21_count_buffers(&page->values))
        return wrong_buffers(p);

    page->data = buffers[1];
    page->mini.sizes = buffers[0];
    page->mini.size_width = mini->large_chunks ? 4 : 2;
    page->mini.n_values = mini->items;
    page->mini.index_stride = (size_t)mini->index_depth + 1;
    if (page->has_dictionary)
        page->mini.dictionary = buffers[2];
    if (has_lists)
        page->mini.row_ends = buffers[page->stored->n_buffers - 1];
    return 0;
}

/* The bits of a zipped value, in which the validity of each list's items fills whole bytes. */
static size_t zipped_bits(const struct tam_v21_encoding *encoding)
{
    size_t items = 1, bits = 0;

    for (size_t i = 0; i < encoding->n_lists; i++) {
        items *= encoding->lists[i].size;
        bits += encoding->lists[i].has_validity ? (items + 7) / 8 * 8 : 0;
    }
    return bits + items * encoding->bits;
}

static int parse_full_zip(const struct parser *p, const TamV21__FullZip *zip)
{
    struct tam_v21_page *page = p->page;
    const struct tam_lance_page *stored = page->stored;
    const size_t level_bits = (size_t)zip->rep_bits + zip->def_bits;

    page->layout = TAM_V21_FULL_ZIP;
    TAM_TRY(parse_encoding(p, zip->values, &page->values));
    page->zip.has_wide_booleans = p->leaf->type->layout == TAM_LAYOUT_BITS &&
                                  tam_v21_yields_words(&page->values) && page->values.bits == 8;
    if (!page->zip.has_wide_booleans && !yields(&page->values, p->leaf->type))
        return mismatch(p, "the values");
    TAM_TRY(parse_layers(p, zip->layers, zip->n_layers));

    const struct tam_v21_packing *packing = &page->packing;
    const bool is_string = page->values.form == TAM_V21_VARIABLE;
    const bool is_variable = page->zip.is_variable = is_string || packing->fields;
    const size_t bits = is_variable ? zip->length_bits : zip->value_bits;
    const size_t leaf_bits = packing->fields ? 8 * packing->fields[packing->chosen].width : bits;
    struct tam_level_layer *layer = &page->layers[p->leaf->nesting.depth - 1];

    /* Where an older writer left out a list, only levels make Lance take it for valid. */
    layer->is_null = page->values.form == TAM_V21_NULLS && !page->values.n_lists &&
                     !layer->has_nulls && tam_v21_leaf_field(p->leaf)->flags & ARROW_FLAG_NULLABLE;
    if (tam_v21_is_computed(&page->values) || (page->values.is_compressed && !is_string))
        return TAM_FAIL(p->error, ENOTSUP,
                        "compression of fixed-width values in a full-zip page is not supported");
    if ((is_variable && bits != 32 && bits != 64) ||
        (!is_string && (leaf_bits % 8 || leaf_bits != zipped_bits(&page->values))))
        return mismatch(p, "the values");
    if (zip->rep_bits > 16 || zip->def_bits > 16 || !zip->rep_bits != !p->leaf->nesting.max_rep)
        return mismatch(p, "the levels");
    page->zip.value_width = bits / 8;
    page->zip.def_bits = zip->def_bits;
    page->zip.control_width = level_bits > 16 ? 4 : (level_bits + 7) / 8;

    if (!is_variable && !zip->rep_bits) {
        const size_t stride = page->zip.control_width + page->zip.value_width;

        if (!stored->n_buffers || (stride && stored->buffers[0].size / stride < stored->rows))
            return wrong_buffers(p);
    } else {
        const size_t width =
            stored->n_buffers == 2 ? stored->buffers[1].size / (stored->rows + 1) : 0;

        if (width != 1 && width != 2 && width != 4 && width != 8)
            return wrong_buffers(p);
        page->zip.starts = stored->buffers[1];
        page->zip.start_width = width;
    }
    page->data = stored->buffers[0];
    return 0;
}

/* They are plain unless an encoding is given, and absent if their buffer is empty. */
static int parse_constant_levels(const struct parser *p, struct tam_extent buffer,
                                 ProtobufCBinaryData message, uint64_t count,
                                 struct tam_v21_encoding *out)
{
    uint64_t *n_levels = &p->page->constant.n_levels;

    if (message.len) {
        TAM_TRY(parse_levels(p, message, out));
    } else if (buffer.size) {
        *out = (struct tam_v21_encoding){.form = TAM_V21_FLAT, .bits = 16};
        count = buffer.size / 2;
    } else {
        return 0;
    }
    if (!count || count >> 48 || (*n_levels && *n_levels != count))
        return wrong_buffers(p);
    *n_levels = count;
    return 0;
}

static int parse_constant(const struct parser *p, const TamV21__Constant *constant)
{
    struct tam_v21_page *page = p->page;
    const struct tam_extent *buffers = page->stored->buffers;
    const size_t n_buffers = page->stored->n_buffers;

    /* The value's buffer, if any, comes before the two of levels, if any. */
    page->layout = TAM_V21_CONSTANT;
    page->constant.is_framed = n_buffers % 2;
    page->has_dictionary = constant->has_value || page->constant.is_framed;
    page->dictionary_size = page->has_dictionary;
    if (n_buffers > 3 || (constant->has_value && page->constant.is_framed))
        return wrong_buffers(p);
    page->constant.value = tam_lance_bytes(constant->value);
    if (page->constant.is_framed)
        page->data = buffers[0];
    if (n_buffers >= 2) {
        page->constant.rep = buffers[n_buffers - 2];
        page->constant.def = buffers[n_buffers - 1];
        TAM_TRY(parse_constant_levels(p, page->constant.rep, constant->rep, constant->rep_count,
                                      &page->rep));
        TAM_TRY(parse_constant_levels(p, page->constant.def, constant->def, constant->def_count,
                                      &page->def));
    }
    if (!page->rep.form != !p->leaf->nesting.max_rep)
        return mismatch(p, "the levels");
    if (!page->rep.form && page->def.form && page->constant.n_levels != page->stored->rows)
        return wrong_buffers(p);
    if (page->has_dictionary || page->constant.n_levels)
        return parse_layers(p, constant->layers, constant->n_layers);

    /* Without levels only the values are null. A struct without fields is stored so, yet is valid.
     */
    page->max_def = 1;
    page->layers[tam_v21_stored_depth(p->leaf) - 1].has_nulls =
        p->leaf->type->layout != TAM_LAYOUT_STRUCT;
    for (size_t i = 0; i < p->leaf->nesting.depth; i++)
        page->layers[i].visible = 1;
    return 0;
}

static int parse_blob(const struct parser *p, const TamV21__Blob *blob)
{
    const struct tam_v21_leaf *leaf = p->leaf;
    TamV21__Layout *inner;

    TAM_TRY(tam_lance_unpack(p->arena, &tam_v21__layout__descriptor, tam_lance_bytes(blob->inner),
                             &inner, p->error));

    /* The layout has no room for the levels of a list, so Lance cannot read these either. */
    if (leaf->nesting.max_rep || leaf->nesting.scale > 1)
        return TAM_FAIL(p->error, ENOTSUP, "the blob layout within a list is not supported");
    if (!inner->mini_block || inner->mini_block->has_def)
        return TAM_FAIL(p->error, ENOTSUP, "this layout within the blob layout is not supported");
    inner->mini_block->layers = blob->layers;
    inner->mini_block->n_layers = blob->n_layers;
    p->page->is_blob = true;
    TAM_TRY(parse_mini_block(p, inner->mini_block));
    return p->page->packing.stride == 2 * sizeof(uint64_t) ? 0 : mismatch(p, "blobs");
}

static int parse_layout(const struct parser *p)
{
    const struct tam_lance_encoding *encoding = &p->page->stored->encoding;
    TamV21__Layout *layout;

    if (strcmp(encoding->type, "lance.encodings21.PageLayout"))
        return TAM_FAIL(p->error, ENOTSUP, "the encoding '%s' is not supported", encoding->type);
    TAM_TRY(tam_lance_unpack(p->arena, &tam_v21__layout__descriptor, encoding->message, &layout,
                             p->error));
    p->page->layers = tam_arena_alloc(p->arena, p->leaf->nesting.depth, sizeof *p->page->layers);
    if (!p->page->layers)
        return tam_out_of_memory(p->error);

    if (layout->constant)
        return parse_constant(p, layout->constant);
    if (layout->blob)
        return parse_blob(p, layout->blob);
    if (layout->has_sparse)
        return TAM_FAIL(p->error, ENOTSUP, "the sparse layout is not supported");
    if (layout->base.n_unknown_fields)
        return TAM_FAIL(p->error, ENOTSUP, "page layout number %" PRIu32 " is not supported",
                        layout->base.unknown_fields[0].tag);
    if (!layout->mini_block && !layout->full_zip)
        return TAM_FAIL(p->error, EINVAL, "the layout is missing");
    TAM_TRY(layout->mini_block ? parse_mini_block(p, layout->mini_block)
                               : parse_full_zip(p, layout->full_zip));
    if (tam_v21_leaf_field(p->leaf)->dictionary && !p->page->has_dictionary)
        return TAM_FAIL(p->error, ENOTSUP,
                        "a dictionary column that is stored without codes is not supported");
    return 0;
}

static int parse_page(const struct parser *p)
{
    TAM_TRY(parse_layout(p));
    if (p->leaf->is_packed && p->page->has_dictionary)
        return TAM_FAIL(p->error, ENOTSUP,
                        "a dictionary or a constant of packed structs is not supported");
    return 0;
}

static int multiply(size_t *product, const struct tam_field *list, tamis_error *error)
{
    if (!list->width || list->width > MOST_ITEMS / *product)
        return TAM_FAIL(error, ENOTSUP, "the size of %s is not supported",
                        tam_type_name(list).text);
    *product *= list->width;
    return 0;
}

static int describe_type(struct tam_v21_leaf *leaf, tamis_error *error)
{
    const struct tam_field *field = tam_v21_leaf_field(leaf), *item;
    size_t n_lists = 0, items = 1;

    leaf->nesting.scale = 1;
    for (size_t i = 0; i + 1 < leaf->nesting.depth; i++) {
        leaf->nesting.max_rep += leaf->nesting.path[i]->layout == TAM_LAYOUT_LIST;
        if (leaf->nesting.path[i]->layout == TAM_LAYOUT_FIXED_LIST)
            TAM_TRY(multiply(&leaf->nesting.scale, leaf->nesting.path[i], error));
    }
    leaf->type = field->dictionary ? field->dictionary : field;
    for (item = leaf->type; item->layout == TAM_LAYOUT_FIXED_LIST; item = item->children, n_lists++)
        TAM_TRY(multiply(&items, item, error));
    if (item->n_children || item->dictionary || n_lists > TAM_MOST_FIXED_LISTS ||
        (n_lists && field->dictionary) || item->width > MOST_ITEMS / items)
        return TAM_FAIL(error, ENOTSUP, "values of type %s are not supported",
                        tam_type_name(field).text);
    return 0;
}

int tam_v21_leaf_open(struct tam_v21_leaf *leaf, const struct tam_lance_column *column,
                      struct tam_arena *arena, tamis_error *error)
{
    leaf->is_packed = !column->places[tam_v21_leaf_field(leaf)->id - column->field->id].file;

    const struct tam_lance_place place =
        column->places[leaf->nesting.path[tam_v21_stored_depth(leaf) - 1]->id - column->field->id];

    leaf->file = place.file;
    TAM_TRY(describe_type(leaf, error));
    TAM_TRY(tam_lance_file_pages(place.file, place.column, arena, &leaf->stored, error));
    if (leaf->stored.rows / leaf->nesting.scale != column->rows)
        return TAM_FAIL(error, EINVAL, "the pages hold %" PRIu64 " rows of %" PRIu64,
                        leaf->stored.rows / leaf->nesting.scale, column->rows);
    leaf->pages = tam_arena_alloc(arena, leaf->stored.count, sizeof *leaf->pages);
    leaf->indexes = tam_arena_alloc(arena, 1, sizeof *leaf->indexes);
    if (!leaf->pages || !leaf->indexes)
        return tam_out_of_memory(error);
    tam_page_cache_init(leaf->indexes);
    for (size_t i = 0; i < leaf->stored.count; i++) {
        leaf->pages[i].stored = &leaf->stored.pages[i];

        const int status = parse_page(&(struct parser){leaf, &leaf->pages[i], arena, error});

        if (status) {
            tam_error_prefix(error, "page %zu", i);
            return status;
        }
    }
    return 0;
}
